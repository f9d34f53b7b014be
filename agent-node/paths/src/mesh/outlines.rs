//! The third step of baking: from walkable voxels to regions, their outlines, and polygons.
//!
//! rerecast cannot triangulate a region that has a hole, or whose simplified outline crosses itself. Such regions are
//! cut into simpler ones here.

use std::{collections::BTreeSet, error::Error};

use rerecast::{BuildContoursFlags, CompactHeightfield, Contour, ContourSet, PolygonNavmesh, RegionId};

pub(super) const MAX_CORNERS: u16 = 6;
/// An island of fewer voxels than this is dropped.
const SMALLEST_ISLAND: u16 = 6;
/// A region of fewer voxels than this is merged with a neighbour.
const SMALLEST_REGION: u16 = 400;
/// How many voxels a simplified outline may stray by, in each attempt. The last follows every voxel.
const TOLERANCES: [f32; 5] = [1.1, 1.1, 1.1, 0.7, 0.1];
/// In metres.
const LONGEST_EDGE: f32 = 10.0;
/// Recast's directions.
const WEST: u8 = 0;
const NORTH: u8 = 1;
const EAST: u8 = 2;

pub(super) fn polygons(mut open: CompactHeightfield) -> Result<PolygonNavmesh, Box<dyn Error>> {
    open.build_distance_field();
    open.build_regions(0, SMALLEST_ISLAND, SMALLEST_REGION)?;
    let longest_edge = (LONGEST_EDGE / open.cell_size).max(4.0) as u16;
    let flags = BuildContoursFlags::TESSELLATE_SOLID_WALL_EDGES | BuildContoursFlags::TESSELLATE_AREA_EDGES;
    for tolerance in TOLERANCES {
        let outlines = open.build_contours(tolerance, longest_edge, flags);
        let bad_regions = regions_that_cannot_be_triangulated(&outlines);
        if bad_regions.is_empty() {
            return Ok(outlines.into_polygon_mesh(MAX_CORNERS)?);
        }
        split_regions(&mut open, &bad_regions)?;
    }
    Err("its ground is too ragged".into())
}

fn regions_that_cannot_be_triangulated(outlines: &ContourSet) -> BTreeSet<RegionId> {
    let mut seen = BTreeSet::new();
    let mut bad_regions = BTreeSet::new();
    for outline in &outlines.contours {
        let has_hole = !seen.insert(outline.region);
        let alone = ContourSet { contours: vec![outline.clone()], ..*outlines };
        if has_hole || is_inside_out(outline) || alone.into_polygon_mesh(MAX_CORNERS).is_err() {
            bad_regions.insert(outline.region);
        }
    }
    bad_regions
}

/// Tells by the sign of the outline's area.
fn is_inside_out(outline: &Contour) -> bool {
    let corners = outline.vertices.iter().map(|(corner, _)| corner.as_i64vec3());
    corners.clone().zip(corners.cycle().skip(1)).map(|(from, to)| from.x * to.z - from.z * to.x).sum::<i64>() > 0
}

/// A walkable voxel: its column, and the index of its span.
#[derive(Clone, Copy)]
struct Voxel {
    x: i32,
    z: i32,
    span: usize,
}

/// Cuts regions into pieces that have one run of voxels in each row, and so no holes.
fn split_regions(open: &mut CompactHeightfield, regions: &BTreeSet<RegionId>) -> Result<(), &'static str> {
    let old_regions: Vec<_> = open.spans.iter().map(|span| span.region).collect();
    let is_unassigned =
        |open: &CompactHeightfield, voxel: Voxel| open.spans[voxel.span].region == old_regions[voxel.span];
    let neighbour_in_region = |open: &CompactHeightfield, voxel: Voxel, direction| {
        let (x, z, span) = open.con_indices(voxel.x, voxel.z, direction, open.spans[voxel.span].con(direction)?);
        (old_regions[span] == old_regions[voxel.span]).then_some(Voxel { x, z, span })
    };
    let run = |open: &CompactHeightfield, from, direction| -> Vec<Voxel> {
        std::iter::successors(Some(from), |&voxel| neighbour_in_region(open, voxel, direction)).collect()
    };
    for seed in voxels_in(open, regions) {
        if !is_unassigned(open, seed) {
            continue;
        }
        open.max_region += 1;
        if open.max_region.contains(RegionId::BORDER_REGION) {
            return Err("it has too many regions");
        }
        // The new piece takes the seed's row, and then one run of each row to the north for as long as it can.
        let mut next = Some(seed);
        while let Some(west_end) = next.and_then(|voxel| run(open, voxel, WEST).pop()) {
            let row = run(open, west_end, EAST);
            for voxel in &row {
                open.spans[voxel.span].region = open.max_region;
            }
            let mut to_the_north = row.iter().filter_map(|&voxel| neighbour_in_region(open, voxel, NORTH));
            next = to_the_north.find(|&voxel| is_unassigned(open, voxel));
        }
    }
    Ok(())
}

/// Row by row.
fn voxels_in(open: &CompactHeightfield, regions: &BTreeSet<RegionId>) -> Vec<Voxel> {
    let mut voxels = Vec::new();
    for z in 0..open.height {
        for x in 0..open.width {
            let spans = open.cell_at(x, z).index_range().filter(|&span| regions.contains(&open.spans[span].region));
            voxels.extend(spans.map(|span| Voxel { x: x.into(), z: z.into(), span }));
        }
    }
    voxels
}
