//! Looks into matches.
