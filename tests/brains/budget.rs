//! Brains that take much memory or work: what stops them follows from the seed, and they hold up no tournament.

use serde_json::Value;

use crate::support::Folder;

const ALWAYS_SLOW: &str = include_str!("greedy/always-slow.lua");
const KEEPS_MEMORY: &str = include_str!("greedy/keeps-memory.lua");
const ONE_LONG_CALL: &str = include_str!("greedy/one-long-call.lua");
const SLOW_CALLS: &str = include_str!("greedy/slow-calls.lua");
const SLOW_START: &str = include_str!("greedy/slow-start.lua");
const WEAK_CACHE: &str = include_str!("greedy/weak-cache.lua");

fn standing<'a>(results: &'a Value, brain: &str) -> &'a Value {
    results["standings"].as_array().unwrap().iter().find(|standing| standing["brain"] == brain).unwrap()
}

#[test]
fn a_batch_has_the_same_bytes_with_one_job_and_with_many() {
    for (source, options, faults) in [
        (KEEPS_MEMORY, "--seeds 1..6 --ticks 700", "0"),
        (WEAK_CACHE, "--seeds 1..6 --ticks 700", "0"),
        (SLOW_START, "--seeds 1..4 --ticks 30", "0"),
        (ONE_LONG_CALL, "--seeds 1..4 --ticks 30", "1"),
    ] {
        let folder = Folder::default().with("b.lua", source);
        let rows = |jobs| folder.run(&format!("batch duel --brain blue=b.lua {options} --jobs {jobs}")).ok().out;
        let alone = rows(1);
        assert_eq!(alone, rows(24), "{source}");
        let mut table = csv::Reader::from_reader(alone.as_bytes());
        let column = table.headers().unwrap().iter().position(|name| name.ends_with("faults")).unwrap();
        assert!(table.records().all(|row| row.unwrap()[column] == *faults), "{alone}");
    }
}

#[test]
fn a_greedy_brain_of_any_kind_forfeits_by_name_and_its_opponent_wins() {
    let slow_file = "local t = {} while true do table.move(t, 1, 1e7, 2) end";
    let many_steps = "return function() for i = 1, 99000 do end end";
    let rules = "(defrule r (self (x ?x)) => (random) (loop-for-count 50000 (+ 1 1)) (assert (goal seek-enemy)))";
    for (file, source) in [
        ("a.lua", ONE_LONG_CALL),
        ("a.lua", SLOW_CALLS),
        ("a.lua", ALWAYS_SLOW),
        ("a.lua", slow_file),
        ("a.lua", many_steps),
        ("a.clp", rules),
    ] {
        let folder = Folder::default().with(file, source);
        let finished = folder.run(&format!("tournament idle {file} --matches 1 --json"));
        assert!(finished.err.contains(&format!("{file} forfeits with seed 1: it did more work")), "{finished:#?}");
        let results = finished.json();
        assert_eq!(standing(&results, "idle")["wins"], 1);
        assert!(standing(&results, file)["error"].as_str().unwrap().contains("--budget"));
    }
}

#[test]
fn a_brain_that_keeps_spending_its_budget_is_out_whatever_the_number_of_jobs() {
    // This plays well, but only as blue does it go over the budget. Its twin does so on both sides.
    let brain = |condition| {
        format!(
            "return function(know) print(know.self.name) if {condition} then table.move({{}}, 1, 1e9, 2) end
             return know.danger and 'attack-far' or 'seek-enemy' end"
        )
    };
    let folder =
        Folder::default().with("half.lua", brain("know.self.association == 'blue'")).with("all.lua", brain("true"));
    let line = "tournament idle half.lua all.lua --scenario duel --matches 12 --json";
    let results = folder.run(&format!("{line} --jobs 1")).json();
    assert_eq!(results, folder.run(&format!("{line} --jobs 8")).json());
    assert_eq!(standing(&results, "all.lua")["forfeits"], 24);
    assert!(standing(&results, "half.lua")["wins"].as_u64() > Some(12), "{results}");

    let log = folder.run("tournament idle all.lua --scenario duel --matches 100 --jobs 1 -v").ok().err;
    let decisions = log.lines().filter(|line| line.starts_with("all.lua: ")).count();
    assert!((3..30).contains(&decisions), "it played {decisions} matches");
}

#[test]
fn a_larger_budget_lets_a_slow_brain_play() {
    // Each search is charged for its worst case, and ends at once.
    let source = "local text, done = ('x'):rep(4e5), false
        return function() if not done then done = true text:find(('x'):rep(2e4), 1, true) end end";
    let folder = Folder::default().with("b.lua", source);
    let forfeits = |options| {
        let results = folder.run(&format!("tournament veteran b.lua --scenario duel --matches 2 --json {options}"));
        standing(&results.json(), "b.lua")["forfeits"].clone()
    };
    assert_eq!(forfeits(""), 2);
    assert_eq!(forfeits("--budget 3"), 0);
    assert_eq!(folder.run("run duel --brain blue=b.lua --ticks 9 --json").json()["agents"][0]["fault"], Value::Null);
}

#[test]
fn brains_that_are_merely_large_or_slow_to_start_keep_within_the_budget() {
    let folder = Folder::default().with("memory.lua", KEEPS_MEMORY).with("start.lua", SLOW_START);
    for brains in ["memory.lua start.lua --scenario duel", "goap tree"] {
        let results = folder.run(&format!("tournament {brains} --matches 1 --json")).json();
        assert!(results["standings"].as_array().unwrap().iter().all(|brain| brain["forfeits"] == 0), "{results}");
    }
}

#[test]
fn a_match_that_the_clock_touched_says_so() {
    let compare = "_ = text < other ".repeat(50);
    let source = format!(
        "local text = ('x'):rep(2e6) local other = text .. 'x' return function() while true do {compare} end end"
    );
    let folder = Folder::default().with("b.lua", source);
    let summary = folder.run("run duel --brain blue=b.lua --ticks 3 --deadline 100 --json").json();
    assert_eq!(summary["stopped_by_clock"], true, "{summary}");
    assert!(summary["agents"][0]["fault"].as_str().unwrap().contains("stopped by the clock"));
    assert_eq!(folder.run("run duel --ticks 3 --json").json().get("stopped_by_clock"), None);
}
