//! `muss strength`

use crate::{scene::Scene, support::Folder};

/// A game with one side, which scores a point each time that bob hears ada.
const CALLS: &str = "return {
  time_limit = 5, society = { { name = 'blue' } }, radio = { loss = 1 },
  agents = { { name = 'ada', association = 'blue' }, { name = 'bob', association = 'blue', at = { 3, 0 } } },
  game = { actions = { heard = function(game) game:score('blue', 1) end } },
}";
const CALLER: &str = "return function(know)
  if know.self.name == 'ada' then return { send = { { term = { 'hello' } } } } end
  if #know.messages > 0 then return { act = { 'heard' } } end
end";

#[test]
fn a_score_that_needs_the_radio_falls_with_loss_and_delay_whatever_the_scenario_says() {
    let folder = Folder::default().with("calls.lua", CALLS).with("a<b.lua", CALLER);
    let line = "strength a<b.lua --scenario calls.lua --matches 4 --json";
    let curves = folder.run(&format!("{line} --jobs 1")).json();
    for fault in ["loss", "delay"] {
        let scores: Vec<_> = curves[fault].as_array().unwrap().iter().map(|point| point["value"].as_f64()).collect();
        assert!(scores.len() == 5 && scores.is_sorted_by(|better, worse| better > worse), "{fault}: {scores:?}");
    }
    assert_eq!(curves["mute"]["value"], 0.0);
    let plot = folder.read("strength.svg");
    assert!(plot.contains("a&lt;b.lua in calls.lua") && plot.contains("mean score"));
    assert_eq!(folder.run(&format!("{line} --jobs 3")).json(), curves);
}

#[test]
fn with_two_sides_a_perfect_radio_gives_the_tournaments_wins() {
    let folder = Folder::default();
    let options = "--scenario duel --matches 6 --json";
    let curves = folder.run(&format!("strength classic --against classic-gp {options}")).json();
    let results = folder.run(&format!("tournament classic classic-gp {options}")).json();
    let classic = results["standings"].as_array().unwrap().iter().find(|it| it["brain"] == "classic").unwrap();
    for count in ["wins", "losses", "interval"] {
        assert_eq!(curves["loss"][0][count], classic[count]);
    }
    assert!(folder.run("strength classic --scenario duel --matches 1").ok().out.contains("90% lost"));
    assert!(folder.read("strength.svg").contains("against classic+mute"));
}

#[test]
fn what_cannot_be_measured_is_refused_with_its_cause() {
    let folder = Scene::default().blue("ada", [0.0, 0.0], "").and("time_limit = 1").save();
    let folder = folder.with("fails.lua", "return function() error('oops') end").with("mine.svg", "<svg/>");
    folder.run("strength veteran --scenario melee").fails(2, &["one side or two", "has 3"]);
    folder.run("strength veteran --scenario scene.lua --against classic").fails(2, &["no opponent"]);
    folder.run("strength veteren").fails(2, &["did you mean \"veteran\"?"]);
    folder.run("strength fails.lua --scenario scene.lua").fails(2, &["seed 1", "ada", "oops"]);
    folder.run("strength veteran --out mine.svg").fails(2, &["mine.svg"]);
    assert_eq!(folder.read("mine.svg"), "<svg/>");
}
