//! Finds the spots where a body can be put down.

use muss_protocol::{
    Vec2, Vec3,
    body::{BodySpec, Locomotion},
    geometry::{direction, flat, lift},
};

use crate::terrain::Terrain;

/// Where a body stands if it is put down at `wanted`, or what is in its way.
pub(crate) fn put_down(body: &BodySpec, wanted: Vec3, terrain: &Terrain) -> Result<Vec3, &'static str> {
    match body.locomotion {
        Locomotion::Legs => terrain.stand_at(wanted, &body.shape),
        Locomotion::Tracks => terrain.park_at(flat(wanted), &body.shape),
    }
}

/// Tries the nearest `tries` spots around `centre`. A spot is `None` if it is blocked, or out of sight of the centre.
pub(crate) fn spots_around(
    centre: Vec3,
    body: &BodySpec,
    tries: usize,
    terrain: &Terrain,
) -> impl Iterator<Item = Option<Vec3>> {
    let eye = Vec3::Y * body.shape.standing.eye;
    spiral(flat(centre), body).take(tries).map(move |place| {
        put_down(body, lift(place, centre.y), terrain).ok().filter(|&spot| terrain.is_clear(centre + eye, spot + eye))
    })
}

/// The nearest spot to `wanted` that `is_free` accepts. If `wanted` is inside something, it may be on any side of that.
pub(crate) fn nearest_spot(
    wanted: Vec3,
    body: &BodySpec,
    terrain: &Terrain,
    is_free: impl Fn(Vec3) -> bool,
) -> Option<Vec3> {
    /// For a soldier, these reach about 19 m.
    const TRIES: usize = 512;
    let mut around = spiral(flat(wanted), body).take(TRIES);
    let centre = around.find_map(|place| put_down(body, lift(place, wanted.y), terrain).ok())?;
    spots_around(centre, body, TRIES, terrain).flatten().find(|&spot| is_free(spot))
}

/// Places around `centre`, nearest first and about two bodies' widths apart, like a sunflower's seeds.
fn spiral(centre: Vec2, body: &BodySpec) -> impl Iterator<Item = Vec2> {
    const GOLDEN_ANGLE: f64 = 137.507_764;
    /// A little more than the widest body on legs.
    const WALKER_PITCH: f32 = 0.85;
    let pitch = match body.locomotion {
        Locomotion::Legs => WALKER_PITCH,
        Locomotion::Tracks => 2.0 * body.shape.radius,
    };
    (0..).map(move |index: u32| {
        centre + direction((f64::from(index) * GOLDEN_ANGLE % 360.0) as f32) * pitch * (index as f32).sqrt()
    })
}
