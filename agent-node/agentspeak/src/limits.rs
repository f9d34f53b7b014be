//! The bounds on a program, and on an agent that runs it.

/// A file with all that it includes.
pub(crate) const MAX_SOURCE_BYTES: usize = 1 << 20;
/// A file and those that it includes.
pub(crate) const MAX_FILES: usize = 64;
/// Brackets inside brackets. The parser recurses on them.
pub(crate) const MAX_NESTING: usize = 64;
/// Terms inside terms, where the items of a list are all at one depth. Most work on terms recurses on them.
pub(crate) const MAX_TERM_DEPTH: usize = 256;
/// Queries inside `not`, `.findall` and `.count`. The solver recurses on them.
pub(crate) const MAX_NESTED_QUERIES: usize = 100;
/// Plans whose trigger is a variable. Each is listed with every other trigger.
pub(crate) const MAX_GENERAL_PLANS: usize = 64;
/// The text of a term in an error or in the inspector.
pub(crate) const MAX_SHOWN_CHARACTERS: usize = 200;

/// What one agent may use. Passing a limit stops the agent for good.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Steps in one reasoning cycle. A step is about one term built, compared or looked up.
    pub steps_per_cycle: u64,
    /// Cycles in a row in which the agent does not read a belief, act or wait.
    pub blind_cycles: u64,
    pub beliefs: usize,
    pub plans: usize,
    /// Events and messages that wait for their turn, with timers.
    pub events: usize,
    pub intentions: usize,
    /// The plans on one intention's stack.
    pub depth: usize,
    /// The terms that the agent holds in all. One term, or one query, may have as many.
    pub terms: usize,
}

impl Limits {
    /// For one of many agents in a simulation.
    pub const SHARED: Self = Self {
        steps_per_cycle: 500_000,
        blind_cycles: 20_000,
        beliefs: 20_000,
        plans: 10_000,
        events: 20_000,
        intentions: 1000,
        depth: 2000,
        terms: 250_000,
    };

    /// For a program that has the machine to itself.
    pub const ALONE: Self = Self {
        steps_per_cycle: 50_000_000,
        blind_cycles: u64::MAX,
        beliefs: 500_000,
        plans: 100_000,
        events: 200_000,
        intentions: 20_000,
        depth: 100_000,
        terms: 3_000_000,
    };
}
