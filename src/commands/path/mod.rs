//! `muss path`

mod picture;

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use clap::{Args, ValueEnum};
use muss::Error;
use muss_agent::Solver;
use muss_files::read_script;
use muss_protocol::{
    Finder, Navigation,
    moving_ai::{self, Map, Problem},
};
use serde_json::json;

use crate::terminal::{Progress, print, print_json, write_file};

/// Problems with no path beyond this many get one warning between them.
const MAX_WARNINGS: usize = 10;
/// Published lengths are rounded to six digits.
const TOLERANCE: f64 = 0.01;

/// Solve the problems of a Moving AI benchmark map
#[derive(Args)]
#[command(after_help = "Example:\n  muss path den312d.map --scen den312d.map.scen --algorithm hpa --picture path.png")]
pub(crate) struct FindPaths {
    /// A Moving AI .map file
    map: PathBuf,

    /// The problem file [default: MAP.scen]
    #[arg(long, value_name = "FILE")]
    scen: Option<PathBuf>,

    /// The path finder
    #[arg(long, value_enum, default_value_t = Algorithm::Astar)]
    algorithm: Algorithm,

    /// The moves from a cell, for astar and hpa
    #[arg(long, value_parser = ["4", "8"], default_value = "8")]
    neighbours: String,

    /// Levels of clusters, for hpa
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(Navigation::MAX_LEVELS)))]
    levels: u32,

    /// Draw the map, one path, and what was searched for it
    #[arg(long, value_name = "FILE.png")]
    picture: Option<PathBuf>,

    /// The problem to draw, counting from 1 [default: the longest]
    #[arg(long, value_name = "N", requires = "picture")]
    problem: Option<usize>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Algorithm {
    /// The shortest path along grid moves
    Astar,
    /// Nearly the shortest along grid moves, by way of clusters
    Hpa,
    /// At any angle, across a mesh of the open cells
    Navmesh,
}

impl FindPaths {
    pub(super) fn run(self) -> Result<(), Error> {
        let map = read(&self.map, Map::parse)?;
        let scen = self.scen()?;
        let problems = read(&scen, |text| map.problems(text))?;
        if let Some(number) = self.problem.filter(|number| !(1..=problems.len()).contains(number)) {
            return Err(Error::bad_input(format!("--problem {number}: the file has {} problems", problems.len())));
        }
        let began = Instant::now();
        let mut solver = Solver::new(&map, &self.navigation());
        let prepare_seconds = began.elapsed().as_secs_f64();
        let lengths = solve(&mut solver, &problems);
        let search_seconds = began.elapsed().as_secs_f64() - prepare_seconds;
        warn_of_failures(&map, &scen, &problems, &lengths);
        if let Some(file) = &self.picture {
            let longest = (0..problems.len()).max_by_key(|&index| lengths[index].map(f64::to_bits));
            let problem = self.problem.map(|number| number - 1).or(longest).map(|index| &problems[index]);
            write_file(file, &picture::draw(&map, &mut solver, problem)?)?;
        }
        if self.json {
            return print_json(
                &json!({ "lengths": lengths, "search_seconds": search_seconds, "prepare_seconds": prepare_seconds }),
            );
        }
        print_comparison(&problems, &lengths)?;
        print(&format!("{prepare_seconds:.3} s to prepare, {search_seconds:.3} s to search"))
    }

    fn scen(&self) -> Result<PathBuf, Error> {
        let beside = [self.map.with_added_extension("scen"), self.map.with_extension("scen")];
        self.scen.clone().or_else(|| beside.iter().find(|file| file.exists()).cloned()).ok_or_else(|| {
            Error::bad_input(format!("there is no {}", beside[0].display())).help("name the problem file with --scen")
        })
    }

    fn navigation(&self) -> Navigation {
        let finder = match self.algorithm {
            Algorithm::Astar => Finder::Astar,
            Algorithm::Hpa => Finder::Hpa,
            Algorithm::Navmesh => Finder::Navmesh,
        };
        Navigation { finder, four_neighbours: self.neighbours == "4", levels: self.levels, areas: Vec::new() }
    }
}

fn read<T>(file: &Path, parse: impl Fn(&str) -> Result<T, moving_ai::Error>) -> Result<T, Error> {
    let text = read_script(file).map_err(|error| Error::bad_input(format!("{}: {error}", file.display())))?;
    parse(&text).map_err(|error| Error::bad_input(format!("{}:{error}", file.display())).help(error.help))
}

fn solve(solver: &mut Solver, problems: &[Problem]) -> Vec<Option<f64>> {
    let mut progress = Progress::new(problems.len() as u64);
    let solve = |(problem, done): (&Problem, u64)| {
        progress.advance(done, || format!("{done} of {} problems", problems.len()));
        // Eight decimals are what the published lengths have at most.
        solver.solve(problem.start, problem.goal).map(|length| (length * 1e8).round() / 1e8 + 0.0)
    };
    problems.iter().zip(0..).map(solve).collect()
}

fn warn_of_failures(map: &Map, scen: &Path, problems: &[Problem], lengths: &[Option<f64>]) {
    let mut failed = problems.iter().zip(lengths).filter(|(_, length)| length.is_none());
    for (&Problem { line, start, goal, .. }, _) in failed.by_ref().take(MAX_WARNINGS) {
        let reason = match (map.is_open(start), map.is_open(goal)) {
            (false, _) => format!("the start ({}, {}) is blocked", start.x, start.y),
            (_, false) => format!("the goal ({}, {}) is blocked", goal.x, goal.y),
            _ => format!("there is no way from ({}, {}) to ({}, {})", start.x, start.y, goal.x, goal.y),
        };
        tracing::warn!("{}:{line}: {reason}", scen.display());
    }
    if let more @ 1.. = failed.count() {
        tracing::warn!("{}: {more} more problems have no path", scen.display());
    }
}

fn print_comparison(problems: &[Problem], lengths: &[Option<f64>]) -> Result<(), Error> {
    let solved = || problems.iter().zip(lengths).filter_map(|(problem, &length)| Some((length?, problem.length)));
    let exact = solved().filter(|(length, published)| (length - published).abs() <= TOLERANCE).count();
    print(&format!("{} problems, {} solved, {exact} at the published length", problems.len(), solved().count()))?;
    let ratios: Vec<_> = solved().filter(|pair| pair.1 > 0.0).map(|(length, published)| length / published).collect();
    let Some(worst) = ratios.iter().copied().reduce(f64::max) else { return Ok(()) };
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    print(&format!("length over published: {mean:.4} on average, {worst:.4} at worst"))
}
