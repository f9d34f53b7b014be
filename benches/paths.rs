//! The three path finders and the `pathfinding` crate's A*, on the same problems: `cargo bench --bench paths -- MAP…`
//!
//! The dev profile would not do: it leaves this file unoptimised, and with it the crate's generic search.

use std::{error::Error, path::Path, time::Instant};

use muss_agent::Solver;
use muss_files::read_script;
use muss_protocol::{
    Finder, IVec2, Navigation,
    moving_ai::{Map, Problem},
};

/// The finders take turns, this many problems at a time, so that whatever else the machine does slows all alike.
const PROBLEMS_A_TURN: usize = 20;
const STRAIGHT: u32 = 985;
const DIAGONAL: u32 = 1393;

type Solve<'a> = dyn FnMut(&Problem) -> Option<f64> + 'a;

struct Runner<'a> {
    name: &'static str,
    solve: Box<Solve<'a>>,
    prepare_seconds: f64,
    search_seconds: f64,
    /// Each length that it found, divided by the published one.
    ratios: Vec<f64>,
}

impl<'a> Runner<'a> {
    fn new<S: FnMut(&Problem) -> Option<f64> + 'a>(name: &'static str, prepare: impl FnOnce() -> S) -> Self {
        let began = Instant::now();
        let solve = Box::new(prepare());
        Self { name, solve, prepare_seconds: began.elapsed().as_secs_f64(), search_seconds: 0.0, ratios: Vec::new() }
    }

    fn ours(name: &'static str, map: &Map, finder: Finder, levels: u32) -> Self {
        Self::new(name, || {
            let mut solver = Solver::new(map, &Navigation { finder, levels, ..Navigation::default() });
            move |problem: &Problem| solver.solve(problem.start, problem.goal)
        })
    }

    fn take_turn(&mut self, problems: &[Problem]) {
        let began = Instant::now();
        self.ratios.extend(problems.iter().filter_map(|problem| Some((self.solve)(problem)? / problem.length)));
        self.search_seconds += began.elapsed().as_secs_f64();
    }
}

/// The `pathfinding` crate's A*, with the same advantages as ours: integer costs, the octile heuristic, and each
/// cell's moves worked out beforehand.
fn pathfinding_crate(map: &Map) -> impl FnMut(&Problem) -> Option<f64> {
    let steps = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)].map(IVec2::from);
    let width = map.size().x;
    let cell = move |number: i32| IVec2::new(number % width, number / width);
    let is_free =
        |from: IVec2, step: IVec2| [step, step.with_x(0), step.with_y(0)].iter().all(|&by| map.is_open(from + by));
    let moves_of = |number| (0..8).fold(0, |moves, step| moves | u8::from(is_free(cell(number), steps[step])) << step);
    let moves: Vec<u8> = (0..map.size().element_product()).map(moves_of).collect();
    move |&Problem { start, goal, .. }| {
        let successors = |&number: &i32| {
            let moves = moves[number as usize];
            let after = move |step: usize| number + steps[step].y * width + steps[step].x;
            let possible = (0..8).filter(move |step| moves >> step & 1 == 1);
            possible.map(move |step| (after(step), if step < 4 { STRAIGHT } else { DIAGONAL }))
        };
        let estimate = |&number: &i32| {
            let offset = (goal - cell(number)).abs().as_uvec2();
            STRAIGHT * offset.max_element() + (DIAGONAL - STRAIGHT) * offset.min_element()
        };
        let [start, goal] = [start, goal].map(|cell| cell.y * width + cell.x);
        let (_, cost) = pathfinding::prelude::astar(&start, successors, estimate, |&number| number == goal)?;
        Some(f64::from(cost) / f64::from(STRAIGHT))
    }
}

fn compare(file: &str) -> Result<(), Box<dyn Error>> {
    let map = Map::parse(&read_script(Path::new(file))?)?;
    let mut problems = map.problems(&read_script(Path::new(&format!("{file}.scen")))?)?;
    problems.retain(|problem| problem.length > 0.0 && map.is_open(problem.start) && map.is_open(problem.goal));
    let mut runners = [
        Runner::ours("astar", &map, Finder::Astar, 1),
        Runner::new("pathfinding crate", || pathfinding_crate(&map)),
        Runner::ours("hpa", &map, Finder::Hpa, 1),
        Runner::ours("hpa, 2 levels", &map, Finder::Hpa, 2),
        Runner::ours("navmesh", &map, Finder::Navmesh, 1),
    ];
    for turn in problems.chunks(PROBLEMS_A_TURN) {
        for runner in &mut runners {
            runner.take_turn(turn);
        }
    }
    println!("{file}: {} problems", problems.len());
    println!("{:20}{:>12}{:>14}{:>16}{:>14}", "", "prepare ms", "µs a search", "speed / astar", "length / best");
    for Runner { name, prepare_seconds, search_seconds, ratios, .. } in &runners {
        let each = search_seconds * 1e6 / problems.len() as f64;
        let speed = runners[0].search_seconds / search_seconds;
        let length = ratios.iter().sum::<f64>() / ratios.len() as f64;
        println!("{name:20}{:12.1}{each:14.1}{speed:16.2}{length:14.4}", prepare_seconds * 1e3);
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let files: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if files.is_empty() {
        eprintln!("skipped: give Moving AI maps, each with its MAP.scen beside it");
    }
    for file in &files {
        compare(file)?;
    }
    Ok(())
}
