//! Tournaments, batches and evolution through the `muss` library.

#[path = "../../examples/tournament.rs"]
mod example;

use std::{
    num::NonZeroUsize,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use muss::{Failure, Notice, Observer, Progress, Silent, batch, evolution, tournament};
use serde_json::{Value, json};

use crate::support::Folder;

/// Keeps what it is told, and stops the work once so many steps are done.
#[derive(Default)]
struct Log {
    notices: Mutex<Vec<String>>,
    done: AtomicU64,
    stop_after: Option<u64>,
}

impl Observer for Log {
    fn progress(&self, progress: Progress) {
        self.done.store(progress.done, Ordering::Relaxed);
    }

    fn notice(&self, notice: Notice) {
        self.notices.lock().unwrap().push(notice.text);
    }

    fn should_stop(&self) -> bool {
        self.stop_after.is_some_and(|steps| self.done.load(Ordering::Relaxed) >= steps)
    }
}

/// The test starts itself again as a child, in a folder of entries, to see all that the process writes.
#[test]
fn a_tournament_has_the_standings_of_the_command_and_prints_nothing() {
    const IS_CHILD: &str = "MUSS_TEST_CHILD";
    const MARK: &str = "<tournament>";
    if std::env::var_os(IS_CHILD).is_some() {
        let mut options = tournament::Options::new(["veteran", "classic+mute", "class"]);
        options.scenario = "duel".into();
        options.matches = 4;
        options.params.push(("unread".into(), "1".into()));
        let log = Log::default();
        print!("{MARK}");
        let results = tournament::run(&options, &log).unwrap();
        print!("{MARK}");
        let seen = json!({
            "standings": results.standings,
            "head_to_head": results.head_to_head,
            "notices": *log.notices.lock().unwrap(),
            "done": log.done.load(Ordering::Relaxed),
        });
        std::fs::write("seen.json", seen.to_string()).unwrap();
        return;
    }

    let folder = Folder::default().with("class/broken.clp", "(defrule").with("class/late.rar", "");
    let this_test = "library::a_tournament_has_the_standings_of_the_command_and_prints_nothing";
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    child.args(["--exact", this_test, "--nocapture"]).env(IS_CHILD, "1").current_dir(folder.path(""));
    let output = child.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains(&MARK.repeat(2)), "{output:?}");
    assert!(output.stderr.is_empty(), "{output:?}");

    let seen: Value = serde_json::from_str(&folder.read("seen.json")).unwrap();
    let command = folder.run("tournament veteran classic+mute class --scenario duel --matches 4 --set unread=1 --json");
    let warnings: Vec<_> = command.err.lines().filter_map(|line| line.strip_prefix("warning: ")).collect();
    assert!(command.err.contains("late.rar is left out"), "{command:?}");
    assert_eq!(seen["notices"], json!(warnings));
    assert_eq!(seen["done"], 12);
    let printed = command.json();
    assert_eq!(seen["standings"], printed["standings"]);
    assert_eq!(seen["head_to_head"], printed["head_to_head"]);
}

#[test]
fn the_tournament_example_runs() {
    example::main().unwrap();
}

#[test]
fn a_stopped_batch_resumes_to_the_rows_of_a_whole_one() {
    let folder = Folder::default();
    let mut options = batch::Options::new("duel");
    options.seeds = 1..=20;
    options.lineup.ticks = Some(30);
    options.jobs = NonZeroUsize::new(1);
    let mut rows = String::new();
    let keep_line = |line: &str| {
        rows += &format!("{line}\n");
        Ok(())
    };
    let whole = batch::run(&options, &Silent, keep_line).unwrap();

    options.out = Some(folder.path("rows.csv"));
    let no_lines = |line: &str| panic!("{line} belongs in the file");
    let error = batch::run(&options, &Log { stop_after: Some(1), ..Log::default() }, no_lines).unwrap_err();
    assert_eq!(error.message, "the work was stopped");
    let part = folder.read("rows.csv");
    assert!(part.lines().count() > 1 && part.len() < rows.len(), "{part}");
    assert_eq!(batch::run(&options, &Silent, no_lines).unwrap(), whole);
    assert_eq!(folder.read("rows.csv"), rows);
}

#[test]
fn stopped_evolution_leaves_a_checkpoint_and_no_champion() {
    let folder = Folder::default();
    let mut options = evolution::Options::new(folder.path("best.gp"));
    options.fitness = Some(evolution::Fitness::ThesisB);
    options.population = Some(4);
    let error = evolution::run(&options, &Log { stop_after: Some(2), ..Log::default() }).unwrap_err();
    assert_eq!(error.message, "the work was stopped");
    let checkpoint: Value = serde_json::from_str(&folder.read("best.checkpoint")).unwrap();
    assert_eq!(checkpoint["history"].as_array().unwrap().len(), 2);
    assert!(!folder.path("best.gp").exists());
}

#[test]
fn options_that_no_command_line_can_give_are_refused() {
    let mut no_matches = tournament::Options::new(["veteran", "classic"]);
    no_matches.matches = 0;
    let mut no_values = batch::Options::new("duel");
    no_values.sweeps.push(batch::Sweep::new("loss", Vec::<String>::new()));
    let folder = Folder::default();
    let mut no_programs = evolution::Options::new(folder.path("best.gp"));
    no_programs.population = Some(0);
    for error in [
        tournament::run(&no_matches, &Silent).unwrap_err(),
        batch::run(&no_values, &Silent, |_| Ok(())).unwrap_err(),
        evolution::run(&no_programs, &Silent).unwrap_err(),
    ] {
        assert_eq!(error.failure, Failure::BadInput, "{error}");
    }
}
