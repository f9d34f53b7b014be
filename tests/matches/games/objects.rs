//! How objects block, move and are pushed.

use muss_protocol::{Command, Vec2};

use crate::scene::{Play, Scene, forward, shoot};

fn place_of(play: &Play, object: &str) -> Vec2 {
    Vec2::new(play.object(object).x, play.object(object).z)
}

/// How far this many agents, side by side, push a crate in five seconds.
fn metres_pushed(pushers: usize, mass: f32) -> f32 {
    let names = &["a", "b", "c"][..pushers];
    let mut scene = Scene::default();
    for (name, x) in names.iter().zip([0.0, 0.9, -0.9]) {
        scene = scene.blue(name, [x, -3.0], "");
    }
    let mut play =
        scene.and(&format!("objects = {{ {{ name = 'crate', mass = {mass}, size = {{ 3, 1.2, 3 }} }} }}")).start();
    for name in names {
        play.hold(name, forward());
    }
    let moved = place_of(play.wait(5.0), "crate");
    assert!(moved.x.abs() < 0.01 && play.place("a").y < moved.y - 1.85, "{moved} {}", play.place("a"));
    moved.y
}

#[test]
fn each_pusher_moves_up_to_100_kg() {
    for (pushers, too_heavy, light_enough) in [(1, 100.0, 70.0), (1, 150.0, 5.0), (2, 200.0, 150.0), (3, 300.0, 240.0)]
    {
        assert_eq!(metres_pushed(pushers, too_heavy), 0.0);
        let metres = metres_pushed(pushers, light_enough);
        assert!((2.0..25.0).contains(&metres), "{pushers} moved {light_enough} kg by {metres} m");
    }
}

#[test]
fn a_pushed_crate_stops_at_a_wall_a_body_and_a_heavy_crate() {
    let crate_ahead = "{ name = 'crate', mass = 30, at = { 0, 3 } }";
    let pushed = |scene: Scene, more: &str| {
        let mut play = scene.blue("ada", [0., 0.], "").and(&format!("objects = {{ {crate_ahead}, {more} }}")).start();
        place_of(play.hold("ada", forward()).wait(6.0), "crate").y
    };
    let by_wall = pushed(Scene::default().level("walls = { { at = { 0, 8.5 }, size = { 9, 3, 1 } } }"), "");
    let by_body = pushed(Scene::default().blue("bob", [0., 8.4], ""), "");
    let by_load = pushed(Scene::default(), "{ name = 'load', mass = 5000, at = { 0, 8.75 } }");
    for stopped_at in [by_wall, by_body, by_load] {
        assert!((stopped_at - 7.25).abs() < 0.1, "{by_wall} {by_body} {by_load}");
    }
}

#[test]
fn a_ball_runs_ahead_of_its_kicker_and_a_hard_kick_bounces_off_a_thin_wall() {
    let ball = "objects = { { name = 'ball', mass = 0.5, at = { 0, 3 } } }";
    let mut play = Scene::default().blue("ada", [0., 0.], "").and(ball).start();
    assert!(place_of(play.hold("ada", forward()).wait(1.5), "ball").y > play.place("ada").y + 1.2);

    let kick = "game = { start = function(game) game:set('ball', { velocity = { 0, 30 } }) end }";
    let scene =
        Scene::default().blue("ada", [9., 0.], "").level("walls = { { at = { 0, 10 }, size = { 9, 3, 0.2 } } }");
    let mut play = scene.and(&format!("{ball}, {kick}")).start();
    assert!(place_of(play.wait(1.0), "ball").y < 3.0, "{}", place_of(&play, "ball"));
    let at_rest = place_of(play.wait(30.0), "ball");
    assert!(at_rest == place_of(play.wait(1.0), "ball") && at_rest.abs().max_element() < 50.0);
}

#[test]
fn a_door_blocks_walking_sight_and_shots_until_the_game_opens_it() {
    let rest = "objects = { { name = 'door', at = { 0, 5 }, size = { 6, 3, 0.4 }, solid = true } },
        game = { actions = { open = function(game) game:set('door', { solid = false }) end } }";
    let mut play = Scene::default().blue("ada", [0., 0.], "").red("bob", [0., 15.], "").and(rest).start();
    play.hold("ada", Command { forward: 1.0, ..shoot() }).wait(3.0);
    assert!(play.place("ada").y < 4.5 && play.summary("ada").sees.is_empty() && play.body("bob").health == 100.0);
    play.act("ada", "open", Vec::new()).wait(1.0);
    assert!(play.place("ada").y > 8.0 && play.summary("ada").sees == ["bob"] && play.body("bob").health < 100.0);
}

#[test]
fn a_door_that_closes_on_an_agent_moves_it_aside() {
    let rest = "objects = { { name = 'door', at = { 0, 0.2 }, size = { 6, 3, 2 } } },
        game = { start = function(game) game:after(0.5, function() game:set('door', { solid = true }) end) end }";
    let mut play = Scene::default().blue("ada", [0., 0.], "facing = 180").and(rest).start();
    assert!((-2.5..-1.19).contains(&play.wait(1.0).place("ada").y), "{}", play.place("ada"));
    assert!(play.hold("ada", forward()).wait(1.0).place("ada").y < -4.0);
}

#[test]
fn an_object_keeps_to_its_route_or_bounces_between_walls() {
    let objects =
        "objects = { { name = 'guard', at = { 20, 0 }, route = { { 20, 4 }, { 24, 4 }, { 20, 0 } }, speed = 4 },
        { name = 'sheep', velocity = { 0, 40 } } }";
    let walls = "walls = { { at = { 0, 5 }, size = { 4, 3, 0.2 } }, { at = { 0, -5 }, size = { 4, 3, 0.2 } } }";
    let mut play = Scene::default().blue("ada", [-20., 0.], "").level(walls).and(objects).start();
    assert!(place_of(play.wait(1.5), "guard").distance(Vec2::new(22.0, 4.0)) < 0.3);
    assert!(!play.until(5.0, |play| place_of(play, "sheep").y.abs() > 5.0));
    assert!(
        play.until(1.0, |play| place_of(play, "sheep").y < -3.0)
            && play.until(1.0, |play| place_of(play, "sheep").y > 3.0)
    );
}

#[test]
fn an_agent_senses_the_objects_in_view_and_those_that_it_touches() {
    let objects = "objects = { { name = 'ahead', at = { 3, 8 } }, { name = 'behind', at = { 0, -5 } }, { name = 'heel', at = { 0, -0.6 } },
        { name = 'walled', at = { -6, 12 } }, { name = 'distant', at = { 9, 45 } }, { name = 'door', at = { 8, 9 }, solid = true } }";
    let scene = || Scene::default().level("walls = { { at = { -5, 10 }, size = { 4, 3, 1 } } }").and(objects);
    let sensed = |more: &str| {
        let mut play = scene().blue("ada", [0., 0.], more).start();
        play.tick();
        let sight = play.game.percepts[0].sight.clone().unwrap();
        (sight.sightings.iter().map(|seen| &*seen.identity.name).collect::<Vec<_>>().join(" "), sight.horizon.round())
    };
    assert_eq!(sensed(""), ("heel ahead door".into(), 40.0));
    assert_eq!(sensed("sight = { memory = 2 }"), ("heel ahead".into(), 9.0));
    assert_eq!(sensed("body = { senses = { 'hearing' } }"), ("heel".into(), 0.0));
}
