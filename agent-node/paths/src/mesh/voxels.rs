//! The first step of baking: turning a level's shapes into solid voxels.

use std::error::Error;

use muss_protocol::{
    Level, Solid, SolidKind, Vec2, Vec3,
    geometry::{direction, flat, lift},
    soldier::{self, RADIUS, STEP},
};
use rerecast::{Aabb3d, AreaType, Heightfield, HeightfieldBuilder};

use crate::progress::reported;

const FINEST_WIDTH: f32 = RADIUS / 2.0;
/// Voxels are wider than the finest where those would make more columns than this, in all or along one axis.
const MAX_COLUMNS: f32 = 1_500_000.0;
const MAX_COLUMNS_ACROSS: f32 = 20_000.0;
/// The limit on the columns under each of a level's parts, added up. Baking this many takes a few seconds.
const MAX_COVERED_COLUMNS: f32 = 30_000_000.0;
pub(super) const VOXEL_HEIGHT: f32 = 0.05;
/// The voxels start a little under the floor, and end as high as a `u16` of them can reach.
pub(super) const BOTTOM: f32 = -0.2;
const TOP: f32 = 3000.0;

/// A height in metres as a number of voxels.
pub(super) fn voxels_high(metres: f32) -> u16 {
    (metres / VOXEL_HEIGHT).round() as u16
}

/// Whether a level is small enough to be baked in the finest voxels.
pub(crate) fn fits_finest_voxels(level: &Level) -> bool {
    voxel_width(level) == FINEST_WIDTH
}

fn voxel_width(level: &Level) -> f32 {
    let by_area = (level.size.element_product() / MAX_COLUMNS).sqrt();
    FINEST_WIDTH.max(by_area).max(level.size.max_element() / MAX_COLUMNS_ACROSS)
}

fn covered_columns(level: &Level) -> f32 {
    let solids = level.solids.iter().chain(level.navigation.areas.iter().map(|(solid, _)| solid));
    let triangle_reaches = level.triangles().map(|[a, b, c]| flat(a.max(b).max(c) - a.min(b).min(c)) / 2.0);
    let columns = |reach: Vec2| ((2.0 * reach).min(level.size) / voxel_width(level) + 1.0).element_product();
    solids.map(Solid::reach).chain(triangle_reaches).map(columns).sum()
}

pub(super) fn rasterise(level: &Level) -> Result<Heightfield, Box<dyn Error>> {
    if covered_columns(level) > MAX_COVERED_COLUMNS {
        return Err(format!("its parts together cover more than {MAX_COVERED_COLUMNS} columns of voxels").into());
    }
    let aabb = Aabb3d { min: lift(-level.size / 2.0, BOTTOM), max: lift(level.size / 2.0, TOP) };
    let mut voxels = HeightfieldBuilder { aabb, cell_size: voxel_width(level), cell_height: VOXEL_HEIGHT }.build()?;
    let floor = Solid::new(SolidKind::Wall, Vec3::ZERO, lift(level.size, 0.0), 0.0);
    let uprights = level.solids.iter().filter(|solid| solid.kind != SolidKind::Ramp);
    let floor = footprint(&floor);
    let triangles = || triangle_fan(&floor, 0.0).chain(uprights.clone().flat_map(faces)).chain(level.triangles());
    for corners in reported("voxels", triangles().count(), triangles()) {
        let area = if soldier::can_walk_on(corners) { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        // Everything is lowered a little. Otherwise rounding would put a floor that lies exactly between two voxels
        // now in one and now in the other.
        voxels.rasterize_triangle(corners.map(|corner| (corner - Vec3::Y * 0.01).into()), area, 2)?;
    }
    voxels.filter_low_hanging_walkable_obstacles(voxels_high(STEP));
    voxels.filter_walkable_low_height_spans(voxels_high(soldier::height(true)));
    Ok(voxels)
}

/// A box's footprint is shrunk a little, so that a face on the line between two voxels does not fill both.
fn footprint(solid: &Solid) -> Vec<Vec2> {
    const PILLAR_CORNERS: u8 = 12;
    if solid.kind != SolidKind::Pillar {
        return solid.corners(-0.004).into();
    }
    let outwards = |corner| direction(f32::from(corner) * 360.0 / f32::from(PILLAR_CORNERS));
    (0..PILLAR_CORNERS).map(|corner| flat(solid.base) + outwards(corner) * solid.size.x / 2.0).collect()
}

fn triangle_fan(outline: &[Vec2], height: f32) -> impl Iterator<Item = [Vec3; 3]> {
    outline[1..].windows(2).map(move |pair| [outline[0], pair[0], pair[1]].map(|corner| lift(corner, height)))
}

/// The triangles of an upright solid's walls, top and bottom.
fn faces(solid: &Solid) -> Vec<[Vec3; 3]> {
    let outline = footprint(solid);
    let bottom = solid.base.y;
    let top = solid.top();
    let walls = outline.iter().zip(outline.iter().cycle().skip(1)).flat_map(|(&one, &next)| {
        [[lift(one, bottom), lift(next, bottom), lift(next, top)], [lift(one, bottom), lift(next, top), lift(one, top)]]
    });
    walls.chain(triangle_fan(&outline, top)).chain(triangle_fan(&outline, bottom)).collect()
}
