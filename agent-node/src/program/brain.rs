//! A `.gp` brain: another brain, with a combat program as its skill.

use std::sync::{Arc, LazyLock};

use muss_files::{Diagnostic, Span};
use muss_protocol::Brain;

use super::{
    attack::ProgrammedAttack,
    compile::{Code, compile},
    genome::{Base, Genome},
};
use crate::{
    behaviour::{Behaviour, Skill},
    decision::Goal,
    reasoner::{CompiledBrain, Reasoner, rules, with_typo_advice},
};

pub(crate) const KIND: &str = "gp";

type Rules = Result<Arc<dyn CompiledBrain>, Diagnostic>;

// These are compiled once, because evolution loads thousands of programs.
static VETERAN: LazyLock<Rules> =
    LazyLock::new(|| load_rules("veteran", include_str!("../../../scripts/brains/veteran.clp")));
static CLASSIC: LazyLock<Rules> =
    LazyLock::new(|| load_rules("classic", include_str!("../../../scripts/brains/classic.clp")));

fn load_rules(name: &str, source: &str) -> Rules {
    rules::load(&Brain { name: name.into(), kind: rules::KIND.into(), source: source.into() })
}

/// `load_base` loads a brain of any kind.
pub(crate) fn load(brain: &Brain, load_base: fn(&Brain) -> Rules) -> Result<Arc<dyn CompiledBrain>, Diagnostic> {
    let (genome, own_base) =
        Genome::read_with_base(&brain.name, &brain.source).map_err(|error| with_typo_advice(error, &brain.source))?;
    let rules = match (own_base, genome.base) {
        (Some(base), _) if base.kind == KIND => {
            return Err(Diagnostic::new(&brain.name, Span::WholeFile, "the base of a program cannot be a program"));
        }
        (Some(base), _) => load_base(&base)?,
        (None, Base::Veteran) => VETERAN.clone()?,
        (None, Base::Classic) => CLASSIC.clone()?,
    };
    Ok(Arc::new(EvolvedBrain { rules, skill: Arc::new(CombatProgram::new(&genome)) }))
}

pub(crate) fn read_skill(text: &str) -> Option<Arc<dyn Skill>> {
    Some(Arc::new(CombatProgram::new(&Genome::read("", text).ok()?)))
}

impl Genome {
    pub fn to_brain(&self, name: &str) -> Brain {
        Brain { name: name.into(), kind: KIND.into(), source: format!("{self:#}") }
    }
}

struct EvolvedBrain {
    rules: Arc<dyn CompiledBrain>,
    skill: Arc<dyn Skill>,
}

impl CompiledBrain for EvolvedBrain {
    fn reasoner(self: Arc<Self>, seed: u64) -> Box<dyn Reasoner> {
        self.rules.clone().reasoner(seed)
    }

    fn skill(&self) -> Option<Arc<dyn Skill>> {
        Some(self.skill.clone())
    }
}

struct CombatProgram {
    code: Arc<Code>,
    text: String,
    gene_count: usize,
}

impl CombatProgram {
    fn new(genome: &Genome) -> Self {
        Self { code: Arc::new(compile(genome)), text: format!("{genome:#}"), gene_count: genome.size() }
    }
}

impl Skill for CombatProgram {
    fn behaviour_for(&self, goal: Goal) -> Option<Box<dyn Behaviour>> {
        let (Goal::AttackNear(named) | Goal::AttackFar(named) | Goal::AttackCover(named)) = goal else { return None };
        Some(Box::new(ProgrammedAttack::new(named, self.code.clone())))
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn summary(&self) -> String {
        format!("{} genes", self.gene_count)
    }
}
