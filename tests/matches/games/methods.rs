//! What the methods of `game` answer and do.

use muss_protocol::game::{Audience, Value};

use crate::scene::{Play, Scene};

/// Runs Lua at the start of a game. `say` notes values, and lists by the names of what they hold.
fn at_start(code: &str) -> Play {
    let rest = format!(
        "zones = {{ {{ name = 'yard', at = {{ 0, 0 }}, size = {{ 10, 10 }}, data = {{ worth = 3 }} }} }},
        objects = {{ {{ name = 'near', kind = 'gem', at = {{ 2, 0 }} }}, {{ name = 'far', kind = 'gem', at = {{ 30, 0 }} }},
                     {{ name = 'rock', at = {{ -3, 0 }}, solid = true }} }},
        game = {{ start = function(game)
          local ada, bob, yard = game:agent('ada'), game:agent('bob'), game:zone('yard')
          local function say(value)
            if type(value) ~= 'table' then return game:note(tostring(value)) end
            local names = {{}}
            for _, thing in value do table.insert(names, tostring(thing)) end
            game:note(table.concat(names, ' '))
          end
          {code}
        end }}"
    );
    let scene = Scene::default().blue("ada", [0., 0.], "").red("bob", [0., 4.], "").red("cy", [0., 20.], "");
    scene.level("walls = { { at = { 0, 10 }, size = { 8, 3, 1 } } }").and(&rest).start()
}

#[test]
fn each_question_has_its_answer() {
    let cases = [
        ("game:agents()", "ada bob cy"),
        ("game:agents('red')", "bob cy"),
        ("game:objects('gem')", "near far"),
        ("game:inside(yard)", "ada bob"),
        ("game:inside('yard', 'gem')", "near"),
        ("game:within(ada, 5)", "near rock bob"),
        ("game:within({ x = 0, z = 19 }, 16, 'agent')", "cy bob"),
        ("game:within('bob', 100, 'gem')", "near far"),
        ("game:distance(bob, { 3, 0 })", "5"),
        ("{ game:can_see(ada, bob), game:can_see(bob, ada), game:can_see(ada, 'cy') }", "true false false"),
        ("{ game:can_see({ 0, 0 }, 'rock'), game:can_see({ 0, 0 }, { 0, 15 }) }", "true false"),
        ("game:agent('nobody') or game:agent(nil) or game:object(7)", "nil"),
        (
            "{ ada.side, ada.association, ada.kind, yard.data.worth, ada == game:agents()[1] }",
            "humans blue agent 3 true",
        ),
        ("game:leader()", "nil"),
    ];
    let code: String = cases.iter().map(|(question, _)| format!("say({question})\n")).collect();
    assert_eq!(at_start(&code).notes, cases.map(|(_, answer)| answer));
}

#[test]
fn a_question_sees_the_changes_that_came_just_before_it() {
    let play = at_start(
        "game:move('cy', { 1, -1 }) game:kill(bob) say(game:inside(yard))
        game:move(yard, { 30, 0 }) game:create({ kind = 'gem', at = 'far' }) say(game:inside(yard, 'gem'))
        game:create({ name = 'screen', at = { 0, -5 }, size = { 4, 3, 1 }, solid = true }) say(game:can_see({ 0, -2 }, { 0, -9 }))",
    );
    assert_eq!(play.notes, ["ada cy", "far gem-1", "false"]);
}

#[test]
fn an_agent_that_is_moved_into_a_wall_a_body_or_the_fence_stands_beside_it() {
    let play = at_start("game:move(ada, { 0, 10 }) game:move(bob, 'cy') game:move('cy', { 900, 0 })");
    assert!((0.89..3.0).contains(&(play.place("ada").y - 10.0).abs()), "{}", play.place("ada"));
    assert!((0.8..2.0).contains(&play.distance("bob", [0., 20.])));
    assert!((48.0..49.61).contains(&play.place("cy").x));
}

#[test]
fn a_free_place_is_in_its_zone_and_in_no_solid() {
    let play = at_start(
        "local seen = {}
        for _ = 1, 500 do
          local place = game:free_place(yard)
          assert(place[1] == place.x and math.abs(place.x) <= 5 and math.abs(place.z) <= 5 and game:distance(place, 'rock') > 1.1)
          seen[place.x // 5 * 2 + place.z // 5] = true
        end
        say(seen)",
    );
    assert_eq!(play.notes, ["true true true true"]);
}

#[test]
fn an_agent_carries_one_object_and_an_object_has_one_carrier() {
    let play = at_start(
        "game:give(ada, 'near') game:give(ada, 'far') say({ ada.carrying, game:object('near').carrier == nil })
        game:give(bob, 'far') say({ bob.carrying, ada.carrying == nil, game:object('far').z })
        game:move('far', { 7, 7 }) say(bob.carrying)
        game:give(bob, 'near') game:remove('near') say(bob.carrying)",
    );
    assert_eq!(play.notes, ["far true", "far true 4", "nil", "nil"]);
}

#[test]
fn the_dead_are_not_healed_and_no_health_kills() {
    let play = at_start(
        "game:set(bob, { health = -3 }) game:set(bob, { health = 50 }) game:set(ada, { ammo = -1, facing = 90 })",
    );
    assert_eq!((play.summary("bob").health, play.summary("bob").deaths), (0, 1));
    assert_eq!((play.body("ada").ammo, play.body("ada").facing), (0, 90.0));
}

#[test]
fn scores_and_metrics_reach_the_summary() {
    let play = at_start(
        "game:score('blue') game:score(bob, -2.5) game:count(ada, 'gems') game:count(ada, 'gems', 2) say(game.scores.red)",
    );
    let summary: serde_json::Value = serde_json::from_str(&play.arena.world().summary().to_json()).unwrap();
    assert_eq!(summary["scores"].to_string(), r#"{"humans":1,"red":-2.5}"#);
    assert_eq!(summary["agents"][0]["metrics"].to_string(), r#"{"gems":3}"#);
    assert_eq!(play.notes, ["-2.5"]);
}

#[test]
fn published_values_keep_their_shape_and_can_be_taken_back() {
    let mut play = at_start(
        "game:publish('gone', 1) game:publish('gone', nil)
        game:publish('it', { who = bob, at = { 1, 2 }, sure = false }, { to = ada }) game:publish('it', 'unknown')",
    );
    play.tick();
    let published: Vec<_> =
        play.game.published.iter().map(|fact| (&*fact.key, fact.audience, fact.value.clone())).collect();
    let record = [
        ("at".into(), Value::List(vec![Value::Number(1.0), Value::Number(2.0)])),
        ("sure".into(), Value::Truth(false)),
        ("who".into(), Value::Text("bob".into())),
    ];
    let to_ada = ("it", Audience::Agent(play.id("ada")), Value::Record(record.into()));
    assert_eq!(published, [("it", Audience::Everyone, Value::Text("unknown".into())), to_ada]);
}
