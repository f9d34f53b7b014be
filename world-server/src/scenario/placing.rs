//! Finding room for agents, so that none starts inside anything.

use std::collections::BTreeMap;

use muss_protocol::{
    BodyKind, Vec2, Vec3,
    geometry::{direction, flat, lift},
    soldier, tank,
};

use crate::physics::Terrain;

/// The spots that may be tried and found taken, in one scenario. It bounds the time to load.
const MAX_WASTED_SPOTS: usize = 2_000_000;

/// Places around `centre`, nearest first and about two bodies' widths apart, like a sunflower's seeds.
fn spiral(centre: Vec2, body: BodyKind) -> impl Iterator<Item = Vec2> {
    let pitch = if body.is_tank() { 5.0 } else { 0.85 };
    const GOLDEN_ANGLE: f64 = 137.507_764;
    (0..).map(move |seed: u32| {
        centre + direction((f64::from(seed) * GOLDEN_ANGLE % 360.0) as f32) * pitch * (seed as f32).sqrt()
    })
}

fn put_down(body: BodyKind, wanted: Vec3, terrain: &Terrain) -> Result<Vec3, &'static str> {
    if body.is_tank() { terrain.park_at(flat(wanted)) } else { terrain.stand_at(wanted) }
}

/// The nearest `tries` places around `centre`: where a body stands at each, if it can without being walled off.
pub(crate) fn spots_around(
    centre: Vec3,
    body: BodyKind,
    tries: usize,
    terrain: &Terrain,
) -> impl Iterator<Item = Option<Vec3>> {
    let eye = Vec3::Y * soldier::eye(false);
    spiral(flat(centre), body).take(tries).map(move |place| {
        put_down(body, lift(place, centre.y), terrain).ok().filter(|&spot| terrain.is_clear(centre + eye, spot + eye))
    })
}

pub(super) struct Placer<'a> {
    terrain: &'a Terrain,
    /// Feet and radii, by the square metre that they stand in.
    taken: BTreeMap<(i32, i32), Vec<(Vec3, f32)>>,
    widest: f32,
    wasted: usize,
}

impl<'a> Placer<'a> {
    pub(super) fn new(terrain: &'a Terrain) -> Self {
        Self { terrain, taken: BTreeMap::new(), widest: 0.0, wasted: 0 }
    }

    /// Room for `count` agents at and around a place, or what is wrong with it.
    pub(super) fn place(&mut self, wanted: Vec3, body: BodyKind, count: usize) -> Result<Vec<Vec3>, String> {
        let centre =
            put_down(body, wanted, self.terrain).map_err(|obstacle| format!("would stand inside {obstacle}"))?;
        let mut spots = spots_around(centre, body, usize::MAX, self.terrain);
        self.widest = self.widest.max(body.radius());
        let mut found = Vec::new();
        while found.len() < count {
            match spots.next().flatten().filter(|&spot| self.is_free(spot, body.radius())) {
                Some(spot) => {
                    self.taken.entry(square(spot)).or_default().push((spot, body.radius()));
                    found.push(spot);
                }
                None if self.wasted < MAX_WASTED_SPOTS => self.wasted += 1,
                None => return Err(format!("has no room here: only {} of {count} fit", found.len())),
            }
        }
        Ok(found)
    }

    fn is_free(&self, spot: Vec3, radius: f32) -> bool {
        let ((x, z), reach) = (square(spot), (radius + self.widest).ceil() as i32);
        let squares = (x - reach..=x + reach).flat_map(|x| self.taken.range((x, z - reach)..=(x, z + reach)));
        let is_apart = |&(other, other_radius): &(Vec3, f32)| {
            let height = if radius.max(other_radius) > soldier::RADIUS { tank::HEIGHT } else { soldier::height(false) };
            flat(other).distance(flat(spot)) >= radius + other_radius || (other.y - spot.y).abs() >= height
        };
        squares.flat_map(|(_, others)| others).all(is_apart)
    }
}

fn square(spot: Vec3) -> (i32, i32) {
    (spot.x.floor() as i32, spot.z.floor() as i32)
}
