//! A `.gp` brain: a built-in brain's rules, with a combat program that does the attacking.

use std::sync::{Arc, LazyLock};

use muss_protocol::Brain;

use super::{BrainError, CompiledBrain, Reasoner, rules};
use crate::program::{Base, Genome};

pub(crate) const KIND: &str = "gp";

type Compiled = LazyLock<Result<Arc<rules::RuleBook>, BrainError>>;

// Evolution loads thousands of programs, and all share these.
static VETERAN: Compiled = LazyLock::new(|| compile("veteran", include_str!("../../../scripts/brains/veteran.clp")));
static CLASSIC: Compiled = LazyLock::new(|| compile("classic", include_str!("../../../scripts/brains/classic.clp")));

fn compile(name: &str, source: &str) -> Result<Arc<rules::RuleBook>, BrainError> {
    rules::RuleBook::compile(&Brain { name: name.into(), kind: rules::KIND.into(), source: source.into() })
        .map(Arc::new)
}

struct Evolved {
    rules: Arc<rules::RuleBook>,
    genome: Genome,
}

pub(crate) fn load(brain: &Brain) -> Result<Arc<dyn CompiledBrain>, BrainError> {
    let genome = Genome::parse(&brain.name, &brain.source).map_err(|error| error.with_slip_in(brain))?;
    let rules = match genome.base {
        Base::Veteran => &VETERAN,
        Base::Classic => &CLASSIC,
    };
    Ok(Arc::new(Evolved { rules: (**rules).clone()?, genome }))
}

impl CompiledBrain for Evolved {
    fn reasoner(self: Arc<Self>, seed: u64) -> Box<dyn Reasoner> {
        self.rules.clone().reasoner(seed)
    }

    fn program(&self) -> Option<&Genome> {
        Some(&self.genome)
    }
}

impl Genome {
    pub fn to_brain(&self, name: &str) -> Brain {
        Brain { name: name.into(), kind: KIND.into(), source: format!("{self:#}") }
    }
}
