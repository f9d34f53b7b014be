//! Scenarios and brains that use all of the script API.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{assert_no_brain_failed, support::Folder, users_folder};

/// Plays a match that must give no warning, and records it in `played.mcap`.
#[track_caller]
fn play(folder: &Folder, line: &str) -> Value {
    let run = folder.run(&format!("run {line} --in-process --json --record played.mcap"));
    assert!(!run.err.contains("warning"), "{line}: {}", run.err);
    let summary = run.json();
    assert_no_brain_failed(&summary);
    summary
}

/// The words in the goals and the reasons of these agents' decisions, in the match that was played last.
fn decided(folder: &Folder, agents: &[&str]) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for agent in agents {
        for decision in folder.run(&format!("replay played.mcap --why {agent} --json")).json_lines() {
            for text in decision["rules"].as_array().unwrap().iter().chain([&decision["goal"]]) {
                words.extend(text.as_str().unwrap().split(' ').map(String::from));
            }
        }
    }
    words
}

#[track_caller]
fn assert_has_all<'a>(found: &BTreeSet<String>, wanted: impl Iterator<Item = &'a str>) {
    let missing: Vec<&str> = wanted.filter(|word| !found.contains(*word)).collect();
    assert!(missing.is_empty(), "{missing:?} are not among {found:?}");
}

/// Every goal but `seek-enemy`, which the scouts' task replaces.
const GOALS: &str =
    "patrol attack-far attack-near attack-cover flee seek-friend seek-health seek-ammo seek-cover backup hold go-to";

#[test]
fn every_key_of_a_scenario_is_accepted() {
    let folder = users_folder();
    for settings in ["finder=astar --set neighbours=4", "finder=hpa --set levels=2", "finder=navmesh", "avatar=a.pk3"] {
        let summary = play(&folder, &format!("scenario.lua --set {settings} --ticks 20"));
        assert_eq!(summary["scenario"], "everything");
        assert_eq!(summary["seconds"], 1.0);
    }
    assert_eq!(play(&folder, ". --ticks 1")["scenario"], "everything");
}

#[test]
fn a_soldier_crosses_a_level_from_each_kind_of_file() {
    let folder = users_folder();
    for level in ["map", "scaled-map", "model", "placed-model", "models"] {
        let summary = play(&folder, &format!("levels/levels.lua --set level={level}"));
        assert!(summary["agents"][0]["position"][2].as_f64() > Some(2.0), "{level}: {summary}");
    }
}

#[test]
fn rules_learn_of_every_fact() {
    let folder = users_folder();
    play(&folder, "drill.lua --set brain=brains/facts.clp");
    let rules = folder.read("brains/facts.clp");
    let names = rules.split_whitespace().filter(|word| word.starts_with("saw-"));
    assert_has_all(&decided(&folder, &["pupil", "chief"]), names);
}

#[test]
fn a_lua_brain_learns_of_every_field_of_know() {
    let folder = users_folder();
    play(&folder, "drill.lua --set brain=brains/know.lua");
    let names = "danger health_ok ammo_ok team_near enemy_on_sight enemy_near cover help_call under_attack leader \
        enemies friends calls messages items.health items.ammo items.speed items.senses sounds.shot sounds.step \
        scents.enemy scents.friend order.go-to order.attack order.hold task.hold";
    assert_has_all(&decided(&folder, &["pupil", "chief"]), names.split(' '));
}

#[test]
fn rules_and_lua_pursue_every_goal_and_say_every_kind_of_news() {
    let folder = users_folder();
    for brain in ["goals.clp", "answers.lua"] {
        play(&folder, &format!("scenario.lua --set brain=brains/{brain}"));
        assert_has_all(&decided(&folder, &["scout-1"]), GOALS.split(' '));
        let said = folder.run("sniff played.mcap --raw --from scout-1 --from scout-2").ok().out;
        for words in ["<enemy ", "<position ", "<position/>", "<item ", "<help ", "<go-to ", "(propose ", "<swap/>"] {
            assert!(said.contains(words), "{brain} never says {words}");
        }
    }
    assert_has_all(&decided(&folder, &["scout-1"]), ["sticks", "range"].into_iter());
}

#[test]
fn a_planner_pursues_its_goals() {
    let folder = users_folder();
    play(&folder, "scenario.lua --set brain=brains/goap.lua");
    assert_has_all(&decided(&folder, &["scout-1"]), ["win", "shoot", "attack-far", "rest", "sit"].into_iter());
}

#[test]
fn a_tree_runs_through_every_node() {
    let folder = users_folder();
    play(&folder, "scenario.lua --set brain=brains/tree.xml");
    for scout in ["scout-1", "scout-2"] {
        assert!(decided(&folder, &[scout]).contains("finished"), "{scout}");
    }
}

#[test]
fn a_program_with_every_gene_fights() {
    let summary = play(&users_folder(), "scenario.lua --set brain=brains/genes.gp");
    assert!(summary["agents"][0]["shots"].as_u64() > Some(0), "{summary}");
}

#[test]
fn a_matrix_with_every_interaction_drives_each_kind_of_tank() {
    let folder = users_folder();
    play(&folder, "tanks.lua");
    let interactions = ["go", "skirt", "go-around", "aim", "lead", "attack"];
    assert_has_all(&decided(&folder, &["cannon-1", "cannon-2", "gunner", "sniper"]), interactions.into_iter());
}
