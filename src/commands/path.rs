//! `muss path`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use muss::Error;
use muss_inspection::path_benchmark::{self, Ratios, Results};
use muss_protocol::{Finder, Navigation};
use serde_json::json;

use crate::terminal::{TerminalObserver, print, print_json};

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
        let mut options = path_benchmark::Options::new(self.map);
        options.problems = self.scen;
        options.navigation.finder = match self.algorithm {
            Algorithm::Astar => Finder::Astar,
            Algorithm::Hpa => Finder::Hpa,
            Algorithm::Navmesh => Finder::Navmesh,
        };
        options.navigation.four_neighbours = self.neighbours == "4";
        options.navigation.levels = self.levels;
        options.picture = self.picture;
        options.drawn_problem = self.problem;
        let results = path_benchmark::run(&options, &TerminalObserver::default())?;
        print_results(results, self.json)
    }
}

fn print_results(results: Results, json: bool) -> Result<(), Error> {
    let Results { lengths, exact, ratios, prepare_seconds, search_seconds, .. } = results;
    if json {
        return print_json(
            &json!({ "lengths": lengths, "search_seconds": search_seconds, "prepare_seconds": prepare_seconds }),
        );
    }
    let solved = lengths.iter().flatten().count();
    print(&format!("{} problems, {solved} solved, {exact} at the published length", lengths.len()))?;
    if let Some(Ratios { mean, worst, .. }) = ratios {
        print(&format!("length over published: {mean:.4} on average, {worst:.4} at worst"))?;
    }
    print(&format!("{prepare_seconds:.3} s to prepare, {search_seconds:.3} s to search"))
}
