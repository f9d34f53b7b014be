//! The path finders of muss.
