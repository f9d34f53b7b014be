//! The two dialects.

/// Whose semantics a program has. A file chooses with `{ dialect(python) }`, before anything else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Jason,
    /// That of python-agentspeak, and so of pyGOMAS.
    Python,
}
