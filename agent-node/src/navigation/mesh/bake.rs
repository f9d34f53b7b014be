//! Baking a level into a mesh, by Recast's steps: voxels, then regions, contours and polygons.

use std::error::Error;

use muss_protocol::{
    IVec2, Level, Rules, Solid, SolidKind, Vec2, Vec3,
    geometry::{flat, lift},
    soldier::{self, RADIUS, STEP},
};
use rerecast::{Aabb3d, AreaType, CompactHeightfield, Heightfield, HeightfieldBuilder, PolygonNavmesh};

use super::{
    Mesh, Polygon, Portal, links,
    outlines::{MAX_CORNERS, polygons},
};
use crate::navigation::{Gait, grid::tile::rectangle};

/// A voxel is half a soldier's radius across, or wider where that would make more columns than this.
const MAX_COLUMNS: f32 = 1_500_000.0;
const MAX_COLUMNS_ACROSS: f32 = 20_000.0;
/// Under all of a level's parts together. Baking this many takes a few seconds.
const MAX_COVERED_COLUMNS: f32 = 30_000_000.0;
pub(super) const VOXEL_HEIGHT: f32 = 0.05;
/// The voxels start a little under the floor, and a `u16` of them reaches this high.
const BOTTOM: f32 = -0.2;
const TOP: f32 = 3000.0;
/// Areas are cut at every metre of height, so that a flat polygon is never far from the ground under it.
const BAND_VOXELS: u16 = 20;
const BANDS: u16 = 7;
/// An area's byte has its band from 1, then its cost less one, and then whether it is low.
const COST_SHIFT: u8 = 3;
const LOW: u8 = 0x80;
/// Crouching is half as fast as running.
const LOW_COST: f32 = 2.0;

type Failure = Box<dyn Error>;

fn voxels_high(metres: f32) -> u16 {
    (metres / VOXEL_HEIGHT).round() as u16
}

impl Mesh {
    /// Whether a level is small enough to be baked in the finest voxels.
    pub(in crate::navigation) fn suits(level: &Level) -> bool {
        voxel_side(level) == RADIUS / 2.0
    }

    pub(in crate::navigation) fn of_level(level: &Level, rules: &Rules) -> Result<Self, Failure> {
        if covered_columns(level) > MAX_COVERED_COLUMNS {
            return Err(format!("its parts together cover more than {MAX_COVERED_COLUMNS} columns of voxels").into());
        }
        let solid = rasterise(level)?;
        let mut open = solid.clone().into_compact(voxels_high(soldier::height(true)), voxels_high(STEP))?;
        mark_areas(&mut open, level);
        let mut mesh = convert(&polygons(open)?);
        mesh.add_portals(links::find(&mesh, &solid, level, rules));
        Ok(mesh)
    }
}

fn voxel_side(level: &Level) -> f32 {
    let by_area = (level.size.element_product() / MAX_COLUMNS).sqrt();
    (RADIUS / 2.0).max(by_area).max(level.size.max_element() / MAX_COLUMNS_ACROSS)
}

fn covered_columns(level: &Level) -> f32 {
    let boxes = level.solids.iter().chain(level.navigation.areas.iter().map(|(solid, _)| solid));
    let faces = level.triangles().map(|[a, b, c]| flat(a.max(b).max(c) - a.min(b).min(c)) / 2.0);
    let columns = |reach: Vec2| ((2.0 * reach).min(level.size) / voxel_side(level) + 1.0).element_product();
    boxes.map(Solid::reach).chain(faces).map(columns).sum()
}

