//! Finding room for agents, so that none starts inside anything.

use std::collections::BTreeMap;

use muss_protocol::{
    Vec2, Vec3,
    geometry::{direction, flat, lift},
    soldier::{self, RADIUS},
};

use crate::physics::Terrain;

/// The spots that may be tried and found taken, in one scenario. It bounds the time to load.
const MAX_WASTED_SPOTS: usize = 2_000_000;

/// Places around `centre`, nearest first and about 1.4 m apart, like a sunflower's seeds.
fn spiral(centre: Vec2) -> impl Iterator<Item = Vec2> {
    const GOLDEN_ANGLE: f64 = 137.507_764;
    (0..).map(move |seed: u32| {
        centre + direction((f64::from(seed) * GOLDEN_ANGLE % 360.0) as f32) * 0.85 * (seed as f32).sqrt()
    })
}

/// The nearest `tries` places around `centre`: where a soldier stands at each, if it can without being walled off.
pub(crate) fn spots_around(centre: Vec3, tries: usize, terrain: &Terrain) -> impl Iterator<Item = Option<Vec3>> {
    let eye = Vec3::Y * soldier::eye(false);
    spiral(flat(centre)).take(tries).map(move |place| {
        terrain.stand_at(lift(place, centre.y)).ok().filter(|&spot| terrain.is_clear(centre + eye, spot + eye))
    })
}

pub(super) struct Placer<'a> {
    terrain: &'a Terrain,
    /// By the square metre that they stand in.
    taken: BTreeMap<(i32, i32), Vec<Vec3>>,
    wasted: usize,
}

impl<'a> Placer<'a> {
    pub(super) fn new(terrain: &'a Terrain) -> Self {
        Self { terrain, taken: BTreeMap::new(), wasted: 0 }
    }

    /// Room for `count` agents at and around a place, or what is wrong with it.
    pub(super) fn place(&mut self, wanted: Vec3, count: usize) -> Result<Vec<Vec3>, String> {
        let centre = self.terrain.stand_at(wanted).map_err(|obstacle| format!("would stand inside {obstacle}"))?;
        let mut spots = spots_around(centre, usize::MAX, self.terrain);
        let mut found = Vec::new();
        while found.len() < count {
            match spots.next().flatten().filter(|&spot| self.is_free(spot)) {
                Some(spot) => {
                    self.taken.entry(square(spot)).or_default().push(spot);
                    found.push(spot);
                }
                None if self.wasted < MAX_WASTED_SPOTS => self.wasted += 1,
                None => return Err(format!("has no room here: only {} of {count} fit", found.len())),
            }
        }
        Ok(found)
    }

    fn is_free(&self, spot: Vec3) -> bool {
        let (x, z) = square(spot);
        let squares = (x - 1..=x + 1).flat_map(|x| self.taken.range((x, z - 1)..=(x, z + 1)));
        let is_apart = |other: &Vec3| {
            flat(*other).distance(flat(spot)) >= 2.0 * RADIUS || (other.y - spot.y).abs() >= soldier::height(false)
        };
        squares.flat_map(|(_, others)| others).all(is_apart)
    }
}

fn square(spot: Vec3) -> (i32, i32) {
    (spot.x.floor() as i32, spot.z.floor() as i32)
}
