//! Released items that have a new name.

use muss_protocol::{Commands, Percepts};

use crate::{PhaseTimer, World};

#[deprecated(note = "use `PhaseTimer`")]
pub type Lap<'a> = PhaseTimer<'a>;

impl World {
    #[deprecated(note = "use `World::step_timed`")]
    pub fn step_in_laps(&mut self, commands: &Commands, spent: Percepts, lap: PhaseTimer) -> Percepts {
        self.step_timed(commands, spent, lap)
    }
}
