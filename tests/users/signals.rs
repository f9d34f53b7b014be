//! Ctrl-C, SIGTERM and SIGHUP, and the progress that long work shows until they come.
#![cfg(unix)]

use std::os::unix::process::ExitStatusExt;

use crate::{
    folders::{inputs, names_in},
    support::{Folder, binary, wait_for},
};

const SIGNALS: [(&str, i32); 3] = [("INT", 2), ("TERM", 15), ("HUP", 1)];
const SLOW_MATCH: &str = "run duel --speed 1 --brain blue=idle --brain red=idle --listen 127.0.0.1:0 --json";

/// Children inherit that, so tests that are run under `nohup` cannot try SIGHUP.
fn is_hangup_ignored() -> bool {
    Folder::default().spawn("sh", &["-c", "kill -HUP $$"]).finish().status.success()
}

fn signals() -> impl Iterator<Item = (&'static str, i32)> {
    SIGNALS.into_iter().filter(|&(name, _)| name != "HUP" || !is_hangup_ignored())
}

#[test]
fn each_signal_ends_a_match_with_its_scoreboard_and_a_whole_recording() {
    for (signal, _) in signals() {
        let folder = Folder::default();
        let run = folder.start(&format!("{SLOW_MATCH} --record m.mcap"));
        run.await_error("playing duel");
        run.signal(signal);
        if signal == "HUP" {
            // A terminal that closes sends it twice. By now the run may have ended, but it has not been waited for.
            run.signal(signal);
        }
        let summary = run.finish().json();
        let replay = folder.run("replay m.mcap --verify --json");
        assert!(summary["ended"] == "interrupted" && !replay.err.contains("cut short"), "{signal}: {replay:?}");
        assert_eq!(replay.json(), summary);
    }
}

#[test]
fn under_nohup_a_match_goes_on() {
    let folder = Folder::default();
    let line = format!("trap '' HUP; exec '{}' {SLOW_MATCH} --ticks 30", binary().display());
    let run = folder.spawn("sh", &["-c", &line]);
    run.await_error("playing duel");
    run.signal("HUP");
    assert_eq!(run.finish().json()["ended"], "ticks");
}

#[test]
fn a_signal_ends_other_work_at_once_and_leaves_no_draft() {
    for (signal, number) in signals() {
        let folder = Folder::default();
        let evolve = folder.start("evolve --population 1000 --jobs 1");
        wait_for("a checkpoint", || folder.path("champion.checkpoint").exists().then_some(()));
        evolve.signal(signal);
        assert_eq!(evolve.finish().status.signal(), Some(number));
        assert_eq!(names_in(&folder), ["champion.checkpoint"]);
    }
}

/// Opening a pipe that nobody reads never ends, so it stands for any step that cannot be stopped.
fn make_pipe(folder: &Folder) {
    folder.spawn("mkfifo", &["pipe"]).finish().ok();
}

#[test]
fn a_second_signal_ends_a_command_that_is_stuck() {
    let folder = Folder::default();
    make_pipe(&folder);
    let runs = [SIGNALS[0], SIGNALS[1]].map(|second| {
        // The keys are made after the command has begun to listen for signals, and before the address is written.
        let run = folder.start(&format!("run duel --listen 127.0.0.1:0 --address-file pipe --keys {}", second.0));
        run.await_error("made new keys");
        run.signal("INT");
        (run, second)
    });
    for (run, (signal, number)) in runs {
        run.await_error("a second Ctrl-C ends it at once");
        run.signal(signal);
        assert_eq!(run.finish().status.signal(), Some(number));
    }
}

#[test]
fn work_that_lasts_says_so_in_a_log() {
    let folder = inputs();
    make_pipe(&folder);
    let stuck = folder.start("report in.mcap --out pipe");
    let batch = folder.start("batch duel --seeds 1..1000000 --jobs 1 --out r.csv");
    stuck.await_error("making the report, for ");
    batch.await_error("of 1000000 matches");
}
