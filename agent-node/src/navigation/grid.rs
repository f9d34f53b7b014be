//! The map that all agents share: one storey of square cells. It has no crates.

use muss_protocol::{
    Level, Vec2,
    soldier::{RADIUS, STEP},
    wire,
};

use super::survey::survey;

/// The eight moves as (columns, rows). Each diagonal lies between the two straight moves that make it up.
pub(super) const MOVES: [(isize, isize); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
const EAST: usize = 0;
const NORTH: usize = 2;
const WEST: usize = 4;
const SOUTH: usize = 6;
/// The region of cells where nobody fits.
const BLOCKED: u32 = 0;

/// Where the cells are. A cell's number is `row * columns + column`.
pub(super) struct Frame {
    corner: Vec2,
    pub side: f32,
    pub columns: usize,
    pub rows: usize,
}

impl Frame {
    pub(super) fn len(&self) -> usize {
        self.columns * self.rows
    }

    /// How far an open cell's centre is from any obstacle. Half a cell at least, so that no wall is missed.
    pub(super) fn margin(&self) -> f32 {
        RADIUS.max(self.side / 2.0) + 0.05
    }

    pub(super) fn locate(&self, place: Vec2) -> (usize, usize) {
        let cell = (place - self.corner) / self.side;
        ((cell.x as usize).min(self.columns - 1), (cell.y as usize).min(self.rows - 1))
    }

    pub(super) fn cell(&self, place: Vec2) -> usize {
        let (column, row) = self.locate(place);
        row * self.columns + column
    }

    pub(super) fn centre(&self, cell: usize) -> Vec2 {
        self.corner + (Vec2::new((cell % self.columns) as f32, (cell / self.columns) as f32) + 0.5) * self.side
    }

    pub(super) fn cells_within(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> + use<> {
        let ((left, near), (right, far), columns) = (self.locate(low), self.locate(high), self.columns);
        (near..=far).flat_map(move |row| row * columns + left..=row * columns + right)
    }

    /// The move must stay on the map.
    pub(super) fn after(&self, cell: usize, step: usize) -> usize {
        cell.wrapping_add_signed(MOVES[step].1 * self.columns as isize + MOVES[step].0)
    }
}

pub(crate) struct Grid {
    pub(super) frame: Frame,
    ground: Vec<f32>,
    /// A bit for each of [`MOVES`] that a soldier can make from the cell.
    moves: Vec<u8>,
    /// Cells that can be walked between share a region.
    regions: Vec<u32>,
}

impl Grid {
    pub(crate) fn new(level: &Level) -> Self {
        let cells = level.cells();
        let frame =
            Frame { corner: -level.size / 2.0, side: level.cell, columns: cells.x as usize, rows: cells.y as usize };
        let footing = survey(level, &frame);
        let moves = link(&frame, &footing);
        let regions = label_regions(&frame, &footing, &moves);
        Self { ground: footing.iter().map(|ground| ground.unwrap_or(0.0)).collect(), frame, moves, regions }
    }

    pub(super) fn moves(&self, cell: usize) -> u8 {
        self.moves[cell]
    }

    pub(super) fn is_open(&self, cell: usize) -> bool {
        self.regions[cell] != BLOCKED
    }

    pub(super) fn are_connected(&self, one: usize, other: usize) -> bool {
        self.regions[one] == self.regions[other]
    }

    pub(super) fn ground(&self, cell: usize) -> f32 {
        self.ground[cell]
    }

    /// The open cell that is nearest to `place` among those that `suit`, no further than `within`.
    pub(super) fn nearest(&self, place: Vec2, within: f32, suits: impl Fn(usize) -> bool) -> Option<usize> {
        let suits = |&cell: &usize| self.is_open(cell) && suits(cell);
        let distance = |cell: &usize| self.frame.centre(*cell).distance_squared(place).to_bits();
        let radii = std::iter::successors(Some(self.frame.side), |radius| Some(radius * 2.0));
        let mut radii = radii.take_while(|&radius| radius < within).chain([within]);
        Some(self.frame.cell(place)).filter(suits).or_else(|| {
            radii.find_map(|radius| {
                self.frame.cells_within(place - radius, place + radius).filter(suits).min_by_key(distance)
            })
        })
    }

    /// Whether a straight walk stays on open cells. It may start on a blocked one, as a soldier beside a wall does.
    pub(super) fn is_straight_walk(&self, from: Vec2, to: Vec2) -> bool {
        let frame = &self.frame;
        let ((column, row), (last_column, last_row)) = (frame.locate(from), frame.locate(to));
        let (mut across, mut along) = (column.abs_diff(last_column), row.abs_diff(last_row));
        let (mut cell, way) = (row * frame.columns + column, to - from);
        let inside = (from - frame.centre(cell)) * way.signum();
        let share_per_cell = frame.side / way.abs();
        let mut exit = (frame.side / 2.0 - inside) / way.abs();
        while across + along > 0 {
            let step = if along == 0 || (across > 0 && exit.x < exit.y) {
                (across, exit.x) = (across - 1, exit.x + share_per_cell.x);
                if last_column > column { EAST } else { WEST }
            } else {
                (along, exit.y) = (along - 1, exit.y + share_per_cell.y);
                if last_row > row { NORTH } else { SOUTH }
            };
            let next = frame.after(cell, step);
            let leaves_a_wall = || !self.is_open(cell) && self.is_open(next) && self.ground[next] <= STEP;
            if self.moves[cell] & 1 << step == 0 && !leaves_a_wall() {
                return false;
            }
            cell = next;
        }
        true
    }

    pub(crate) fn chart(&self) -> wire::Chart {
        let byte = |cells: &[u32]| cells.iter().rev().fold(0, |byte, &region| byte << 1 | u8::from(region == BLOCKED));
        let (columns, rows) = (self.frame.columns as u32, self.frame.rows as u32);
        wire::Chart { columns, rows, cell: self.frame.side, blocked: self.regions.chunks(8).map(byte).collect() }
    }
}

/// A diagonal needs both ways round it to be open.
fn link(frame: &Frame, footing: &[Option<f32>]) -> Vec<u8> {
    let highest_rise = STEP.max(0.8 * frame.side) + 0.01;
    let mut moves = vec![0u8; frame.len()];
    for cell in 0..frame.len() {
        let has_next =
            [(EAST, WEST, (cell + 1) % frame.columns > 0), (NORTH, SOUTH, cell + frame.columns < frame.len())];
        for (step, back, _) in has_next.into_iter().filter(|&(.., has_next)| has_next) {
            let next = frame.after(cell, step);
            if footing[cell].zip(footing[next]).is_some_and(|(here, there)| (here - there).abs() <= highest_rise) {
                moves[cell] |= 1 << step;
                moves[next] |= 1 << back;
            }
        }
    }
    for cell in 0..frame.len() {
        for diagonal in [1, 3, 5, 7] {
            let (one, other) = (diagonal - 1, (diagonal + 1) % 8);
            let goes_round = |first: usize, second: usize| {
                moves[cell] & 1 << first != 0 && moves[frame.after(cell, first)] & 1 << second != 0
            };
            if goes_round(one, other) && goes_round(other, one) {
                moves[cell] |= 1 << diagonal;
            }
        }
    }
    moves
}

fn label_regions(frame: &Frame, footing: &[Option<f32>], moves: &[u8]) -> Vec<u32> {
    let mut regions = vec![BLOCKED; frame.len()];
    let mut frontier = Vec::new();
    for seed in (0..frame.len()).filter(|&seed| footing[seed].is_some()) {
        frontier.push(seed);
        while let Some(cell) = frontier.pop() {
            if regions[cell] == BLOCKED {
                regions[cell] = seed as u32 + 1;
                let steps = [EAST, NORTH, WEST, SOUTH].into_iter().filter(|step| moves[cell] & 1 << step != 0);
                frontier.extend(steps.map(|step| frame.after(cell, step)).filter(|&next| regions[next] == BLOCKED));
            }
        }
    }
    regions
}
