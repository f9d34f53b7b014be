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
    assert_eq!(warnings, "warning: in/cy has no brain in it\n");
}

#[test]
fn each_file_that_is_left_out_gets_a_warning() {
    let (entrants, warnings) = tournament_of(&["a.clp", "b.clp", "c.clp.txt", "d.zip", "e.py", "f/b.clp", "README.md"]);
    assert_eq!(entrants, ["in/a.clp", "in/b.clp"]);
    let named: Vec<_> = warnings.lines().map(|line| line.split(' ').nth(1).unwrap()).collect();
    assert_eq!(named, ["in/c.clp.txt", "in/d.zip", "in/e.py", "in/f"]);
}
