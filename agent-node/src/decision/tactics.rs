//! The tactics that a brain may switch on.

use muss_clips::Value;

use super::words::choose;

/// An option that changes how every goal is pursued.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tactic {
    /// Aims where the target is likely to be, by how it has been moving.
    LeadTarget,
    /// Holds fire while a friend is near the line of fire.
    SpareFriends,
    /// Holds fire at a target that has time to dodge.
    SaveRounds,
    /// Prefers the enemy that friends are fighting.
    FocusFire,
    /// Steps out of the way of the shots that it sees, or ducks them.
    Dodge,
    /// Shoots at an enemy on sight while doing something else.
    FireOnTheMove,
    /// Looks about, and towards whatever attacks or alarms it.
    KeepWatch,
    /// Searches the parts of the level that it visited longest ago, instead of wandering.
    Sweep,
    /// Slows down for members of its association who have fallen behind.
    KeepTogether,
    /// Works round its target, away from the friends who fight it too.
    Flank,
    /// Backs out of a crossfire, and keeps further off while the odds are bad.
    FallBack,
}

/// A set of tactics, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tactics(u32);

impl Tactics {
    const ALL: [(&str, Tactic); 11] = [
        ("lead-target", Tactic::LeadTarget),
        ("spare-friends", Tactic::SpareFriends),
        ("save-rounds", Tactic::SaveRounds),
        ("focus-fire", Tactic::FocusFire),
        ("dodge", Tactic::Dodge),
        ("fire-on-the-move", Tactic::FireOnTheMove),
        ("keep-watch", Tactic::KeepWatch),
        ("sweep", Tactic::Sweep),
        ("keep-together", Tactic::KeepTogether),
        ("flank", Tactic::Flank),
        ("fall-back", Tactic::FallBack),
    ];

    pub(crate) fn names() -> Vec<&'static str> {
        Self::ALL.map(|(name, _)| name).into()
    }

    pub(crate) fn has(self, tactic: Tactic) -> bool {
        self.0 & 1 << tactic as u32 != 0
    }

    pub(crate) fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    /// Adds each tactic that is named.
    pub(crate) fn add(&mut self, names: &[Value]) -> Result<(), String> {
        for name in names.chunks(1) {
            let (tactic, _) = choose("tactic", name, &Self::ALL)?;
            self.0 |= 1 << tactic as u32;
        }
        Ok(())
    }
}
