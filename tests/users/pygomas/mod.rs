//! `muss import pygomas`, and the game that it makes.

mod importing;
mod package;
mod playing;

use serde_json::Value;

use crate::support::Folder;

const IMPORT: &str = "import pygomas game.json --map hall --out course";
/// The flag is at 56, 32. Each base is one cell, and a wall stands between the allies' and the flag.
const HALL: &str = "\
[pGomas]
pGomas_OBJECTIVE: 7 4
pGomas_SPAWN_ALLIED: 1 3 2 4
pGomas_SPAWN_AXIS: 8 1 9 2
pGomas_COST_MAP: 10 7 hall_cost.txt
[pGomas]
";
const HALL_CELLS: &str = "\
**********
*        *
*   *    *
*   *    *
*   *    *
*   *    *
**********
";

/// A folder with the map, and this game file.
fn course(game: impl AsRef<[u8]>) -> Folder {
    Folder::default().with("hall/hall.txt", HALL).with("hall/hall_cost.txt", HALL_CELLS).with("game.json", game)
}

struct Match {
    summary: Value,
    log: String,
}

impl Match {
    fn play(folder: &Folder, options: &str) -> Self {
        let finished = folder.run(&format!("run --headless --in-process --json {options}"));
        Self { log: finished.err.clone(), summary: finished.json() }
    }

    fn agents(&self) -> &[Value] {
        self.summary["agents"].as_array().unwrap()
    }

    fn faults(&self) -> Vec<&str> {
        self.agents().iter().filter_map(|agent| agent["fault"].as_str()).collect()
    }

    fn total(&self, metric: &str) -> f64 {
        self.agents().iter().filter_map(|agent| agent["metrics"][metric].as_f64()).sum()
    }

    /// The lines that an agent has printed, in a match with no fault.
    #[track_caller]
    fn printed(&self, name: &str) -> Vec<&str> {
        assert_eq!(self.faults(), [""; 0]);
        self.log.lines().filter_map(|line| Some(line.split_once(&format!("{name}: "))?.1)).collect()
    }
}