fn rasterise(level: &Level) -> Result<Heightfield, Failure> {
    let aabb = Aabb3d { min: lift(-level.size / 2.0, BOTTOM), max: lift(level.size / 2.0, TOP) };
    let mut field = HeightfieldBuilder { aabb, cell_size: voxel_side(level), cell_height: VOXEL_HEIGHT }.build()?;
    let floor = Solid::new(SolidKind::Wall, Vec3::ZERO, lift(level.size, 0.0), 0.0);
    let uprights = level.solids.iter().filter(|solid| solid.kind != SolidKind::Ramp);
    for corners in fan(&outline(&floor), 0.0).chain(uprights.flat_map(faces)).chain(level.triangles()) {
        let area = if soldier::can_walk_on(corners) { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        // Sinking all a little keeps a floor at a round height from falling on either side of a voxel's top.
        field.rasterize_triangle(corners.map(|corner| (corner - Vec3::Y * 0.01).into()), area, 2)?;
    }
    field.filter_low_hanging_walkable_obstacles(voxels_high(STEP));
    field.filter_walkable_low_height_spans(voxels_high(soldier::height(true)));
    Ok(field)
}

/// A little inside its footprint, so that a side on the line between two voxels does not fill both.
fn outline(solid: &Solid) -> Vec<Vec2> {
    const PILLAR_SIDES: u8 = 12;
    let rim = |side| muss_protocol::geometry::direction(f32::from(side) * 360.0 / f32::from(PILLAR_SIDES));
    match solid.kind {
        SolidKind::Pillar => (0..PILLAR_SIDES).map(|side| flat(solid.base) + rim(side) * solid.size.x / 2.0).collect(),
        _ => solid.corners(-0.004).into(),
    }
}

fn fan(outline: &[Vec2], height: f32) -> impl Iterator<Item = [Vec3; 3]> {
    outline[1..].windows(2).map(move |pair| [outline[0], pair[0], pair[1]].map(|corner| lift(corner, height)))
}

fn faces(solid: &Solid) -> Vec<[Vec3; 3]> {
    let (outline, bottom, top) = (outline(solid), solid.base.y, solid.top());
    let sides = outline.iter().zip(outline.iter().cycle().skip(1)).flat_map(|(&one, &next)| {
        [[lift(one, bottom), lift(next, bottom), lift(next, top)], [lift(one, bottom), lift(next, top), lift(one, top)]]
    });
    sides.chain(fan(&outline, top)).chain(fan(&outline, bottom)).collect()
}

/// Leaves walkable only where a soldier fits, and gives that its band, its cost and its headroom.
fn mark_areas(open: &mut CompactHeightfield, level: &Level) {
    for solid in &level.solids {
        let along = |place: Vec2| (place - flat(solid.base)).dot(solid.forward()) / solid.size.z + 0.5;
        let top = |place| solid.base.y + solid.size.y * if solid.kind == SolidKind::Ramp { along(place) } else { 1.0 };
        // Only faces were rasterised, which leaves the floor inside a solid open.
        paint(open, solid, |place| top(place) - STEP, |_| AreaType::NOT_WALKABLE.0);
    }
    let radius = (RADIUS / open.cell_size).round().max(1.0) as u16;
    let is_high = |span: &rerecast::CompactSpan| u16::from(span.height()) >= voxels_high(soldier::height(false));
    let areas = open.areas.clone();
    open.areas.iter_mut().zip(&open.spans).filter(|(_, span)| !is_high(span)).for_each(|(area, _)| area.0 = 0);
    open.erode_walkable_area(radius);
    let upright = std::mem::replace(&mut open.areas, areas);
    open.erode_walkable_area(radius);
    for ((area, span), upright) in open.areas.iter_mut().zip(&open.spans).zip(upright) {
        let band = (span.y / BAND_VOXELS % BANDS + 1) as u8;
        area.0 = if area.is_walkable() { band | if upright.is_walkable() { 0 } else { LOW } } else { 0 };
    }
    for (solid, cost) in &level.navigation.areas {
        paint(open, solid, |_| solid.top(), |area| area & (LOW | BANDS as u8) | (*cost as u8 - 1) << COST_SHIFT);
    }
}

/// Changes the walkable ground in a solid's footprint, from its base up to `top`.
fn paint(open: &mut CompactHeightfield, solid: &Solid, top: impl Fn(Vec2) -> f32, change: impl Fn(u8) -> u8) {
    let (corner, side, last) =
        (flat(open.aabb.min), open.cell_size, IVec2::new(open.width.into(), open.height.into()) - 1);
    let column = |place: Vec2| ((place - corner) / side).as_ivec2();
    let (low, high) = (column(flat(solid.base) - solid.reach()), column(flat(solid.base) + solid.reach()));
    for column in rectangle(low.max(IVec2::ZERO), high.min(last)) {
        let place = corner + (column.as_vec2() + 0.5) * side;
        for span in open.cell_at(column.x as u16, column.y as u16).index_range() {
            let height = BOTTOM + f32::from(open.spans[span].y) * VOXEL_HEIGHT;
            let is_within = height > solid.base.y - STEP && height < top(place) && solid.clearance(place).0 <= 0.0;
            if is_within && open.areas[span].is_walkable() {
                open.areas[span].0 = change(open.areas[span].0);
            }
        }
    }
}

/// Recast winds its polygons the other way.
fn convert(baked: &PolygonNavmesh) -> Mesh {
    let scale = Vec3::new(baked.cell_size, baked.cell_height, baked.cell_size);
    let point = |vertex: u16| baked.aabb.min + baked.vertices[usize::from(vertex)].as_vec3() * scale;
    let (mut polygons, mut portals) = (Vec::new(), Vec::new());
    let neighbours = baked.polygon_neighbors.chunks(MAX_CORNERS.into());
    for ((vertices, neighbours), (area, from)) in baked.polygons().zip(neighbours).zip(baked.areas.iter().zip(0..)) {
        let mut corners: Vec<_> = vertices.map(point).collect();
        for (edge, &to) in neighbours.iter().enumerate().take(corners.len()).filter(|&(_, &to)| to != u16::MAX) {
            let ends = [corners[(edge + 1) % corners.len()], corners[edge]];
            portals.push(Portal { from, to: to.into(), ends, gait: Gait::Walk });
        }
        corners.reverse();
        let (cost, is_low) = (f32::from(((area.0 & !LOW) >> COST_SHIFT) + 1), area.0 & LOW != 0);
        polygons.push(Polygon::new(corners, if is_low { cost * LOW_COST } else { cost }, is_low));
    }
    Mesh::new(polygons, portals)
}
