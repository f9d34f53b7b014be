//! Sight, hearing and touch.

use muss_protocol::{Command, Percept, SoundKind, Thing, Touched, wire};

use crate::scene::{Play, Scene, crouch, forward, shoot};

fn seen_by_ada(scene: Scene) -> Vec<String> {
    scene.start().wait(0.2).summary("ada").sees
}

fn ada() -> Scene {
    Scene::default().blue("ada", [0.0, 0.0], "")
}

#[test]
fn sight_ends_at_its_range() {
    assert_eq!(seen_by_ada(ada().red("near", [0.0, 39.9], "").red("far", [2.0, 40.1], "")), ["near"]);
}

#[test]
fn sight_ends_at_its_angle() {
    let at = |degrees: f32| [10.0 * degrees.to_radians().sin(), 10.0 * degrees.to_radians().cos()];
    let scene = ada().red("inside", at(59.0), "").red("outside", at(-61.0), "").red("behind", at(180.0), "");
    assert_eq!(seen_by_ada(scene), ["inside"]);
}

#[test]
fn a_wall_hides_a_soldier_and_is_reported_ahead() {
    let scene = ada().red("hidden", [0.0, 20.0], "").red("beside", [12.0, 20.0], "");
    let mut play = scene.level("walls = { { at = { 0, 10 }, size = { 8, 3, 1 } } }").start();
    assert_eq!(play.wait(0.2).summary("ada").sees, ["beside"]);
    assert!((play.percepts[0].sight.as_ref().unwrap().wall_ahead.unwrap() - 9.5).abs() < 0.01);
}

#[test]
fn a_pillar_hides_what_is_behind_its_round_side_and_not_what_is_over_it() {
    let scene = ada().red("hidden", [1.9, 20.0], "").red("beside", [-2.1, 20.0], "").red("over", [20.0, 20.0], "");
    let pillars = "pillars = { { at = { 0, 10 }, radius = 1 }, { at = { 10, 10 }, radius = 1, height = 1.5 } }";
    assert_eq!(seen_by_ada(scene.level(pillars)), ["beside", "over"]);
}

#[test]
fn a_low_crate_hides_only_a_crouching_soldier() {
    let mut play = ada().red("bob", [0.0, 10.5], "").level("crates = { { at = { 0, 9 } } }").start();
    assert_eq!(play.wait(0.2).summary("ada").sees, ["bob"]);
    assert!(play.hold("bob", crouch()).wait(0.2).summary("ada").sees.is_empty());
}

#[test]
fn a_look_reports_the_nearest_things_up_to_its_memory() {
    let scene = Scene::default().blue("ada", [0.0, 0.0], "sight = { memory = 2 }");
    let scene = scene.red("third", [0.0, 9.0], "").red("first", [1.0, 3.0], "").red("second", [-2.0, 6.0], "");
    assert_eq!(seen_by_ada(scene), ["first", "second"]);
}

#[test]
fn items_crates_and_incoming_shots_are_seen() {
    let level = "crates = { { at = { 5, 9 } } }, items = { { kind = 'ammo', at = { -5, 9 } } }";
    let mut play = ada().red("bob", [0.0, 30.0], "facing = 180").level(level).start();
    play.hold("bob", shoot()).wait(1.0);
    let sights = play.percepts_of("ada").filter_map(|percept| percept.sight.as_ref());
    let things: Vec<_> = sights.flat_map(|sight| &sight.sightings).map(|sighting| sighting.thing).collect();
    assert!(things.iter().any(|thing| matches!(thing, Thing::Item { .. })));
    assert!(things.iter().any(|thing| matches!(thing, Thing::Crate { .. })));
    assert!(things.iter().any(|thing| matches!(thing, Thing::Shot { .. })));
}

/// Bob does something for a moment, at this distance from ada and behind a wall.
fn is_heard(metres: f32, command: Command) -> bool {
    let scene = Scene::default().blue("ada", [0.0, 0.0], "hearing = { every = 1 }").red("bob", [0.0, metres], "");
    let mut play = scene.level("walls = { { at = { 0, 5 }, size = { 20, 3, 1 } } }").start();
    play.hold("bob", command).wait(1.0);
    assert_eq!(play.summary("bob").sounds_heard, 0, "nobody hears their own sounds");
    play.summary("ada").sounds_heard > 0
}

#[test]
fn sounds_are_heard_as_far_as_they_carry_and_no_farther() {
    for (command, carry) in [(forward(), 25.0), (Command { crouch: true, ..forward() }, 20.0), (shoot(), 35.0)] {
        assert!(is_heard(carry - 0.2, command), "{command:?}");
        assert!(!is_heard(carry + 0.2, command), "{command:?}");
    }
    assert!(!is_heard(8.0, Command::default()));
}

#[test]
fn a_sound_shrinks_five_metres_a_second() {
    let mut play = ada().red("bob", [0.0, 10.0], "").start();
    play.hold("bob", shoot()).tick();
    let radii = |play: &Play| {
        play.arena
            .world()
            .snapshot()
            .sounds
            .iter()
            .map(|sound| (sound.kind(), sound.radius.round()))
            .collect::<Vec<_>>()
    };
    assert_eq!(radii(&play), [(SoundKind::Shot, 20.0)]);
    assert_eq!(radii(play.hold("bob", Command::default()).wait(2.0)), [(SoundKind::Shot, 10.0)]);
    assert_eq!(radii(play.wait(2.1)), []);
}

#[test]
fn a_hit_is_felt_with_its_direction() {
    let mut play = ada().red("bob", [5.0, 0.0], "facing = -90").start();
    play.hold("bob", shoot()).wait(0.2);
    let hit = play.percepts_of("ada").flat_map(|percept| &percept.touches).next().unwrap();
    assert_eq!(hit.touched, Touched::Hit);
    assert!((hit.heading - 90.0).abs() < 2.0);
}

#[test]
fn a_percept_crosses_the_link_bit_for_bit() {
    use prost::Message;
    let mut play = Play::new(&muss::Lineup::new("battle").unwrap(), 1);
    let society = play.arena.world().plan().setting().society.clone();
    for percept in &play.wait(25.0).percepts {
        let sent = wire::Percept::from(percept).encode_to_vec();
        let received = Percept::from_wire(wire::Percept::decode(&sent[..]).unwrap(), &society).unwrap();
        // Unlike `==`, the text tells a negative zero from a plain one.
        assert_eq!(format!("{received:?}"), format!("{percept:?}"));
    }
}
