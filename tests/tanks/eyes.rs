//! Tanks with eyes, driven by the goals of ordinary brains.

use crate::scene::{Play, SEEDS, Scene, task_to_reach, velocity, walls};

const EYES: &str = "body = { like = 'tank', senses = { 'sight', 'hearing' } }, sight = { range = 120 }";
const RULES: &str = "(defrule fight (enemy-on-sight) => (assert (goal attack-far)))
                     (defrule search (not (enemy-on-sight)) => (assert (goal seek-enemy)))";
const SCRIPT: &str = "return function(know) return know.enemy_on_sight and 'attack-far' or 'seek-enemy' end";

fn is_dead(play: &Play, agent: usize) -> bool {
    play.snapshot.bodies[agent].health == 0.0
}

#[test]
fn it_turns_round_drives_past_a_wall_and_stops_at_its_place() {
    // The gap at x = 0 is wide enough for a soldier, and too narrow for a tank.
    let level = walls(&[[-30.0, 28.0, -1.0, 32.0], [1.0, 28.0, 30.0, 32.0]]);
    for seed in SEEDS {
        let facing = 72 * seed;
        let tank = format!("{EYES}, brain = 'idle', facing = {facing}, {}", task_to_reach([0.0, 60.0]));
        let mut play = Scene::new(seed, &level).agent([0.0, 0.0], &tank).start();
        let seconds = play.seconds_to_reach(0, [0.0, 60.0], 30.0);
        println!("seed {seed}: arrived after {seconds:?} s");
        assert!(seconds.is_some(), "seed {seed}: it is at {}", play.place(0));
        play.wait(5.0);
        assert!(play.place(0).distance([0.0, 60.0].into()) < 1.0, "seed {seed}: it is at {}", play.place(0));
        assert!(velocity(&play.snapshot.bodies[0]).length() < 0.1, "seed {seed}");
    }
}

#[test]
fn it_stops_as_near_as_it_can_get_to_a_place_at_the_fence_or_in_a_wall() {
    let level = format!("size = {{ 100, 100 }}, {}", walls(&[[-30.0, 20.0, -10.0, 24.0]]));
    for place in [[49.5, 10.0], [-20.0, 21.0]] {
        let tank = format!("{EYES}, brain = 'idle', {}", task_to_reach(place));
        let mut play = Scene::new(1, &level).agent([0.0, 0.0], &tank).start();
        play.wait(20.0);
        assert!(play.place(0).distance(place.into()) < 6.0, "it is at {}", play.place(0));
        assert_eq!(play.until(10.0, |play| velocity(&play.snapshot.bodies[0]).length() > 0.1), None);
    }
}

#[test]
fn two_that_meet_head_on_pass_each_other() {
    let tank = |facing, place| format!("{EYES}, brain = 'idle', facing = {facing}, {}", task_to_reach(place));
    let scene =
        Scene::new(1, "").agent([0.0, -30.0], &tank(0, [0.0, 30.0])).agent([0.0, 30.0], &tank(180, [0.0, -30.0]));
    let mut play = scene.start();
    assert!(
        play.seconds_to_reach(0, [0.0, 30.0], 30.0).is_some() && play.seconds_to_reach(1, [0.0, -30.0], 10.0).is_some()
    );
}

#[test]
fn it_finds_and_kills_an_enemy_by_rules_or_by_a_script() {
    // The enemy is behind the tank and hidden by a wall, in a yard that is small enough to search.
    let level = format!("size = {{ 160, 160 }}, {}", walls(&[[-20.0, -2.0, 20.0, 2.0]]));
    for brain in ["hunt.clp", "hunt.lua", "veteran"] {
        for seed in SEEDS {
            let scene = Scene::new(seed, &level).file("hunt.clp", RULES).file("hunt.lua", SCRIPT);
            let scene = scene.agent([0.0, 20.0], &format!("{EYES}, brain = '{brain}'"));
            let mut play = scene.tank([0.0, -20.0], "association = 'red', brain = 'idle'").start();
            let seconds = play.until(240.0, |play| is_dead(play, 1));
            println!("{brain}, seed {seed}: killed after {seconds:?} s");
            assert!(seconds.is_some(), "{brain}, seed {seed}");
        }
    }
}

#[test]
fn it_fires_from_beyond_a_rifles_range_as_often_as_its_gun_allows() {
    let far_sighted = format!("{EYES}, sight = {{ range = 300 }}, weapon = 'long-gun', brain = 'sentry.clp', ammo = 9");
    let sentry = "(defrule watch => (assert (goal hold)) (assert (tactic fire-on-the-move)))";
    let scene = Scene::new(1, "").file("sentry.clp", sentry).agent([0.0, 0.0], &far_sighted);
    let mut play = scene.tank([150.0, 200.0], "association = 'red', brain = 'idle', health = 200").start();
    // Three hits of 70 are needed, and the gun fires every 5 s.
    let seconds = play.until(20.0, |play| is_dead(play, 1));
    assert!(seconds.is_some_and(|seconds| (11.0..13.0).contains(&seconds)), "{seconds:?}");
    assert_eq!(play.snapshot.bodies[0].ammo, 6);
}

#[test]
fn it_leads_a_moving_target_by_the_speed_of_its_own_shells() {
    let sentry = "(defrule watch => (assert (goal hold)) (assert (tactic fire-on-the-move lead-target)))";
    let scene = Scene::new(1, "").file("sentry.clp", sentry);
    let scene = scene.agent([0.0, 0.0], &format!("{EYES}, brain = 'sentry.clp', ammo = 4"));
    let crossing = format!("association = 'red', brain = 'tank', facing = 90, {}", task_to_reach([200.0, 90.0]));
    let mut play = scene.tank([-50.0, 90.0], &crossing).start();
    assert!(play.until(15.0, |play| is_dead(play, 1)).is_some(), "health {}", play.snapshot.bodies[1].health);
}

#[test]
fn it_flees_from_an_enemy_that_it_sees() {
    let coward = "(defrule run (danger) => (assert (goal flee)))";
    let scene =
        Scene::new(1, "").file("coward.clp", coward).agent([0.0, 0.0], &format!("{EYES}, brain = 'coward.clp'"));
    let mut play = scene.tank([5.0, 20.0], "association = 'red', brain = 'idle'").start();
    assert!(play.until(8.0, |play| play.place(0).distance(play.place(1)) > 40.0).is_some(), "{}", play.place(0));
}
