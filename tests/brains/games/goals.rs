//! The goals `fetch` and `find`.

use crate::outcomes::{ada_as, ada_pursues, walled};

const SCORING: &str = "touched = function(game) game:score('humans') end";

#[test]
fn fetch_touches_an_object_of_any_sort() {
    for (object, on_touch) in [
        ("at = { 6, 12 }", ""),
        ("at = { 6, 12 }", "game:remove(object)"),
        ("at = { 6, 12 }", "game:give(agent, object)"),
        ("at = { 6, 12 }, size = { 5, 2, 3 }, facing = 30, solid = true", ""),
        ("at = { 6, 12 }, mass = 30", ""),
        ("at = { 6, 12 }, look = 'animal', velocity = { -3.5, 1 }", "game:remove(object)"),
        ("at = { 0, 13 }", ""),
        ("at = { -14, -14 }", ""),
    ] {
        let game = format!(
            "objects = {{ {{ name = 'it', {object} }} }},
             game = {{ touched = function(game, agent, object) game:score('humans') {on_touch} end }}"
        );
        let mut play = ada_pursues("'fetch it'").level(&walled("astar")).and(&game).start();
        assert!(play.until(30.0, |play| play.outcome() != "running" && play.outcome() != "none"), "{object}");
        assert_eq!((play.outcome().as_str(), play.score() >= 1.0), ("done", true), "{object} {on_touch}");
    }
}

#[test]
fn fetch_fails_for_an_object_that_is_walled_in() {
    let game = format!("objects = {{ {{ name = 'it', at = {{ 8, -8 }} }} }}, game = {{ {SCORING} }}");
    let mut play = ada_pursues("'fetch it'").level(&walled("astar")).and(&game).start();
    play.say("tell", "guest", ":association blue", "<object name='it' pos_x='8' pos_z='-8'/>");
    assert_eq!(play.wait(4.0).outcome(), "failed no-way");
}

#[test]
fn find_covers_the_ground_until_one_is_on_sight() {
    for place in ["-28, -28", "28, 28", "0, 11", "27, -20", "-9, 0"] {
        let game =
            format!("objects = {{ {{ kind = 'gem', at = {{ {place} }} }}, {{ kind = 'post', at = {{ 0, 3 }} }} }}");
        let level = walled("astar").replace("32, 32", "60, 60");
        let mut play = ada_as("sight = { range = 12 }", "'find gem'").level(&level).and(&game).start();
        assert!(play.until(90.0, |play| play.outcome() == "done"), "{place}");
        assert!(play.place("ada").distance(play.object("gem-1")) <= 12.0);
    }
}

#[test]
fn a_search_that_has_covered_the_level_fails() {
    for goal in ["'find gem'", "'fetch gem-1'", "'push gem-1 0 0'"] {
        let mut play = ada_pursues(goal).level(&walled("astar")).and("game = {}").start();
        assert_eq!(play.outcomes(40.0), ["running", "failed not-found"], "{goal}");
    }
}
