//! When each hook is called, and how a game ends.

use muss::Ending;
use muss_protocol::game::Value;

use crate::scene::{Scene, forward, shoot};

/// A game that notes each of these hooks, with the names of its handles.
fn noting(hooks: &str, more: &str) -> String {
    format!(
        "game = (function()
          local hooks = {{ {more} }}
          for hook in ('{hooks}'):gmatch('%a+') do
            hooks[hook] = function(game, ...)
              local words = {{ hook }}
              for _, thing in {{ ... }} do table.insert(words, tostring(thing)) end
              game:note(table.concat(words, ' '))
            end
          end
          return hooks
        end)()"
    )
}

#[test]
fn a_tick_tells_each_agents_events_in_order_and_then_objects_timers_and_tick() {
    let game = noting(
        "spawned entered touched met arrived tick finish",
        "start = function(game) game:note('start') game:after(0, function() game:note('timer') end) end",
    );
    let things = "zones = { { name = 'yard', at = { 0, 0 }, radius = 3 } }, objects = { { name = 'gem' } }";
    let scene = Scene::default().blue("ada", [0., 0.], "").red("bob", [0., 0.85], "");
    let mut play = scene.and(&format!("time_limit = 0.03, {things}, {game}")).start();
    play.tick();
    let expected = "start, spawned ada, entered ada yard, touched ada gem, met ada bob, \
        spawned bob, entered bob yard, touched bob gem, met bob ada, arrived gem yard, timer, tick, finish";
    assert_eq!(play.notes.join(", "), expected);
    assert_eq!(play.arena.world().ending(), Some(Ending::TimeLimit));
}

#[test]
fn walking_through_a_zone_and_over_an_object_tells_of_each_once() {
    let things =
        "zones = { { name = 'lane', at = { 0, 6 }, size = { 2, 4 } } }, objects = { { kind = 'gem', at = { 0, 6 } } }";
    let scene = Scene::default().blue("ada", [0., 0.], "").blue("bob", [3., 0.], "");
    let mut play = scene.and(&format!("{things}, {}", noting("entered left touched", ""))).start();
    play.hold("ada", forward()).hold("bob", forward()).wait(3.0);
    assert_eq!(play.notes, ["entered ada lane", "touched ada gem-1", "left ada lane"]);
}

#[test]
fn the_dead_drop_what_they_carry_leave_their_zone_and_come_back_whole() {
    let more =
        "start = function(game) game:give('bob', 'gem') game:set('bob', { health = 5, ammo = 1, speed = 0 }) end,
        died = function(game, agent, killer, dropped)
          assert(not agent.alive and not agent.carrying and not dropped.carrier)
          game:note(`{killer} killed {agent}, who dropped {dropped}`)
          game:respawn(agent, { after = 1, at = { 9, 9 } })
        end";
    let things =
        "zones = { { name = 'post', at = { 0, 5 }, radius = 1 } }, objects = { { name = 'gem', at = { 20, 0 } } }";
    let scene = Scene::default().blue("ada", [0., 0.], "").red("bob", [0., 5.], "");
    let mut play = scene.and(&format!("{things}, {}", noting("left spawned", more))).start();
    play.hold("ada", shoot()).wait(0.9);
    assert_eq!(play.notes[2..], ["ada killed bob, who dropped gem", "left bob post"]);
    assert!(!play.arena.has_ended() && play.object("gem").z == 5.0);
    play.wait(0.5);
    let bob = play.summary("bob");
    assert_eq!((bob.alive, bob.health, bob.ammo, bob.deaths, bob.position), (true, 100, 100, 1, [9., 0., 9.]));
    assert_eq!(play.notes[4..], ["spawned bob"]);
    assert!(play.hold("bob", forward()).wait(0.5).distance("bob", [9., 9.]) > 1.0);
}

#[test]
fn a_dropped_object_is_touched_anew_by_a_bystander_but_not_by_its_carrier() {
    let more = "start = function(game) game:give('ada', 'gem') game:after(1, function() game:drop('gem') end) end";
    let scene = Scene::default().blue("ada", [0., 0.], "").blue("bob", [0., 0.82], "");
    let mut play = scene.and(&format!("objects = {{ {{ name = 'gem' }} }}, {}", noting("touched", more))).start();
    assert_eq!(play.wait(2.0).notes, ["touched bob gem"; 2]);
}

#[test]
fn the_second_to_touch_an_object_is_not_told_once_the_first_has_removed_it() {
    let game = "game = { touched = function(game, agent, gem) game:remove(gem) game:note(`{agent} {gem.name} {gem.exists}`) end }";
    let scene = Scene::default().blue("ada", [-0.5, 0.], "").red("bob", [0.5, 0.], "");
    assert_eq!(
        scene.and(&format!("objects = {{ {{ name = 'gem' }} }}, {game}")).start().wait(0.2).notes,
        ["ada gem false"]
    );
}

