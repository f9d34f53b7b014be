//! A teacher's folder of submissions.

use crate::support::Folder;

const BRAIN: &str = "(defrule r => (assert (goal hold)))";

/// Plays a tournament on a folder of these files. Returns its entrants and its warnings.
fn tournament_of(files: &[&str]) -> (Vec<String>, String) {
    let scenario = "return { time_limit = 0.1, society = { { name = 'a' }, { name = 'b' } },
        agents = { { name = 'a', association = 'a' }, { name = 'b', association = 'b' } } }";
    let mut folder = Folder::default().with("s.lua", scenario);
    for file in files {
        folder = folder.with(&format!("in/{file}"), BRAIN);
    }
    let finished = folder.run("tournament in --scenario s.lua --matches 1 --json");
    let warnings = finished.err.replace('\\', "/");
    let standings = finished.json()["standings"].as_array().unwrap().clone();
    (standings.iter().map(|standing| standing["brain"].as_str().unwrap().replace('\\', "/")).collect(), warnings)
}

#[test]
fn each_student_may_have_a_folder() {
    let (entrants, warnings) =
        tournament_of(&["Ana María/B.CLP", "bo/team/b.clp", "bo/team/editor/x.lua", "__MACOSX/b.clp", "cy/essay.pdf"]);
    assert_eq!(entrants, ["in/Ana María/B.CLP", "in/bo/team/b.clp"]);
    assert!(warnings.starts_with("warning: in/cy/essay.pdf is left out: "), "{warnings}");
    assert!(warnings.ends_with("\nwarning: in/cy has no brain in it\n") && warnings.lines().count() == 2, "{warnings}");
}

#[test]
fn each_file_that_is_left_out_gets_a_warning() {
    let left_out =
        [".x.lua", "README.md", "bob.txt", "c.clp.txt", "carol.clips", "d.7z", "dave.luau", "e.py", "erin.rar"];
    let (entrants, warnings) =
        tournament_of(&[&["a.clp", "b.clp", "f/b.clp", ".DS_Store", "._a.clp"], &left_out[..]].concat());
    assert_eq!(entrants, ["in/a.clp", "in/b.clp"]);
    let named: Vec<_> = warnings.lines().map(|line| line.split(' ').nth(1).unwrap().replace("in/", "")).collect();
    assert_eq!(named, [&left_out[..], &["f"]].concat());
    assert!(warnings.contains("erin.rar is left out: unpack it first"), "{warnings}");
}

#[test]
fn an_entry_cannot_run_another_students_file() {
    let folder = Folder::default()
        .with("in/ada.lua", "return function() return 'flee' end")
        .with("in/notes/secret.lua", "print('SECRET') return function() end")
        .with("in/bob.lua", "return require('notes.secret')")
        .with("in/cy.lua", "-- society, agents\nreturn require('notes.secret')");
    let finished = folder.run("tournament in veteran --scenario duel --matches 1").ok();
    assert!(!finished.err.contains("SECRET"), "{finished:#?}");
    assert!(finished.out.contains("bob.lua:1: a brain is one file"), "{finished:#?}");
    assert!(finished.err.contains("cy.lua is left out"), "{finished:#?}");
}

#[test]
fn what_entries_print_is_bounded() {
    let folder = Folder::default()
        .with("a.clp", "(defrule r (self (x ?x)) => (printout t \"at \" ?x crlf) (assert (goal seek-enemy)))")
        .with("b.lua", "return function() print(('x'):rep(5000)) return 'seek-enemy' end");
    let log = folder.run("tournament a.clp b.lua --scenario duel --matches 2").ok().err;
    assert!(log.lines().count() < 60 && log.len() < 20_000, "{log}");
    assert!(log.contains(": at ") && log.contains("b.lua: xxx") && log.contains("-v shows it"), "{log}");
}

#[test]
fn a_bad_seed_is_named_and_left_out_even_if_it_is_the_first() {
    let scenario = "local crates = { { at = { 0, math.random() < 0.3 and -12 or 0 } } }
        return { time_limit = 1, level = { size = { 40, 40 }, crates = crates }, society = { { name = 'a' }, { name = 'b' } },
          agents = { { name = 'a', association = 'a', at = { 0, -12 } }, { name = 'b', association = 'b', at = { 0, 12 } } } }";
    let folder = Folder::default().with("s.lua", scenario);
    let is_bad = |seed: &u64| muss::Lineup::new(folder.path("s.lua").to_str().unwrap()).unwrap().plan(*seed).is_err();
    let first = (1..).find(is_bad).unwrap();
    let bad: Vec<_> = (first..first + 10).filter(is_bad).collect();
    let finished = folder.run(&format!("tournament veteran idle --scenario s.lua --matches 20 --seed {first} --json"));
    assert_eq!(finished.err.matches(" is left out: ").count(), bad.len(), "{finished:#?}");
    assert!(finished.err.contains(&format!("seed {first} is left out: s.lua")), "{finished:#?}");
    let results = finished.json();
    assert_eq!(results["left_out_seeds"], serde_json::json!(bad));
    assert_eq!(results["played"], 20 - 2 * bad.len());
}

#[test]
fn an_interrupted_tournament_prints_the_standings_so_far_with_the_pairs_level() {
    let folder =
        Folder::default().with("late.lua", "return function(know) if know.time > 1 then error('late') end end");
    let running = folder.start("tournament veteran classic late.lua --scenario duel --matches 1000000 --json");
    running.await_error("late.lua forfeits");
    let finished = running.interrupt();
    finished.fails(1, &["interrupted; these are the standings after"]);
    let results: serde_json::Value = serde_json::from_str(&finished.out).unwrap();
    assert_eq!(results["interrupted"], true);
    let matches = |brain: &serde_json::Value| ["wins", "losses", "draws"].map(|key| brain[key].as_u64().unwrap());
    let counts: Vec<u64> =
        results["standings"].as_array().unwrap().iter().map(|brain| matches(brain).iter().sum()).collect();
    assert_eq!(counts.iter().sum::<u64>(), 2 * results["played"].as_u64().unwrap());
    assert!(counts.iter().all(|&count| count > 0 && count.abs_diff(counts[0]) <= 1), "{counts:?}");
}
