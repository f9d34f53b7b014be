//! Planning.

use crate::{ada_with, support::Folder};

#[test]
fn it_takes_the_cheapest_plan_and_another_when_that_stops_holding() {
    let brain = "return {
        senses = { bridge = function(know) return know.time < 1 end, at_bank = function(know) return know.time > 0.5 end },
        goals = {
          { name = 'fly', priority = 9, wants = { cover = true } },
          { name = 'cross', priority = function() return 2 end, wants = { across = true } },
          { name = 'rest', wants = { rested = true } },
        },
        actions = {
          { name = 'swim', cost = 3, gives = { across = true }, does = 'flee' },
          { name = 'walk over', needs = { bridge = true, at_bank = true }, gives = { across = true }, does = 'patrol' },
          { name = 'approach', gives = { at_bank = true }, does = 'go-to 0 9' },
          { name = 'sit', gives = { rested = true }, does = 'hold' },
        },
    }";
    let mut play = ada_with("river.lua", brain).start();
    assert_eq!(play.wait(0.1).reasons("ada")[1..], ["goal: cross", "1. approach", "2. walk over"]);
    assert_eq!(play.goals("ada", 2.0), ["go-to", "patrol", "flee"]);
}

/// Writes a brain with switches that can be set in any order, and a door that opens only when all are set.
fn switchboard(switches: usize) -> String {
    format!(
        "local actions, all = {{}}, {{}}
        for n = 1, {switches} do
          all['on' .. n] = true
          actions[n] = {{ name = 'set', gives = {{ ['on' .. n] = true }}, does = 'patrol' }}
        end
        table.insert(actions, {{ name = 'open', needs = all, gives = {{ open = true }}, does = 'hold' }})
        table.insert(actions, {{ name = 'leave', gives = {{ gone = true }}, does = 'flee' }})
        return {{ actions = actions, goals = {{
          {{ name = 'enter', priority = 2, wants = {{ open = true }} }}, {{ name = 'quit', wants = {{ gone = true }} }} }} }}"
    )
}

#[test]
fn a_long_search_is_spread_over_decisions_and_a_huge_one_is_given_up() {
    for (switches, goal) in [(8, "patrol"), (40, "flee")] {
        let mut play = ada_with("door.lua", &switchboard(switches)).start();
        assert_eq!(play.wait(0.2).reasons("ada")[1..], ["planning: enter"]);
        assert_eq!(play.goals("ada", 3.0), ["hold", goal]);
    }
}

#[test]
fn a_mistake_in_the_file_is_refused_with_its_line() {
    let starter = include_str!("../../scripts/starters/goap.lua");
    for (right, wrong, advice) in [
        ("wants = { health_ok", "wants = { helth_ok", "did you mean \"health_ok\"?"),
        ("\"seek-ammo\"", "\"seek-amo\"", "did you mean \"seek-ammo\"?"),
        ("needs = { danger", "neds = { danger", "did you mean \"needs\"?"),
    ] {
        let line = starter.lines().position(|line| line.contains(right)).unwrap() + 1;
        let folder = Folder::default().with("mine.lua", starter.replace(right, wrong));
        folder.run("check mine.lua").fails(2, &[&format!("mine.lua:{line}: "), advice]);
    }
    Folder::default().with("big.lua", switchboard(100)).run("check big.lua").fails(2, &["more than 64 symbols"]);
}
