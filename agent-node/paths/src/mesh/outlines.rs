//! The fourth step of baking: from regions to their outlines, and the polygons that fill each.
//!
//! rerecast cannot triangulate a region that has a hole, or whose simplified outline crosses itself, and it takes cubic
//! time in an outline's corners. Such regions are cut into simpler ones, and outlined again.

use std::collections::BTreeSet;

use rerecast::{BuildContoursFlags, CompactHeightfield, Contour, ContourSet, PolygonNavmesh, RegionId};

use super::regions;
use crate::progress::reported;

const MAX_POLYGON_CORNERS: u16 = 6;
/// A region whose outline has more corners than this is cut into squares of so many columns.
const MAX_OUTLINE_CORNERS: usize = 64;
const SQUARE_COLUMNS: i32 = 32;
/// How many voxels a simplified outline may stray by, in each attempt. The last follows every voxel.
const TOLERANCES: [f32; 5] = [1.1, 1.1, 1.1, 0.7, 0.1];
/// Later attempts accept an outline of any length, so that length alone never makes baking fail.
const ATTEMPTS_THAT_SHORTEN: usize = 2;
/// In metres.
const LONGEST_EDGE: f32 = 10.0;

/// The polygons of each region.
pub(super) fn polygons(mut open: CompactHeightfield) -> Result<Vec<PolygonNavmesh>, String> {
    let longest_edge = (LONGEST_EDGE / open.cell_size).max(4.0) as u16;
    let flags = BuildContoursFlags::TESSELLATE_SOLID_WALL_EDGES | BuildContoursFlags::TESSELLATE_AREA_EDGES;
    for (attempt, tolerance) in TOLERANCES.into_iter().enumerate() {
        let outlines = open.build_contours(tolerance, longest_edge, flags);
        let long =
            if attempt < ATTEMPTS_THAT_SHORTEN { regions_with_long_outlines(&outlines) } else { BTreeSet::new() };
        let (filled, unfilled) = fill(outlines, &long);
        if long.is_empty() && unfilled.is_empty() {
            return Ok(filled);
        }
        regions::split(&mut open, &unfilled, None)?;
        regions::split(&mut open, &long, Some(SQUARE_COLUMNS))?;
    }
    Err("its ground is too ragged".into())
}

fn regions_with_long_outlines(outlines: &ContourSet) -> BTreeSet<RegionId> {
    let long = outlines.contours.iter().filter(|outline| outline.vertices.len() > MAX_OUTLINE_CORNERS);
    long.map(|outline| outline.region).collect()
}

/// Gives the polygons in each outline, and the regions that could not be filled. It leaves out the `skipped` regions.
fn fill(mut outlines: ContourSet, skipped: &BTreeSet<RegionId>) -> (Vec<PolygonNavmesh>, BTreeSet<RegionId>) {
    let mut contours = std::mem::take(&mut outlines.contours);
    contours.retain(|outline| !skipped.contains(&outline.region));
    let mut seen = BTreeSet::new();
    let mut filled = Vec::new();
    let mut unfilled = BTreeSet::new();
    for outline in reported("polygons", contours.len(), contours.into_iter()) {
        let region = outline.region;
        let has_hole = !seen.insert(region);
        if has_hole || is_inside_out(&outline) {
            unfilled.insert(region);
            continue;
        }
        match (ContourSet { contours: vec![outline], ..outlines }).into_polygon_mesh(MAX_POLYGON_CORNERS) {
            Ok(polygons) => filled.push(polygons),
            Err(_) => _ = unfilled.insert(region),
        }
    }
    (filled, unfilled)
}

/// Tells by the sign of the outline's area.
fn is_inside_out(outline: &Contour) -> bool {
    let corners = outline.vertices.iter().map(|(corner, _)| corner.as_i64vec3());
    corners.clone().zip(corners.cycle().skip(1)).map(|(from, to)| from.x * to.z - from.z * to.x).sum::<i64>() > 0
}
