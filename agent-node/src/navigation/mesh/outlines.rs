//! From walkable voxels to polygons.
//!
//! rerecast cannot triangulate a region that has a hole, or whose simplified outline crosses itself. Such regions are
//! cut into simpler ones here.

use std::{collections::BTreeSet, error::Error};

use rerecast::{BuildContoursFlags, CompactHeightfield, Contour, ContourSet, PolygonNavmesh, RegionId};

pub(super) const MAX_CORNERS: u16 = 6;
/// Islands of fewer voxels are dropped, and smaller regions are merged.
const SMALLEST_ISLAND: u16 = 6;
const SMALLEST_REGION: u16 = 400;
/// How many voxels an outline may stray by, in each try. The last follows every voxel.
const ERRORS: [f32; 5] = [1.1, 1.1, 1.1, 0.7, 0.1];
const LONGEST_EDGE: f32 = 10.0;
/// Recast's directions.
const WEST: u8 = 0;
const NORTH: u8 = 1;
const EAST: u8 = 2;

pub(super) fn polygons(mut open: CompactHeightfield) -> Result<PolygonNavmesh, Box<dyn Error>> {
    open.build_distance_field();
    open.build_regions(0, SMALLEST_ISLAND, SMALLEST_REGION)?;
    let longest = (LONGEST_EDGE / open.cell_size).max(4.0) as u16;
    let flags = BuildContoursFlags::TESSELLATE_SOLID_WALL_EDGES | BuildContoursFlags::TESSELLATE_AREA_EDGES;
    for error in ERRORS {
        let outlines = open.build_contours(error, longest, flags);
        let unsound = unsound_regions(&outlines);
        if unsound.is_empty() {
            return Ok(outlines.into_polygon_mesh(MAX_CORNERS)?);
        }
        cut_up(&mut open, &unsound)?;
    }
    Err("its ground is too ragged".into())
}

fn unsound_regions(outlines: &ContourSet) -> BTreeSet<RegionId> {
    let mut seen = BTreeSet::new();
    let is_unsound = |outline: &&Contour| {
        let alone = ContourSet { contours: vec![(*outline).clone()], ..*outlines };
        !seen.insert(outline.region) || is_inside_out(outline) || alone.into_polygon_mesh(MAX_CORNERS).is_err()
    };
    outlines.contours.iter().filter(is_unsound).map(|outline| outline.region).collect()
}

fn is_inside_out(outline: &Contour) -> bool {
    let corners = outline.vertices.iter().map(|(corner, _)| corner.as_i64vec3());
    corners.clone().zip(corners.cycle().skip(1)).map(|(from, to)| from.x * to.z - from.z * to.x).sum::<i64>() > 0
}

/// Cuts regions into pieces that have one run of voxels in each row, and so no holes.
fn cut_up(open: &mut CompactHeightfield, unsound: &BTreeSet<RegionId>) -> Result<(), &'static str> {
    let before: Vec<_> = open.spans.iter().map(|span| span.region).collect();
    let beside = |open: &CompactHeightfield, (x, z, span): (i32, i32, usize), direction| {
        let next = open.con_indices(x, z, direction, open.spans[span].con(direction)?);
        (before[next.2] == before[span]).then_some(next)
    };
    let run = |open: &CompactHeightfield, from, direction| {
        std::iter::successors(Some(from), |&voxel| beside(open, voxel, direction)).collect::<Vec<_>>()
    };
    let columns = (0..open.height).flat_map(|z| (0..open.width).map(move |x| (x, z)));
    let voxels =
        columns.flat_map(|(x, z)| open.cell_at(x, z).index_range().map(move |span| (x.into(), z.into(), span)));
    for voxel in Vec::from_iter(voxels.filter(|&(.., span)| unsound.contains(&before[span]))) {
        if open.spans[voxel.2].region != before[voxel.2] {
            continue;
        }
        open.max_region += 1;
        if open.max_region.contains(RegionId::BORDER_REGION) {
            return Err("it has too many regions");
        }
        let mut next = Some(voxel);
        while let Some(west) = next.and_then(|voxel| run(open, voxel, WEST).pop()) {
            let row = run(open, west, EAST);
            row.iter().for_each(|&(.., span)| open.spans[span].region = open.max_region);
            let mut above = row.iter().filter_map(|&voxel| beside(open, voxel, NORTH));
            next = above.find(|&(.., span)| open.spans[span].region == before[span]);
        }
    }
    Ok(())
}
