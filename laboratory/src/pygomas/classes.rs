//! What can be told of a team's own Python class by reading it. Nothing is run.

use std::collections::BTreeSet;

/// The classes that a game file may name alone.
pub(super) const RANKS: [(&str, Rank); 3] =
    [("BDISoldier", Rank::Soldier), ("BDIMedic", Rank::Medic), ("BDIFieldOp", Rank::FieldOp)];
const BASE_OF_RANKS: &str = "BDITroop";
/// Python itself refuses classes that extend each other.
const MAX_ANCESTORS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rank {
    Soldier,
    Medic,
    FieldOp,
    /// It extends the base of the other three, and so has no service and no packs.
    Troop,
}

impl Rank {
    pub(super) fn named(class: &str) -> Option<Self> {
        RANKS.iter().find(|(name, _)| *name == class).map(|&(_, rank)| rank)
    }

    /// Its name in the game's script.
    pub(super) fn role(self) -> &'static str {
        match self {
            Self::Soldier => "soldier",
            Self::Medic => "medic",
            Self::FieldOp => "fieldop",
            Self::Troop => "troop",
        }
    }

    fn guessed_from(name: &str) -> Self {
        let name = name.to_lowercase();
        let found = [("medic", Self::Medic), ("field", Self::FieldOp)].into_iter().find(|(it, _)| name.contains(it));
        found.map_or(Self::Soldier, |(_, rank)| rank)
    }
}

pub(super) struct Class {
    pub rank: Rank,
    /// If not, the rank is a guess from the class's name.
    pub is_rank_known: bool,
    /// Each text in its file that could be an action's name, such as `.distance`.
    pub actions: BTreeSet<String>,
}

impl Class {
    pub(super) fn standard(rank: Rank) -> Self {
        Self { rank, is_rank_known: true, actions: BTreeSet::new() }
    }

    pub(super) fn read(name: &str, python: &str) -> Self {
        let code: Vec<&str> = python.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
        let ancestors = std::iter::successors(Some(name), |class| base_of(class, &code));
        let rank = ancestors
            .take(MAX_ANCESTORS)
            .find_map(|class| Rank::named(class).or((class == BASE_OF_RANKS).then_some(Rank::Troop)));
        let is_action = |text: &&str| {
            text.strip_prefix('.').is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_'))
        };
        let quoted = code.iter().flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
        Self {
            rank: rank.unwrap_or_else(|| Rank::guessed_from(name)),
            is_rank_known: rank.is_some(),
            actions: quoted.filter(is_action).map(Into::into).collect(),
        }
    }
}

/// The first base in `class NAME(module.Base, …):`.
fn base_of<'a>(class: &str, code: &[&'a str]) -> Option<&'a str> {
    code.iter().find_map(|line| {
        let (name, bases) = line.strip_prefix("class ")?.split_once('(')?;
        let base = bases.split([',', ')']).next()?.rsplit('.').next()?;
        (name.trim() == class).then_some(base.trim())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const PYTHON: &str = r#"
class Nurse(pygomas.agents.bdimedic.BDIMedic):
    def add_custom_actions(self, actions):
        @actions.add_function(
            ".triage", (tuple,))
        # @actions.add(".old", 0)
        @actions.add('.rest', 0)
class Surgeon (Nurse, Loud):
class General(BDITroop):
class Ouroboros(Ouroboros):
"#;

    #[test]
    fn a_class_has_the_rank_that_it_extends_or_else_the_one_that_its_name_suggests() {
        let rank = |name| Class::read(name, PYTHON);
        let found = ["Surgeon", "General", "Ouroboros", "MyFieldOps"].map(rank).map(|it| (it.rank, it.is_rank_known));
        assert_eq!(found, [(Rank::Medic, true), (Rank::Troop, true), (Rank::Soldier, false), (Rank::FieldOp, false)]);
    }

    #[test]
    fn actions_in_comments_do_not_count() {
        assert_eq!(Vec::from_iter(Class::read("Nurse", PYTHON).actions), [".rest", ".triage"]);
    }
}
