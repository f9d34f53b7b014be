//! The matrix file: what it may say, and how rows are chosen.

use muss_protocol::AgentId;

use crate::{scene::Scene, support::Folder};

const FIXTURE: &str = include_str!("../fixtures/matrix-v1.lua");

/// Returns the interactions that a tank with this weapon chooses, with an enemy `range` metres away.
fn chosen(weapon: &str, range: f32) -> Vec<String> {
    let mut play = Scene::new(1, "")
        .file("matrix.lua", FIXTURE)
        .tank([0.0; 2], &format!("brain = 'matrix.lua', weapon = '{weapon}'"))
        .tank([range, 0.0], "association = 'red', brain = 'idle'")
        .start();
    play.wait(0.1);
    play.arena.crew().details([AgentId(0)]).remove(0).rules
}

#[test]
fn equal_priorities_run_together_and_a_higher_one_runs_alone() {
    assert_eq!(chosen("cannon", 100.0), ["go", "aim player", "attack player"]);
    assert_eq!(chosen("cannon", 12.0), ["ambush player"]);
}

#[test]
fn a_kind_inherits_from_its_family_whose_rows_replace_the_roots() {
    assert_eq!(chosen("cannon", 300.0), ["go"]);
    assert_eq!(chosen("long-gun", 300.0), ["go", "aim player", "attack player"]);
}

#[test]
fn a_faulty_matrix_is_refused_with_its_file_and_field() {
    let faults = [
        ("source = \"tank\"", "source = \"tnak\"", ["matrix[1].source", "there is no kind \"tnak\"", "\"tank\""]),
        ("\"obstacle\"", "\"obstacel\"", ["matrix[2].target", "there is no kind", "\"obstacle\""]),
        ("\"ambush\"", "\"ambsuh\"", ["matrix[6].interaction", "there is no interaction", "\"ambush\""]),
        ("\"touch\"", "\"wait\"", ["matrix[3].target", "wait", "\"tank\""]),
        ("{ \"long-gun\" }", "{ \"artillery\" }", ["families.artillery[1]", "artillery", "its own ancestor"]),
        ("version = 1", "version = 2", ["version", "2", "newer muss"]),
    ];
    for (right, wrong, [field, what, advice]) in faults {
        let folder = Folder::default().with("mine.lua", FIXTURE.replacen(right, wrong, 1));
        folder.run("check mine.lua").fails(2, &["mine.lua", field, what, advice]);
    }
}

#[test]
fn a_matrix_stops_a_soldier_and_says_why() {
    let mut play = Scene::new(1, "").agent([0.0; 2], "brain = 'tank'").start();
    play.wait(0.1);
    assert!(play.arena.world().summary().agents[0].fault.as_ref().unwrap().contains("drives only a tank"));
}
