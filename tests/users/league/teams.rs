//! A folder or a zip file as one team.

use super::zip_of;
use crate::support::{Folder, agent};

const SCENE: &str =
    "return { time_limit = 0.5, society = { { name = 'blue', ranks = { spartan = 1 } }, { name = 'red' } },
  roles = { medic = {} },
  agents = { { name = 'plain', association = 'blue', at = { 0, -19 } },
             { name = 'chief', association = 'blue', at = { 3, -19 }, rank = 'spartan' },
             { name = 'both', association = 'blue', at = { 6, -19 }, rank = 'spartan', role = 'medic' },
             { name = 'foe', association = 'red', at = { 0, 19 }, brain = 'idle' } } }";
const TEAM: [(&str, &str); 5] = [
    ("team.toml", include_str!("../../fixtures/team-v1.toml")),
    ("soldier.lua", "local plan = require('lib.plan') return function() return plan end"),
    ("lib/plan.lua", "return 'hold'"),
    ("medic.lua", "return function() return 'flee' end"),
    ("leader.clp", "(defrule r => (assert (goal seek-enemy)))"),
];

fn with_team() -> Folder {
    let folder = Folder::default().with("s.lua", SCENE).with("owls.zip", zip_of(&TEAM));
    TEAM.iter().fold(folder, |folder, (file, text)| folder.with(&format!("owls/{file}"), text))
}

#[test]
fn a_role_comes_before_a_rank_in_a_folder_or_a_zip_and_modules_travel_over_the_link() {
    let folder = with_team();
    let play = |options| folder.run(&format!("run s.lua --headless --json --brain {options}")).json();
    let summary = play("blue=owls --in-process");
    let goals = ["plain", "chief", "both"].map(|name| agent(&summary, name)["goal"].as_str().unwrap());
    assert_eq!(goals, ["hold", "seek-enemy", "flee"]);
    for options in ["blue=owls/ --listen 127.0.0.1:0", "blue=owls.zip --listen 127.0.0.1:0"] {
        assert_eq!(play(options)["digest"], summary["digest"], "{options}");
    }
}

#[test]
fn a_node_brings_its_own_team_to_a_world() {
    let folder = with_team();
    let expected = folder.run("run s.lua --in-process --json --brain blue=owls").json();
    let (world, address) = folder.host("world s.lua --speed max --json");
    let nodes = ["blue --brain owls.zip", "red"]
        .map(|rest| folder.start(&format!("agent --world {address} --association {rest}")));
    assert_eq!(world.finish().json()["digest"], expected["digest"]);
    drop(nodes);
}

#[test]
fn a_brain_can_require_nothing_outside_its_team() {
    for name in ["../secret", "..secret", "secret"] {
        let folder = with_team()
            .with("secret.lua", "print('SECRET') return 1")
            .with("owls/soldier.lua", format!("require('{name}') return function() end"));
        let finished = folder.run("check owls");
        finished.fails(2, &["owls/soldier.lua:1"]);
        assert!(!finished.err.contains("SECRET"), "{finished:#?}");
    }
}

#[test]
fn a_wrong_team_file_is_refused_with_its_line() {
    for (text, words) in [
        ("version = 2\nbrain = 'soldier.lua'", &["team.toml:1", "use a newer muss"][..]),
        ("brain = 'soldier.lua'\n[role]", &["team.toml:2", "\"roles\""]),
        ("brain = 'solder.lua'", &["team.toml:1", "\"soldier.lua\""]),
        ("brain = “soldier.lua”", &["team.toml:1", "quote"]),
        ("brain = '../s.lua'", &["team.toml:1", "has no file"]),
        ("brain = { program = ['sh'] }", &["team.toml:1", "--allow-programs"]),
    ] {
        with_team().with("owls/team.toml", text).run("check owls").fails(2, words);
    }
}

#[test]
fn a_lone_file_in_a_class_cannot_include_its_neighbour() {
    let folder = Folder::default().with("in/ada.asl", "mood(calm).").with("in/bob.asl", "{ include(\"ada.asl\") }");
    let finished = folder.run("tournament in --scenario duel --matches 1").ok();
    assert!(finished.out.contains("bob.asl: it includes a file beside it"), "{finished:#?}");
    assert!(!finished.out.contains("ada.asl forfeited"), "{finished:#?}");
}
