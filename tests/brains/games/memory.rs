//! Remembering objects, forgetting them, and being told of them.

use super::lister;
use crate::{
    Scene, ada_with,
    outcomes::{FINDERS, ada_pursues},
};

/// A gem at 0 10, which goes after one second.
const VANISHING_GEM: &str = "objects = { { name = 'gem', at = { 0, 10 } } },
    game = { start = function(game) game:after(1, function() game:remove('gem') end) end }";

#[test]
fn an_object_is_remembered_until_its_place_is_seen_to_be_empty() {
    let goal = "(know.time < 0.3 or know.time > 3) and 'face 0 10' or 'face 0 -10'";
    let mut play = ada_with("a.lua", &lister(goal, "")).and(VANISHING_GEM).start();
    assert_eq!(play.wait(3.0).says("ada"), "gem");
    assert_eq!(play.wait(1.0).says("ada"), "");
}

#[test]
fn a_place_that_is_hidden_or_too_far_is_not_seen_to_be_empty() {
    for (level, sight) in [("walls = { { at = { 0, 5 }, size = { 6, 3, 1 } } }", 40), ("", 8)] {
        let scene = Scene::default().file("a.lua", &lister("know.time > 2 and 'go-to 0 12' or nil", ""));
        let scene = scene.blue("ada", [0.0, 0.0], &format!("brain = 'a.lua', sight = {{ range = {sight} }}"));
        let mut play = scene.level(level).and("game = {}").start();
        play.say("tell", "guest", ":association blue", "<object name='gem' pos_x='0' pos_z='10'/>");
        assert_eq!(play.wait(2.0).says("ada"), "gem", "{level}");
        assert_eq!(play.wait(4.0).says("ada"), "", "{level}");
    }
}

#[test]
fn standing_at_its_place_drops_an_object() {
    let mut play = ada_with("a.lua", &lister("nil", "")).and("game = {}").start();
    play.say("tell", "guest", ":association blue", "<object name='here' pos_x='0' pos_z='-0.2'/>");
    play.say("tell", "guest", ":association blue", "<object name='behind' pos_x='0' pos_z='-2'/>");
    assert_eq!(play.wait(0.5).says("ada"), "behind");
}

#[test]
fn friends_are_told_where_an_object_is_who_has_it_and_that_it_has_gone() {
    let game = "objects = { { name = 'gem', at = { 0, 10 } }, { name = 'post', at = { 3, 10 } } },
        game = { start = function(game)
          game:after(2, function() game:give('thief', 'gem') end)
          game:after(4, function() game:remove('gem') end) end }";
    let scene = ada_with("a.lua", &lister("nil", "say = { 'object gem side' }")).file("b.lua", &lister("nil", ""));
    let scene = scene.agent("bob", "gold", [0.0, -9.0], "brain = 'b.lua', facing = 180");
    let scene = scene.red("thief", [-2.0, 10.0], "").red("spy", [9.0, -9.0], "brain = 'b.lua', facing = 180");
    let mut play = scene.and(game).start();
    assert_eq!([play.wait(1.5).says("bob"), play.says("spy")], ["gem", ""]);
    assert_eq!(play.wait(2.0).says("bob"), "gem with thief");
    assert_eq!(play.wait(2.0).says("bob"), "");
    assert_eq!(play.messages.len(), 3, "{:?}", play.messages);
}

#[test]
fn a_mind_keeps_its_memory_through_a_respawn_but_not_its_path() {
    let game = "objects = { { name = 'gem', at = { 0, 10 } } },
        game = { start = function(game)
          game:after(1, function() game:kill('ada') game:respawn('ada', { after = 1, at = { 12, -10 } }) end) end }";
    let scene = ada_with("a.lua", &lister("'fetch gem'", "")).and(game);
    let mut play = scene.level("walls = { { at = { 12, -5 }, size = { 14, 3, 1 } } }").start();
    assert_eq!(play.wait(2.3).says("ada"), "gem");
    assert!(play.distance("ada", [12.0, -10.0]) < 2.0);
    assert!(play.until(6.0, |play| play.distance("ada", [0.0, 10.0]) < 0.6));
}

/// A wall across the level at z = 5, with a door at x = 0, and perhaps a gap at its end.
fn door(finder: &str, has_gap: bool, opens_at: f32, goal: &str) -> crate::Play {
    let right = if has_gap { "at = { 7, 5 }, size = { 10, 3, 1 }" } else { "at = { 9, 5 }, size = { 14, 3, 1 }" };
    let level = format!(
        "size = {{ 32, 32 }}, navigation = {{ finder = '{finder}' }},
         walls = {{ {{ at = {{ -9, 5 }}, size = {{ 14, 3, 1 }} }}, {{ {right} }} }}"
    );
    let game = format!(
        "objects = {{ {{ name = 'door', at = {{ 0, 5 }}, size = {{ 4, 3, 1 }}, solid = true }} }},
         game = {{ start = function(game) game:after({opens_at}, function() game:set('door', {{ solid = false }}) end) end }}"
    );
    ada_pursues(goal).level(&level).and(&game).start()
}

#[test]
fn a_closed_door_is_walked_round() {
    for finder in FINDERS {
        let mut play = door(finder, true, 99.0, "'go-to 0 10'");
        assert!(play.until(9.0, |play| play.outcome() == "done"), "{finder}: {}", play.place("ada"));
        assert!(play.percepts_of("ada").any(|percept| percept.position.x > 12.0), "{finder}");
    }
}

#[test]
fn a_door_blocks_the_only_way_until_it_opens() {
    for finder in FINDERS {
        let mut play = door(finder, false, 4.0, "'go-to 0 10'");
        assert_eq!(play.wait(3.9).outcome(), "failed no-way", "{finder}");
        assert!(play.until(3.0, |play| play.outcome() == "done"), "{finder}: {}", play.place("ada"));
    }
}

#[test]
fn with_no_other_way_it_goes_to_see_whether_a_door_has_opened() {
    for finder in FINDERS {
        let mut play = door(finder, false, 3.0, "know.time < 0.3 and 'hold' or 'go-to -12 10'");
        assert!(play.until(20.0, |play| play.outcome() == "done"), "{finder}: {}", play.place("ada"));
    }
}

#[test]
fn the_map_answers_by_the_door_as_it_was_last_seen() {
    let ask = "(function()
          local is_open = know.can_see(0, 0, 0, 10) and know.can_stand(0, 5)
          local length = know.path_length(0, 10)
          return is_open and length < 11 and 'patrol' or length > 25 and 'hold' or 'flee'
        end)()";
    for finder in FINDERS {
        let mut play = door(finder, true, 1.0, ask);
        assert_eq!(play.wait(0.3).goals("ada", 1.0), ["hold", "patrol"], "{finder}");
    }
}
