//! Mistakes in a game, and hooks that run away.

use crate::{scene::Scene, support::Folder};

/// A game whose hook runs `code` at tick 45. The code stands alone on line 5.
fn game_that(code: &str) -> Folder {
    let source = format!(
        "return {{ society = {{ {{ name = 'blue' }}, {{ name = 'red' }} }}, objects = {{ {{ name = 'gem' }} }}, time_limit = 5,
        agents = {{ {{ name = 'ada', association = 'blue', brain = 'idle' }}, {{ name = 'bob', association = 'red', brain = 'idle' }} }},
        game = {{ tick = function(game)
          local ada, gem = game:agent('ada'), game:object('gem') if game.time < 1.5 then return end
          {code}
        end }} }}"
    );
    Folder::default().with("g.lua", source)
}

const WHEN: &str = "(in the hook tick, at tick 45 with seed 7)";

#[test]
fn a_hook_that_fails_or_runs_away_is_named_and_its_recording_verifies() {
    for (code, words) in [
        ("error('oops')", "oops"),
        ("while true do pcall(game.agents, game) end", "is a loop endless"),
        ("local function deeper() return 1 + deeper() end deeper()", "stack overflow"),
        ("while true do game:create({ kind = 'gem' }) end", "more than 20000 objects"),
        ("game:remove(gem) game:give(ada, gem)", "the object \"gem\" has been removed"),
    ] {
        let folder = game_that(code);
        let finished = folder.run("run g.lua --in-process --seed 7 --record g.mcap --json");
        finished.fails(2, &["error: g.lua:5: ", words, WHEN]);
        let replayed = folder.run("replay g.mcap --verify --json").json();
        assert_eq!((replayed["ticks"].as_u64(), replayed["ended"].as_str()), (Some(45), Some("interrupted")), "{code}");
    }
}

#[test]
fn every_command_that_plays_a_failing_game_ends_with_its_error() {
    let folder = game_that("error('oops')");
    for line in [
        "run g.lua --headless --seed 7",
        "world g.lua --in-process --speed max --matches 3 --listen 127.0.0.1:0 --seed 7",
        "batch g.lua --seeds 7..9",
        "tournament idle classic --scenario g.lua --seed 7",
    ] {
        folder.run(line).fails(2, &["g.lua:5: oops", WHEN]);
    }
}

#[test]
fn a_wrong_call_says_what_is_wrong_at_its_line() {
    for (code, words) in [
        ("game['scroe'](game, 'blue')", &["game has no \"scroe\"", "did you mean \"score\"?"][..]),
        ("game.score('blue')", &["write game:score(…), with a colon"]),
        ("game:score('bleu')", &["game:score: side: there is no association \"bleu\"", "\"blue\"?"]),
        ("game:score('blue', 0 / 0)", &["points: NaN is not from"]),
        ("print(ada.helth)", &["no field \"helth\"", "did you mean \"health\"?"]),
        ("ada.health = 5", &["cannot be written", "game:set"]),
        ("game.scores.blue = 5", &["readonly"]),
        ("game:give(gem, ada)", &["game:give: agent: \"gem\" is not an agent"]),
        ("game:kill(ada) game:give(ada, gem)", &["\"ada\" is not alive"]),
        ("game:move(ada.carrying, { 0, 0 })", &["game:move: thing: expected an agent, object or zone, found nothing"]),
        ("game:move(ada, { 0 / 0, 0 })", &["place[1]: NaN"]),
        ("game:set(gem, { soild = true })", &["there is no key \"soild\"", "\"solid\"?"]),
        ("game:create({ name = 'gem' })", &["two objects named \"gem\""]),
        ("game:create({ kind = 'chest', look = 'chest.glb' })", &["there is no look", "looks = {"]),
        ("local t = {} t.t = t game:publish('t', t)", &["tables nest more than 4 deep"]),
        ("game:publish('secret', 1, { to = ada.carrying })", &["\"to\" is missing"]),
        ("for i = 1, 99 do game:count(ada, `m{i}`) end", &["more than 64 metrics"]),
        ("while true do game:after(9, print) end", &["timers are waiting"]),
        ("while true do game:note('x') end", &["notes in one tick"]),
        ("while true do game:create({ kind = 'wall', solid = true }) end", &["more than 1000 solid objects"]),
        ("require('muss.arena')", &["at the top of the file"]),
    ] {
        game_that(code).run("run g.lua --in-process --seed 7").fails(2, &[&["g.lua:5: ", WHEN], words].concat());
    }
}

#[test]
fn check_finds_a_mistake_in_a_games_tables() {
    for (rest, words) in [
        ("game = {\n\n enterd = function() end }", &["scene.lua:6: there is no hook \"enterd\"", "\"entered\"?"][..]),
        ("game = { tick = 5 }", &["game.tick: expected a function"]),
        ("game = { start = function(game) game:give('ada', 'gme') end }", &["scene.lua:4: ", "in the hook start"]),
        (
            "roles = { medic = { actions = { 'hael' } } }, game = { actions = { heal = print } }",
            &["roles.medic.actions[1]", "\"heal\"?"],
        ),
        ("roles = { medic = { item_respawn = 1 } }", &["roles.medic.item_respawn: there is no key"]),
        ("zones = { { name = 'a', at = { 0, 0 } } }", &["zones[1]: a zone needs a radius"]),
        ("objects = { { name = 'a', at = { 0, 70 } } }", &["objects[1].at", "outside the level"]),
        ("objects = { { name = 'a', colour = '#12' } }", &["six hexadecimal digits"]),
        ("objects = { { name = 'a', look = 'none.glb' } }", &["objects[1].look", "none.glb"]),
    ] {
        Scene::default().blue("ada", [0., 0.], "").and(rest).save().run("check scene.lua").fails(2, words);
    }
}
