//! The goals that a brain may choose.

use muss_clips::Value;
use muss_protocol::{AgentId, Society, Vec2};

use super::words::{choose, place, unquoted};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    /// Each attack may name its target.
    AttackNear(Option<AgentId>),
    AttackFar(Option<AgentId>),
    AttackCover(Option<AgentId>),
    Flee,
    SeekEnemy,
    SeekFriend,
    SeekHealth,
    SeekAmmo,
    SeekCover,
    Backup,
    GoTo(Vec2),
    /// Follows the task's route, or else circles the place where the agent stands.
    Patrol,
    Hold,
}

impl Goal {
    const ALL: [Self; 13] = [
        Self::AttackNear(None),
        Self::AttackFar(None),
        Self::AttackCover(None),
        Self::Flee,
        Self::SeekEnemy,
        Self::SeekFriend,
        Self::SeekHealth,
        Self::SeekAmmo,
        Self::SeekCover,
        Self::Backup,
        Self::GoTo(Vec2::ZERO),
        Self::Patrol,
        Self::Hold,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::AttackNear(_) => "attack-near",
            Self::AttackFar(_) => "attack-far",
            Self::AttackCover(_) => "attack-cover",
            Self::Flee => "flee",
            Self::SeekEnemy => "seek-enemy",
            Self::SeekFriend => "seek-friend",
            Self::SeekHealth => "seek-health",
            Self::SeekAmmo => "seek-ammo",
            Self::SeekCover => "seek-cover",
            Self::Backup => "backup",
            Self::GoTo(_) => "go-to",
            Self::Patrol => "patrol",
            Self::Hold => "hold",
        }
    }

    /// Reads `NAME ARGUMENT…`.
    pub(crate) fn parse(words: &[Value], society: &Society) -> Result<Self, String> {
        Self::read(words, |name| society.agent_named(name))
    }

    /// Checks the words before a match, when the names of its agents are unknown.
    pub(crate) fn check(words: &[Value]) -> Result<(), String> {
        Self::read(words, |_| None).map(drop)
    }

    /// Like `parse`, with `find` to look up the name of an agent.
    pub(crate) fn read(words: &[Value], find: impl Fn(&str) -> Option<AgentId>) -> Result<Self, String> {
        let (goal, arguments) = choose("goal", words, &Self::ALL.map(|goal| (goal.name(), goal)))?;
        let target = arguments.first().and_then(|name| find(&unquoted(name)));
        Ok(match goal {
            Self::GoTo(_) => {
                Self::GoTo(place(arguments).ok_or("go-to takes a place, as in go-to 10 -5.5, with no comma")?)
            }
            _ => goal.aimed_at(target),
        })
    }

    pub(crate) fn aimed_at(self, target: Option<AgentId>) -> Self {
        match self {
            Self::AttackNear(_) => Self::AttackNear(target),
            Self::AttackFar(_) => Self::AttackFar(target),
            Self::AttackCover(_) => Self::AttackCover(target),
            other => other,
        }
    }

    pub(crate) fn is_attack(self) -> bool {
        matches!(self, Self::AttackNear(_) | Self::AttackFar(_) | Self::AttackCover(_))
    }
}
