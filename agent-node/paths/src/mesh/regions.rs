//! The third step of baking: dividing the walkable voxels into regions, and cutting those that are too intricate.
//!
//! Recast's watershed takes quadratic time in the number of regions, and makes regions as long as the level. So all
//! but small levels are divided one tile at a time.

use std::{collections::BTreeSet, error::Error};

use muss_protocol::{IVec2, Level};
use rerecast::{AreaType, CompactHeightfield, RegionId};

use crate::{grid::tile::rectangle, progress::reported};

/// A level within both of these limits is one tile, which gives it fewer polygons.
const MAX_COLUMNS_ACROSS_WHOLE: i32 = 512;
const MAX_PARTS_OF_WHOLE: usize = 256;
const TILE_COLUMNS: i32 = 128;
/// An island of fewer voxels than this is dropped.
const SMALLEST_ISLAND: usize = 6;
/// A region of fewer voxels than this is merged with a neighbour.
const SMALLEST_REGION: u16 = 400;
/// Recast has fifteen bits for a region's number.
const MAX_REGIONS: u16 = 32_767;
/// Recast's directions, and the step that each takes.
const WEST: u8 = 0;
const NORTH: u8 = 1;
const EAST: u8 = 2;
const STEPS: [IVec2; 4] = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y];

/// A walkable voxel: its column, and the index of its span.
#[derive(Clone, Copy)]
struct Voxel {
    column: IVec2,
    span: usize,
}

impl Voxel {
    fn neighbour(self, open: &CompactHeightfield, direction: u8) -> Option<Self> {
        let layer = open.spans[self.span].con(direction)?;
        let (x, z, span) = open.con_indices(self.column.x, self.column.y, direction, layer);
        Some(Self { column: IVec2::new(x, z), span })
    }
}

fn size(open: &CompactHeightfield) -> IVec2 {
    IVec2::new(open.width.into(), open.height.into())
}

/// The voxels from the column `first` to the column `last`, row by row.
fn voxels(open: &CompactHeightfield, first: IVec2, last: IVec2) -> impl Iterator<Item = Voxel> {
    rectangle(first, last).flat_map(|column| {
        open.cell_at(column.x as u16, column.y as u16).index_range().map(move |span| Voxel { column, span })
    })
}

/// The columns along each side of a level's tiles.
pub(super) fn tile_columns(open: &CompactHeightfield, level: &Level) -> i32 {
    let parts = level.solids.len() + level.navigation.areas.len() + level.triangles().count();
    let is_small = size(open).max_element() <= MAX_COLUMNS_ACROSS_WHOLE && parts <= MAX_PARTS_OF_WHOLE;
    if is_small { MAX_COLUMNS_ACROSS_WHOLE } else { TILE_COLUMNS }
}

/// Gives each walkable voxel a region, which lies within one tile.
pub(super) fn divide(open: &mut CompactHeightfield, tile_columns: i32) -> Result<(), Box<dyn Error>> {
    let islands = small_islands(open);
    let last_column = size(open) - 1;
    let last_tile = last_column / tile_columns;
    let count = (last_tile + 1).element_product() as usize;
    for tile in reported("regions", count, rectangle(IVec2::ZERO, last_tile)) {
        let first = tile * tile_columns;
        let (mut alone, spans) = cut_out(open, first, (first + tile_columns - 1).min(last_column));
        alone.build_distance_field();
        // Recast makes no region at all in a tile whose every voxel is on an edge.
        alone.max_distance = alone.max_distance.max(1);
        // What looks like an island here may be the edge of ground in the next tile.
        alone.build_regions(0, 0, SMALLEST_REGION)?;
        let earlier = open.max_region.bits();
        add_regions(open, alone.max_region.bits())?;
        for (divided, span) in alone.spans.iter().zip(spans) {
            if divided.region != RegionId::NONE && !islands.contains(&span) {
                open.spans[span].region = divided.region + earlier;
            }
        }
    }
    Ok(())
}

fn add_regions(open: &mut CompactHeightfield, count: u16) -> Result<(), String> {
    if open.max_region.bits().saturating_add(count) > MAX_REGIONS {
        return Err(format!("its ground has more than {MAX_REGIONS} regions"));
    }
    open.max_region += count;
    Ok(())
}

