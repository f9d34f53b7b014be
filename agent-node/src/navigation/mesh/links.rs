//! Finding where a soldier can leave the mesh and come back to it: jumps, drops and ladders.

use muss_protocol::{
    Level, Rules, Solid, Vec2, Vec3,
    geometry::{flat, lift},
    soldier::{self, GRAVITY, RADIUS, STEP},
};
use rerecast::Heightfield;

use super::{Mesh, Portal, STOREY, Spot, bake::VOXEL_HEIGHT};
use crate::navigation::Gait;

/// Between the places along an open edge from which a link is tried.
const SPACING: f32 = 2.5;
const SHORTEST_EDGE: f32 = 0.3;
/// A link starts and ends this far inside the mesh.
const INSET: f32 = 0.15;
/// The lengths that are tried.
const LENGTHS: [f32; 5] = [1.4, 1.8, 2.2, 2.6, 3.0];
const DEEPEST_DROP: f32 = 6.0;
/// A jump is planned for this share of what a soldier can do.
const CAUTION: f32 = 0.9;
const MAX_LINKS: usize = 50_000;

pub(super) fn find(mesh: &Mesh, solid: &Heightfield, level: &Level, rules: &Rules) -> Vec<Portal> {
    let scout = Scout { mesh, solid, rules };
    let ladders = level.ladders.iter().filter_map(|ladder| scout.climb(ladder)).flatten();
    let leaps = (0..mesh.polygons.len() as u32).flat_map(|polygon| brinks(mesh, polygon));
    ladders.chain(leaps.flat_map(|(start, outwards)| scout.leaps(start, outwards)).flatten()).take(MAX_LINKS).collect()
}

/// Places along a polygon's edges that have no neighbour, each with the way out.
fn brinks(mesh: &Mesh, polygon: u32) -> impl Iterator<Item = (Spot, Vec2)> {
    let shape = &mesh.polygons[polygon as usize];
    let is_open = move |&(from, to): &(Vec3, Vec3)| {
        !shape.is_low
            && from.distance(to) >= SHORTEST_EDGE
            && mesh.portals_of(polygon).all(|(_, way)| way.ends != [from, to])
    };
    shape.edges().filter(is_open).flat_map(move |(from, to)| {
        let (count, outwards) = ((from.distance(to) / SPACING).ceil(), -flat(to - from).perp().normalize_or_zero());
        (0..count as usize).map(move |step| {
            let point = from.lerp(to, (step as f32 + 0.5) / count) - lift(outwards * INSET, 0.0);
            (Spot { polygon, point }, outwards)
        })
    })
}

fn link(from: Spot, to: Spot, gait: Gait) -> Portal {
    Portal { from: from.polygon, to: to.polygon, ends: [from.point, to.point], gait }
}

struct Scout<'a> {
    mesh: &'a Mesh,
    solid: &'a Heightfield,
    rules: &'a Rules,
}

