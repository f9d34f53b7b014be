//! Runs a brain's rules on given facts, outside any match.

use muss_agent::{CLASSIC_FACTS, Thought, think_once};
use muss_laboratory::{Error, catalogue};
use muss_protocol::Brain;

/// Which rules to run, and on what.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// A built-in brain or any CLIPS file.
    pub rules: String,
    /// Each is a name, or is written in CLIPS.
    pub facts: Vec<String>,
    /// Keeps a line for each fact and each firing.
    pub trace: bool,
}

impl Options {
    pub fn new(rules: impl Into<String>) -> Self {
        Self { rules: rules.into(), facts: Vec::new(), trace: false }
    }

    fn load(&self) -> Result<Brain, Error> {
        let brain = catalogue::any_rules(&self.rules)?;
        catalogue::log_warnings(&brain, &self.facts)?;
        Ok(brain)
    }
}

/// What the rules decide for one combination of the classic facts.
#[non_exhaustive]
pub struct Row {
    /// Whether each of [`CLASSIC_FACTS`] holds.
    pub holds: [bool; CLASSIC_FACTS.len()],
    pub thought: Thought,
}

/// Makes one decision.
pub fn decide(options: &Options) -> Result<Thought, Error> {
    Ok(think_once(&options.load()?, std::slice::from_ref(&options.facts), options.trace)?.remove(0))
}

/// Decides for every combination of the classic facts, counting up in binary. The options' facts hold in every row.
pub fn decision_table(options: &Options) -> Result<Vec<Row>, Error> {
    const COUNT: usize = CLASSIC_FACTS.len();
    let combinations: Vec<[bool; COUNT]> =
        (0..1_u32 << COUNT).map(|row| std::array::from_fn(|fact| row >> (COUNT - 1 - fact) & 1 == 1)).collect();
    let facts_of = |holds: &[bool; COUNT]| {
        let classic = CLASSIC_FACTS.iter().zip(holds).filter(|&(_, &holds)| holds).map(|(&fact, _)| fact.into());
        classic.chain(options.facts.iter().cloned()).collect()
    };
    let cases: Vec<_> = combinations.iter().map(facts_of).collect();
    let thoughts = think_once(&options.load()?, &cases, options.trace)?;
    Ok(combinations.into_iter().zip(thoughts).map(|(holds, thought)| Row { holds, thought }).collect())
}