/// The spans of all islands that are too small to keep.
fn small_islands(open: &CompactHeightfield) -> BTreeSet<usize> {
    let mut is_unvisited: Vec<bool> = open.areas.iter().map(AreaType::is_walkable).collect();
    let mut small = BTreeSet::new();
    let mut island = Vec::new();
    for seed in voxels(open, IVec2::ZERO, size(open) - 1) {
        if !std::mem::take(&mut is_unvisited[seed.span]) {
            continue;
        }
        island.clear();
        let mut waiting = vec![seed];
        while let Some(voxel) = waiting.pop() {
            if island.len() < SMALLEST_ISLAND {
                island.push(voxel.span);
            }
            let neighbours = (0..4).filter_map(|direction| voxel.neighbour(open, direction));
            waiting.extend(neighbours.filter(|next| std::mem::take(&mut is_unvisited[next.span])));
        }
        if island.len() < SMALLEST_ISLAND {
            small.extend(&island);
        }
    }
    small
}

/// A copy of a rectangle of columns that leads nowhere else, and the index in `open` of each of its spans.
fn cut_out(open: &CompactHeightfield, first: IVec2, last: IVec2) -> (CompactHeightfield, Vec<usize>) {
    let [width, height] = (last - first + 1).as_u16vec2().into();
    let mut alone = CompactHeightfield { width, height, ..CompactHeightfield::default() };
    let mut originals = Vec::new();
    for column in rectangle(first, last) {
        let mut cell = *open.cell_at(column.x as u16, column.y as u16);
        let spans = cell.index_range();
        cell.set_index(alone.spans.len() as u32);
        alone.cells.push(cell);
        for original in spans {
            let mut span = open.spans[original].clone();
            for (direction, step) in (0..).zip(STEPS) {
                if (column + step).clamp(first, last) != column + step {
                    span.set_con(direction, None);
                }
            }
            alone.spans.push(span);
            alone.areas.push(open.areas[original]);
            originals.push(original);
        }
    }
    (alone, originals)
}

/// Cuts regions into pieces that have one run of voxels in each row, and so no holes. With `square_columns`, each piece
/// also stays within one square of that size.
pub(super) fn split(
    open: &mut CompactHeightfield,
    regions: &BTreeSet<RegionId>,
    square_columns: Option<i32>,
) -> Result<(), String> {
    let old_regions: Vec<_> = open.spans.iter().map(|span| span.region).collect();
    let is_unassigned =
        |open: &CompactHeightfield, voxel: Voxel| open.spans[voxel.span].region == old_regions[voxel.span];
    let belong_together = |one: Voxel, other: Voxel| {
        old_regions[one.span] == old_regions[other.span]
            && square_columns.is_none_or(|columns| one.column / columns == other.column / columns)
    };
    let neighbour = |open: &CompactHeightfield, voxel: Voxel, direction| {
        voxel.neighbour(open, direction).filter(|&next| belong_together(voxel, next))
    };
    let run = |open: &CompactHeightfield, from, direction| -> Vec<Voxel> {
        std::iter::successors(Some(from), |&voxel| neighbour(open, voxel, direction)).collect()
    };
    let seeds: Vec<_> =
        voxels(open, IVec2::ZERO, size(open) - 1).filter(|voxel| regions.contains(&old_regions[voxel.span])).collect();
    for seed in seeds {
        if !is_unassigned(open, seed) {
            continue;
        }
        add_regions(open, 1)?;
        // The new piece takes the seed's row, and then one run of each row to the north for as long as it can.
        let mut next = Some(seed);
        while let Some(west_end) = next.and_then(|voxel| run(open, voxel, WEST).pop()) {
            let row = run(open, west_end, EAST);
            for voxel in &row {
                open.spans[voxel.span].region = open.max_region;
            }
            let mut to_the_north = row.iter().filter_map(|&voxel| neighbour(open, voxel, NORTH));
            next = to_the_north.find(|&voxel| is_unassigned(open, voxel));
        }
    }
    Ok(())
}
