//! Plays many matches.
