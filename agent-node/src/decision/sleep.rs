//! A brain's wish not to be asked for a while.

use muss_clips::Value;

use super::words::choose;

/// Longer than any match.
pub(crate) const MAX_SLEEP_SECONDS: f32 = 1_000_000.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sleep {
    pub seconds: f32,
    pub wakes_for: Vec<Wake>,
}

/// What may end a sleep early.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wake {
    /// Its goal is done, or has failed.
    Outcome,
    Message,
    /// The fact `danger` starts to hold.
    Danger,
}

impl Wake {
    pub(crate) const ALL: [(&str, Self); 3] =
        [("outcome", Self::Outcome), ("message", Self::Message), ("danger", Self::Danger)];

    pub(crate) fn read_all(names: &[Value]) -> Result<Vec<Self>, String> {
        names.chunks(1).map(|name| Ok(choose("reason to wake", name, &Self::ALL)?.0)).collect()
    }
}

impl Sleep {
    /// With reasons to wake and no seconds, it sleeps until one of them comes.
    pub(crate) fn new(seconds: Option<f32>, wakes_for: Vec<Wake>) -> Option<Self> {
        let seconds = seconds.or((!wakes_for.is_empty()).then_some(MAX_SLEEP_SECONDS))?;
        Some(Self { seconds, wakes_for })
    }
}