#[test]
fn hurt_replaces_the_damage_and_nothing_leaves_it() {
    let health_after_a_shot = |answer: &str| {
        let game = format!(
            "game = {{ hurt = function(game, victim, attacker, damage) assert(attacker.name == 'ada') {answer} end }}"
        );
        let mut play = Scene::default().blue("ada", [0., 0.], "ammo = 1").red("bob", [0., 5.], "").and(&game).start();
        play.hold("ada", shoot()).wait(1.0).body("bob").health
    };
    let answers = ["", "return damage * 3", "return 0", "return math.huge", "game:kill(victim)"];
    assert_eq!(answers.map(health_after_a_shot), [95.0, 85.0, 100.0, 0.0, 0.0]);
}

#[test]
fn an_action_is_judged_once_a_tick_and_its_agent_learns_the_result() {
    let rest = "roles = { cook = { actions = { 'stir' } }, guest = {} }, game = { actions = {
        stir = function(game, agent, turns, pot, fast)
          game:note(`{agent} {turns} {pot} {fast}`)
          if turns > 5 then return false, 'too-many' end
        end } }";
    let scene = Scene::default().blue("cook", [0., 0.], "role = 'cook'").blue("guest", [5., 0.], "role = 'guest'");
    let mut play = scene.blue("free", [9., 0.], "").and(rest).start();
    let mut result = |name: &str, action: &str, turns: f64| {
        let arguments = |turns| vec![Value::Number(turns), Value::Text("soup".into()), Value::Truth(true)];
        play.act(name, action, arguments(0.0)).act(name, action, arguments(turns)).wait(0.07);
        let acted = play.game.of(play.id(name)).unwrap().acted.clone().unwrap();
        format!("{} {} {}", acted.name, acted.ok, acted.why)
    };
    assert_eq!(result("cook", "stir", 3.0), "stir true ");
    assert_eq!(result("free", "stir", 9.0), "stir false too-many");
    assert_eq!(result("guest", "stir", 1.0), "stir false not-allowed");
    assert_eq!(result("cook", "taste", 1.0), "taste false no-such-action");
    assert_eq!(play.notes, ["cook 3 soup true", "free 9 soup true"]);
}

#[test]
fn timers_fire_in_order_and_an_every_ends_by_returning_false() {
    let game = "game = { start = function(game)
        game:every(0.5, function() game:note(`every {game.time}`) return game.time < 1.5 end)
        game:after(1, function() game:note('after') game:after(0, function() game:note(`then {game.time > 1}`) end) end)
      end }";
    let mut play = Scene::default().blue("ada", [0., 0.], "").and(game).start();
    assert_eq!(play.wait(3.0).notes, ["every 0.5", "after", "every 1", "then true", "every 1.5"]);
}

#[test]
fn a_game_ends_by_finish_or_on_points_and_never_by_deaths() {
    let result = |hooks: &str| {
        let scene = Scene::default().blue("ada", [0., 0.], "").red("bob", [0., 5.], "");
        let summary = scene.and(&format!("time_limit = 1, game = {{ {hooks} }}")).start().arena.finish();
        (summary.ended.name(), summary.ticks, summary.winner.unwrap_or_default(), summary.reason.unwrap_or_default())
    };
    let expect = |ended, ticks, winner: &str, reason: &str| (ended, ticks, winner.to_owned(), reason.to_owned());
    assert_eq!(result("start = function(game) game:kill('bob') end"), expect("time_limit", 30, "", ""));
    assert_eq!(result("start = function(game) game:score('red', 0.5) end"), expect("time_limit", 30, "red", ""));
    assert_eq!(result("finish = function(game) game:score('gold') end"), expect("time_limit", 30, "humans", ""));
    assert_eq!(
        result("tick = function(game) game:finish({ winner = 'red', reason = 'why' }) end"),
        expect("victory", 1, "red", "why")
    );
    assert_eq!(result("start = function(game) game:score('red') game:finish() end"), expect("victory", 0, "", ""));
}

#[test]
fn a_seat_that_never_spawns_waits_for_the_game() {
    let game = "game = { actions = { call = function(game) game:respawn('bob') end } }";
    let mut play =
        Scene::default().blue("ada", [0., 0.], "").red("bob", [0., 5.], "spawn_at = 'never'").and(game).start();
    assert!(!play.wait(1.0).summary("bob").alive);
    assert!(play.act("ada", "call", Vec::new()).wait(0.1).summary("bob").alive);
}
