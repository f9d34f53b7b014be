//! Which senses a body has.

/// Touch is not listed, because every body has it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Senses {
    pub sight: bool,
    pub hearing: bool,
    /// It smells only if its agent also has a range of smell.
    pub smell: bool,
    /// Three probes, and the place of the nearest enemy.
    pub instruments: bool,
    /// The names of senses that report as a [`Reading`](crate::Reading), and have no field in a percept.
    pub sensors: Vec<String>,
}

impl Senses {
    /// The senses that have a field in a percept.
    pub const NAMES: [&str; 4] = ["sight", "hearing", "smell", "instruments"];
    /// The most that a body may list.
    pub const MAX: usize = 32;

    pub fn from_names(names: impl IntoIterator<Item = String>) -> Self {
        let mut sensors: Vec<String> = names.into_iter().collect();
        let [sight, hearing, smell, instruments] = Self::NAMES.map(|known| sensors.iter().any(|name| name == known));
        sensors.retain(|name| !Self::NAMES.contains(&name.as_str()));
        sensors.sort();
        sensors.dedup();
        Self { sight, hearing, smell, instruments, sensors }
    }

    pub(super) fn names(&self) -> Vec<String> {
        let present = [self.sight, self.hearing, self.smell, self.instruments];
        let listed = Self::NAMES.into_iter().zip(present).filter(|&(_, is_present)| is_present);
        listed.map(|(name, _)| name.to_owned()).chain(self.sensors.iter().cloned()).collect()
    }
}
