//! The authoritative world of muss.
