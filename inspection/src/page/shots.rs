//! A shot flies straight, so one row holds its whole flight.

use std::collections::HashMap;

use muss_protocol::{Vec2, wire};
use serde::{Serialize, Serializer};

use super::table::{Cell, Size, Table};

/// A flight that is first seen late is traced back by no more than this, in seconds.
const MAX_UNSEEN_SECONDS: f32 = 0.2;

#[derive(Default)]
pub(super) struct Shots {
    tick_rate: f32,
    flights: Vec<Flight>,
    /// For the id of each shot in the last snapshot, the index of its flight.
    flying: HashMap<u32, usize>,
}

struct Flight {
    shooter: u32,
    first_tick: u32,
    last_tick: u32,
    start: Vec2,
    velocity: Vec2,
}

impl Shots {
    pub(super) fn new(tick_rate: u32) -> Self {
        Self { tick_rate: tick_rate as f32, ..Self::default() }
    }

    pub(super) fn add(&mut self, snapshot: &wire::Snapshot, size: &mut Size) {
        let mut flying = HashMap::new();
        for shot in &snapshot.shots {
            let index = self.flying.get(&shot.id).copied().unwrap_or(self.flights.len());
            if index == self.flights.len() {
                self.flights.push(self.traced_back(shot, snapshot));
                size.rows += 1;
            }
            self.flights[index].last_tick = snapshot.tick;
            flying.insert(shot.id, index);
        }
        self.flying = flying;
    }

    /// The shot left its gun between two snapshots.
    fn traced_back(&self, shot: &wire::Shot, snapshot: &wire::Snapshot) -> Flight {
        let place = Vec2::new(shot.x, shot.z);
        let velocity = Vec2::new(shot.velocity_x, shot.velocity_z);
        let shooter = snapshot.bodies.binary_search_by_key(&shot.shooter, |body| body.agent);
        let gun = shooter.map_or(place, |index| Vec2::new(snapshot.bodies[index].x, snapshot.bodies[index].z));
        let seconds = (gun.distance(place) / velocity.length()).min(MAX_UNSEEN_SECONDS);
        let ticks = ((seconds * self.tick_rate) as u32).min(snapshot.tick);
        Flight {
            shooter: shot.shooter,
            first_tick: snapshot.tick - ticks,
            last_tick: snapshot.tick,
            start: place - velocity * ticks as f32 / self.tick_rate,
            velocity,
        }
    }
}

impl Serialize for Shots {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut flights: Vec<_> = self.flights.iter().collect();
        flights.sort_by_key(|flight| flight.first_tick);
        let mut table = Table::default();
        for flight in flights {
            let row = [
                ("shooter", Cell::shared(flight.shooter)),
                ("ticks", Cell::shared(flight.last_tick - flight.first_tick)),
                ("x", Cell::rounded(flight.start.x, 10)),
                ("z", Cell::rounded(flight.start.y, 10)),
                ("velocityX", Cell::rounded(flight.velocity.x, 5)),
                ("velocityZ", Cell::rounded(flight.velocity.y, 5)),
            ];
            table.push(flight.first_tick, row, &mut Size::default());
        }
        table.serialize(out)
    }
}
