//! The three finders against published lengths, and against each other on random maps.

use std::{fs, path::Path};

use muss_agent::Solver;
use muss_protocol::{Finder, IVec2, Navigation, Random, Vec2, moving_ai::Map};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{
    maps::{any_cell, can_move, random_text, shortest},
    support::Folder,
};

fn solver(map: &Map, finder: Finder, levels: u32, four_neighbours: bool) -> Solver {
    Solver::new(map, &Navigation { finder, levels, four_neighbours, ..Navigation::default() })
}

/// A path may touch a blocked cell's edge, but not slip between two that meet at a corner.
fn assert_crosses_no_wall(map: &Map, path: &[Vec2]) {
    for leg in path.windows(2) {
        let steps = (leg[0].distance(leg[1]) * 16.0).ceil().max(1.0);
        for point in (0..=steps as usize).map(|step| leg[0].lerp(leg[1], step as f32 / steps)) {
            let is_open = |x: f32, y: f32| map.is_open((point + Vec2::new(x, y) * 1e-3).floor().as_ivec2());
            let around = [is_open(-1.0, -1.0), is_open(1.0, -1.0), is_open(1.0, 1.0), is_open(-1.0, 1.0)];
            let is_between_corners = around[0] == around[2] && around[1] == around[3] && around[0] != around[1];
            assert!(around.contains(&true) && !is_between_corners, "{point} on {path:?}");
        }
    }
}

fn assert_follows_grid_moves(map: &Map, path: &[Vec2], has_diagonals: bool) {
    for leg in path.windows(2) {
        let step = (leg[1] - leg[0]).as_ivec2();
        assert!(can_move(map, leg[0].as_ivec2(), step) && (has_diagonals || step.x * step.y == 0), "{path:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_finders_agree_on_what_is_reachable_and_cross_no_wall(
        size in (1..150, 1..150).prop_map(IVec2::from),
        blocked in 0.0..0.45f32,
        levels in 1..=3u32,
        four in prop::bool::weighted(0.2),
        seed: u64,
    ) {
        let mut random = Random::new(seed);
        let map = Map::parse(&random_text(size, blocked, &mut random)).unwrap();
        let mut solvers = Finder::NAMES.map(|(_, finder)| (finder, solver(&map, finder, levels, four)));
        for _ in 0..8 {
            let start = any_cell(size, &mut random);
            let goal = any_cell(size, &mut random);
            let best = shortest(&map, start, goal, !four);
            for (finder, solver) in &mut solvers {
                let length = solver.solve(start, goal);
                prop_assert_eq!(length.is_some(), best.is_some(), "{:?} from {} to {}", finder, start, goal);
                let Some((length, best)) = length.zip(best) else { continue };
                let path = solver.path();
                prop_assert_eq!([path[0], path[path.len() - 1]], [start, goal].map(|end| end.as_vec2() + 0.5));
                assert_crosses_no_wall(&map, path);
                if *finder != Finder::Navmesh {
                    assert_follows_grid_moves(&map, path, !four);
                }
                prop_assert!(*finder != Finder::Astar || (length - best).abs() < 1e-6, "{} for {}", length, best);
            }
        }
    }
}

#[test]
fn on_random_maps_hpa_is_within_a_hundredth_of_the_best_and_the_mesh_no_longer() {
    let mut random = Random::new(1);
    let size = IVec2::splat(200);
    for blocked in [0.0, 0.1, 0.3] {
        let map = Map::parse(&random_text(size, blocked, &mut random)).unwrap();
        let mut solvers = Finder::NAMES.map(|(_, finder)| solver(&map, finder, 1, false));
        let mut totals = [0.0; 3];
        for (start, goal) in (0..100).map(|_| (any_cell(size, &mut random), any_cell(size, &mut random))) {
            for (total, solver) in totals.iter_mut().zip(&mut solvers) {
                *total += solver.solve(start, goal).unwrap_or(0.0);
            }
        }
        let [astar, hpa, mesh] = totals;
        assert!(astar > 1000.0 && hpa <= 1.01 * astar && mesh <= astar, "{blocked}: {totals:?}");
    }
}

#[test]
fn an_unreachable_goal_takes_no_search() {
    let map = Map::parse(&crate::maps::text_of(IVec2::splat(100), |cell| cell.x != 50)).unwrap();
    for (_, finder) in Finder::NAMES {
        let mut solver = solver(&map, finder, 1, false);
        assert!(solver.explain(IVec2::ZERO, IVec2::splat(99)).visited.is_empty() && solver.path().is_empty());
    }
}

#[test]
fn the_benchmarks_lengths_are_met() {
    let Some(folder) = std::env::var_os("MUSS_MOVING_AI") else {
        return eprintln!("skipped: set MUSS_MOVING_AI to a folder of Moving AI maps, each with its MAP.scen");
    };
    let files = fs::read_dir(Path::new(&folder).canonicalize().unwrap()).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|file| file.extension() == Some("map".as_ref())).collect();
    assert!(!files.is_empty());
    for file in files {
        let map = Map::parse(&fs::read_to_string(&file).unwrap()).unwrap();
        let problems = map.problems(&fs::read_to_string(file.with_added_extension("scen")).unwrap()).unwrap();
        for (algorithm, max_ratio) in [("astar", 1.0001), ("hpa", 1.01), ("navmesh", 1.0)] {
            let answer =
                Folder::default().run(&format!("path {} --algorithm {algorithm} --json", file.display())).json();
            let lengths = answer["lengths"].as_array().unwrap().iter().map(|length| length.as_f64().unwrap());
            let pairs: Vec<_> = lengths.zip(problems.iter().map(|problem| problem.length)).collect();
            let mean = pairs.iter().map(|(length, best)| length / best).sum::<f64>() / pairs.len() as f64;
            assert!(pairs.len() == problems.len() && mean <= max_ratio, "{file:?} by {algorithm}: {mean}");
            assert!(
                algorithm != "astar" || pairs.iter().all(|(length, best)| (length - best).abs() < 0.01),
                "{file:?}"
            );
        }
    }
}
