//! A tournament's file of rows: resumed, brought up to date, and joined from shards.

use super::{bidder, bidders, standing};
use crate::support::{Folder, binary, wait_for};

const PLAY: &str = "tournament in --scenario bid.lua --matches 6 --json";

#[test]
fn one_that_is_killed_and_typed_again_has_the_rows_of_an_unbroken_one() {
    let folder = bidders(&[1, 2, 3]);
    let line = "tournament in --scenario bid.lua --matches 100 --json --out";
    let whole = folder.run(&format!("{line} whole.csv")).json();
    let running = folder.start(&format!("{line} cut.csv --jobs 1"));
    wait_for("some rows", || (folder.read("cut.csv").lines().count() > 5).then_some(()));
    running.signal("KILL");
    running.finish();
    assert!(folder.read("cut.csv").lines().count() < 301);
    assert_eq!(folder.run(&format!("{line} cut.csv")).json(), whole);
    assert_eq!(folder.read("cut.csv"), folder.read("whole.csv"));
}

#[test]
fn a_file_that_is_cut_anywhere_or_saved_by_a_spreadsheet_is_mended() {
    let folder = bidders(&[1, 2]);
    folder.run(&format!("{PLAY} --out whole.csv")).ok();
    let whole = folder.read("whole.csv");
    let mut lines: Vec<_> = whole.lines().map(|line| line.replace(',', ";")).collect();
    lines[1..].reverse();
    let resaved = format!("\u{feff}{}\r\n", lines.join("\r\n"));
    for text in (0..whole.len()).step_by(97).map(|length| &whole[..length]).chain([&*resaved]) {
        std::fs::write(folder.path("rows.csv"), text).unwrap();
        folder.run(&format!("{PLAY} --out rows.csv")).ok();
        assert_eq!(folder.read("rows.csv"), whole, "{text}");
    }
}

#[test]
fn after_one_entry_changes_only_its_matches_are_played() {
    let folder = bidders(&[1, 2, 3, 4]);
    folder.run(&format!("{PLAY} --out rows.csv")).ok();
    let folder = folder.with("in/b1.lua", bidder(50));
    let finished = folder.run(&format!("{PLAY} --out rows.csv"));
    assert!(finished.err.contains("18 matches were in the file already, and 18 were played"), "{finished:#?}");
    let results = finished.json();
    assert_eq!(standing(&results, "b1.lua")["wins"], 18);
    assert_eq!(results, folder.run(&format!("{PLAY} --out new.csv")).json());
    assert_eq!(folder.read("rows.csv"), folder.read("new.csv"));
}

#[test]
fn joined_shards_give_the_same_rows_and_standings_with_no_match_played() {
    let folder = bidders(&[1, 2, 3]).with("in/broken.lua", "=oops");
    let line = format!("{PLAY} --scenario duel");
    let whole = folder.run(&format!("{line} --out whole.csv")).json();
    assert_eq!(whole["by_scenario"]["duel"]["played"], 36);
    let shard = |index| {
        folder.run(&format!("{line} --shard {index}/3 --out {index}.csv")).ok();
        folder.read(&format!("{index}.csv"))
    };
    let joined = [2, 0, 1].map(shard).concat();
    let folder = folder.with("joined.csv", joined);
    let finished = folder.run(&format!("{line} --out joined.csv"));
    assert!(finished.err.contains("72 matches were in the file already, and 0 were played"), "{finished:#?}");
    assert_eq!(finished.json(), whole);
    assert_eq!(folder.read("joined.csv"), folder.read("whole.csv"));
}

#[test]
fn rows_of_other_matches_are_kept_and_other_files_are_refused() {
    let stored = include_str!("../../fixtures/tournament-v1.csv");
    let play = |folder: &Folder| folder.run(&format!("{PLAY} --out rows.csv"));
    let folder = bidders(&[1, 2]).with("rows.csv", stored);
    play(&folder).ok();
    assert!(folder.read("rows.csv").ends_with(stored.split_once('\n').unwrap().1));
    for (text, words) in [
        ("name,mark\nada,9\n".into(), "line 1 is not their header"),
        ("my notes".into(), "it ends with something other"),
        (stored.replace("\n1,", "\n2,"), "line 2 has format 2"),
        (format!("{stored}1,total\n"), "is not such a row"),
    ] {
        let folder = bidders(&[1, 2]).with("rows.csv", &text);
        play(&folder).fails(2, &["rows.csv", words]);
        assert_eq!(folder.read("rows.csv"), text);
    }
}

#[test]
#[cfg(unix)]
fn the_job_arrays_scripts_join_the_rows_of_a_single_run_once_every_task_is_done() {
    let scripts = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/slurm");
    for line in [PLAY, "batch bid.lua --seeds 1..7"] {
        let folder = bidders(&[1, 2]);
        let join = || folder.spawn("sh", &[&format!("{scripts}/join.sh"), "shards", "3"]).finish();
        for task in [1, 2, 0] {
            join().fails(1, &["0-of-3.csv is not finished"]);
            let own = [format!("MUSS={}", binary().display()), format!("SLURM_ARRAY_TASK_ID={task}")];
            let script = format!("{scripts}/array.sbatch");
            let words =
                [&own[0], &own[1], "SLURM_ARRAY_TASK_COUNT=3", "SLURM_ARRAY_TASK_MAX=2", "sh", &script, "shards"];
            folder.spawn("env", &words.into_iter().chain(line.split(' ')).collect::<Vec<_>>()).finish().ok();
        }
        folder.run(&format!("{line} --out whole.csv")).ok();
        assert_eq!(join().ok().out, folder.read("whole.csv"));
    }
}
