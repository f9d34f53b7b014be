//! The table of sensors: senses that report a list of numbers, beside the percept.
//!
//! To add a sense, write its function in a file of this folder, and list it in [`SENSORS`]. A scenario can then give it to a body by name, and
//! its readings reach the agent's mind in any process.

use muss_protocol::{Reading, Turns, body::BodySpec};

use super::View;
use crate::body::Body;

pub(super) struct Sensor {
    pub name: &'static str,
    /// Ticks from one reading to the next.
    pub every: u32,
    /// Gives at most [`Reading::MAX_VALUES`] finite numbers.
    pub read: fn(&Body, &View) -> Vec<f32>,
}

const SENSORS: &[Sensor] = &[
    #[cfg(test)]
    tests::CLOCK,
];

pub(crate) fn sensor_names() -> impl Iterator<Item = &'static str> {
    SENSORS.iter().map(|sensor| sensor.name)
}

pub(super) fn sensors_of(body: &BodySpec) -> impl Iterator<Item = &'static Sensor> {
    SENSORS.iter().filter(|sensor| body.senses.sensors.iter().any(|name| name == sensor.name))
}

impl Sensor {
    /// `None` if the body is not alive, or this is not its turn.
    pub(super) fn reading(&self, body: &Body, turns: Turns, view: &View) -> Option<Reading> {
        let tick = view.context.tick;
        let is_due = body.is_alive() && (tick == 0 || turns.is_due(tick, self.every));
        is_due.then(|| Reading::new(body.agent, self.name, (self.read)(body, view)))
    }
}

#[cfg(test)]
mod tests {
    use muss_protocol::{AgentId, Commands, wire};

    use super::*;
    use crate::{World, world::tests::plan};

    pub(super) const CLOCK: Sensor = Sensor { name: "clock", every: 3, read: |_, view| vec![view.context.tick as f32] };

    #[test]
    fn a_sensor_reports_in_its_turns_to_the_body_that_has_it() {
        let (mut world, first) = World::new(plan("", "body = { senses = { 'clock' } }"));
        assert_eq!(first.readings, [Reading::new(AgentId(1), "clock", vec![0.0])]);
        assert!(first.percepts[0].sight.is_some() && first.percepts[1].sight.is_none());

        let readings: Vec<_> = (1..30).flat_map(|_| world.step(&Commands::default()).readings).collect();
        assert!((9..=10).contains(&readings.len()), "{readings:?}");
        let society = &world.plan().setting().society;
        for reading in readings {
            assert_eq!(reading.agent, AgentId(1));
            assert_eq!(Reading::from_wire((&reading).into(), society).unwrap(), reading);
            assert!(Reading::from_wire(wire::Reading { agent: 0, ..(&reading).into() }, society).is_err());
        }
    }
}