impl Scout<'_> {
    /// The way up, and the drop back down.
    fn climb(&self, ladder: &Solid) -> Option<[Portal; 2]> {
        let ahead = lift(ladder.forward(), 0.0);
        let foot = self.mesh.locate(ladder.base - ahead * 2.0 * RADIUS)?;
        let head = self.mesh.locate(ladder.base + Vec3::Y * ladder.size.y + ahead * 2.0 * RADIUS)?;
        Some([link(foot, head, Gait::Climb), link(head, foot, Gait::Drop)])
    }

    /// The shortest drop and the shortest jump from a brink.
    fn leaps(&self, brink: Spot, outwards: Vec2) -> [Option<Portal>; 2] {
        let Some(ground) = self.ground(flat(brink.point), brink.point.y + STOREY / 2.0) else { return [None; 2] };
        let start = Spot { point: brink.point.with_y(ground), ..brink };
        let highest = ground + self.rules.jump_height * CAUTION + VOXEL_HEIGHT;
        let ends = LENGTHS.map(|length| self.landing(flat(start.point) + outwards * length, highest));
        let ends = || ends.into_iter().flatten();
        [
            ends().find(|end| self.can_drop(start.point, end.point)).map(|end| link(start, end, Gait::Drop)),
            ends().find(|&end| self.needs_a_jump(start.point, end)).map(|end| link(start, end, Gait::Jump)),
        ]
    }

    fn can_drop(&self, start: Vec3, end: Vec3) -> bool {
        (STEP..DEEPEST_DROP).contains(&(start.y - end.y)) && self.is_free(start, end, STEP / 2.0, 0.0)
    }

    fn needs_a_jump(&self, start: Vec3, end: Spot) -> bool {
        let (way, apex) = (end.point - start, self.rules.jump_height);
        let seconds = (2.0 * apex / GRAVITY).sqrt() + (2.0 * (apex - way.y).max(0.0) / GRAVITY).sqrt();
        way.y >= -STEP
            && flat(way).length() <= self.rules.run_speed * CAUTION * seconds
            && self.mesh.walk(start, flat(end.point), f32::MAX).is_none_or(|walked| walked.polygon != end.polygon)
            && self.is_free(start, end.point, apex * CAUTION, apex)
            && !self.is_level(start, end.point)
    }

    /// Whether the ground is even all the way, as it is past a corner that the mesh gives a wide berth.
    fn is_level(&self, start: Vec3, end: Vec3) -> bool {
        let ground = |place| self.ground(place, start.y + soldier::height(false));
        self.along(start, end).all(|place| ground(place).is_some_and(|ground| (ground - start.y).abs() <= STEP))
    }

    /// Places that leave out no voxel.
    fn along(&self, start: Vec3, end: Vec3) -> impl Iterator<Item = Vec2> {
        let steps = (flat(end - start).length() / self.solid.cell_size * 2.0).ceil();
        (0..=steps as usize).map(move |step| flat(start.lerp(end, step as f32 / steps)))
    }

    /// The highest ground under a ceiling, if it is well inside the mesh and has room to stand.
    fn landing(&self, place: Vec2, ceiling: f32) -> Option<Spot> {
        let point = lift(place, self.ground(place, ceiling)?);
        let is_there = |spot: &Spot| flat(spot.point) == place && (spot.point.y - point.y).abs() < STOREY / 2.0;
        let polygon = self.mesh.spots_near(place, 0.0).find(is_there)?.polygon;
        (!self.mesh.polygons[polygon as usize].is_low).then_some(Spot { polygon, point })
    }

    /// Whether a body has room all the way, over whatever it can `clear`, and with its head that much higher.
    fn is_free(&self, start: Vec3, end: Vec3, clear: f32, apex: f32) -> bool {
        let way = flat(end - start).normalize_or_zero();
        let (feet, head) = (start.y + clear + VOXEL_HEIGHT, start.y + apex + soldier::height(false));
        self.along(start, end).all(|middle| {
            let across = [-0.9, 0.0, 0.9].map(|share| middle + way.perp() * RADIUS * share);
            across.into_iter().all(|place| self.spans(place).all(|(bottom, top)| top <= feet || bottom >= head))
        })
    }

    fn ground(&self, place: Vec2, ceiling: f32) -> Option<f32> {
        self.spans(place).map(|(_, top)| top).take_while(|&top| top <= ceiling).last()
    }

    /// The bottom and top of all that is solid over a place, lowest first.
    fn spans(&self, place: Vec2) -> impl Iterator<Item = (f32, f32)> {
        let (field, column) = (self.solid, ((place - flat(self.solid.aabb.min)) / self.solid.cell_size).floor());
        let is_inside = column.min_element() >= 0.0 && column.x < field.width.into() && column.y < field.height.into();
        let lowest = is_inside.then(|| field.span_at(column.x as u16, column.y as u16)).flatten();
        let height = |voxels: u16| field.aabb.min.y + f32::from(voxels) * VOXEL_HEIGHT;
        std::iter::successors(lowest, |span| span.next.map(|key| field.span(key)))
            .map(move |span| (height(span.min), height(span.max)))
    }
}
