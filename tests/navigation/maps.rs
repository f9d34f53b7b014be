//! Maps to test on, and a plain search to judge the finders by.

use std::{cmp::Reverse, collections::BinaryHeap, f64::consts::SQRT_2};

use muss_protocol::{IVec2, Random, moving_ai::Map};

/// The text of a `.map` file.
pub(crate) fn text_of(size: IVec2, mut is_open: impl FnMut(IVec2) -> bool) -> String {
    let mut row = |y| (0..size.x).map(|x| if is_open(IVec2::new(x, y)) { '.' } else { '@' }).collect::<String>() + "\n";
    format!("type octile\nheight {}\nwidth {}\nmap\n{}", size.y, size.x, (0..size.y).map(&mut row).collect::<String>())
}

/// A map with some long walls, in which each other cell is `blocked` with that probability.
pub(crate) fn random_text(size: IVec2, blocked: f32, random: &mut Random) -> String {
    let walls: Vec<_> = (0..random.below(12))
        .map(|_| (any_cell(size, random), [IVec2::X, IVec2::Y][random.below(2)] * random.below(60) as i32))
        .collect();
    let is_in_a_wall = |cell: IVec2| walls.iter().any(|&(low, extent)| cell.clamp(low, low + extent) == cell);
    text_of(size, |cell| !random.chance(blocked) && !is_in_a_wall(cell))
}

pub(crate) fn any_cell(size: IVec2, random: &mut Random) -> IVec2 {
    IVec2::new(random.below(size.x as usize) as i32, random.below(size.y as usize) as i32)
}

pub(crate) fn can_move(map: &Map, from: IVec2, step: IVec2) -> bool {
    step.abs().max_element() == 1 && [step, step.with_x(0), step.with_y(0)].iter().all(|&by| map.is_open(from + by))
}

/// The length of the shortest path, by Dijkstra's algorithm.
pub(crate) fn shortest(map: &Map, start: IVec2, goal: IVec2, has_diagonals: bool) -> Option<f64> {
    let mut is_done = vec![false; map.size().element_product() as usize];
    if !map.is_open(start) {
        return None;
    }
    // The bits of a length sort as the length does.
    let mut open = BinaryHeap::from([Reverse((0, start.to_array()))]);
    while let Some(Reverse((bits, cell))) = open.pop() {
        let length = f64::from_bits(bits);
        let cell = IVec2::from(cell);
        if cell == goal {
            return Some(length);
        }
        if std::mem::replace(&mut is_done[(cell.y * map.size().x + cell.x) as usize], true) {
            continue;
        }
        for step in (0..9).map(|step| IVec2::new(step % 3, step / 3) - 1).filter(|&step| can_move(map, cell, step)) {
            let is_diagonal = step.x * step.y != 0;
            let further = length + if is_diagonal { SQRT_2 } else { 1.0 };
            if has_diagonals || !is_diagonal {
                open.push(Reverse((further.to_bits(), (cell + step).into())));
            }
        }
    }
    None
}
