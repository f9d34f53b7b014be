//! One or two tanks, and what is in their way.

use muss_protocol::{AgentId, Command, Vec2, geometry::direction};

use crate::scene::{BRAINS, Play, SEEDS, Scene, task_to_reach, velocity, walls};

const START: [f32; 2] = [0.0, -70.0];
const GOAL: [f32; 2] = [0.0, 70.0];

fn crossing(seed: u64, brain: &str, level: &str) -> Play {
    Scene::new(seed, level).tank_near(START, brain, &task_to_reach(GOAL)).start()
}

/// Returns, for each seed, the seconds that the tank takes to reach the goal.
fn crossing_times(what: &str, brain: &str, level: &str, limit: f32) -> Vec<Option<f32>> {
    let times: Vec<_> = SEEDS.map(|seed| crossing(seed, brain, level).seconds_to_reach(0, GOAL, limit)).collect();
    println!("{what}, {brain}: {times:.0?}");
    times
}

#[test]
fn tanks_drive_round_each_shape_of_obstacle() {
    for shape in ["size = { 24, 5, 24 }", "size = { 24, 5, 24 }, facing = 45", "size = { 60, 5, 12 }", "radius = 15"] {
        let level = format!("obstacles = {{ {{ at = {{ 0, 0 }}, {shape} }} }}");
        for brain in BRAINS {
            assert!(crossing_times(shape, brain, &level, 40.0).iter().all(Option::is_some), "{brain}, {shape}");
        }
    }
}

#[test]
fn a_tank_drives_through_the_place_of_an_obstacle_that_was_just_destroyed() {
    for (seed, brain) in SEEDS.flat_map(|seed| BRAINS.map(|brain| (seed, brain))) {
        let mut play = Scene::new(seed, "obstacles = { { at = { 0, 0 }, size = { 30, 5, 20 }, health = 40 } }")
            .tank_near(START, brain, &task_to_reach(GOAL))
            .tank([-40.0, 0.0], "brain = 'idle', facing = 90, ammo = 1")
            .start();
        let has_met_it = |play: &Play| !play.arena.crew().details([AgentId(0)])[0].echoes.is_empty();
        play.until(20.0, has_met_it).unwrap();
        play.overrides.push((AgentId(1), Command { shoot: true, ..Command::default() }));
        play.until(1.0, |play| play.snapshot.ruins.len() == 1 && !play.snapshot.debris.is_empty()).unwrap();
        let is_inside = |play: &Play| play.place(0).abs().cmplt(Vec2::new(14.0, 5.0)).all();
        assert!(play.until(15.0, is_inside).is_some(), "{brain}, seed {seed}");
        assert!(play.seconds_to_reach(0, GOAL, 20.0).is_some(), "{brain}, seed {seed}");
    }
}

#[test]
fn a_tank_crosses_500_pieces_of_debris_and_pushes_them_aside() {
    for (seed, brain) in SEEDS.flat_map(|seed| BRAINS.map(|brain| (seed, brain))) {
        let mut play = crossing(seed, brain, "debris = { { at = { 0, 0 }, size = { 12, 60 }, count = 500 } }");
        let before = play.snapshot.debris.clone();
        let littered = play.seconds_to_reach(0, GOAL, 60.0);
        let clear = crossing(seed, brain, "").seconds_to_reach(0, GOAL, 60.0);
        let moved = before.iter().zip(&play.snapshot.debris).filter(|(before, after)| before != after).count();
        assert!(before.len() == 500 && moved > 100, "{moved} moved");
        assert!(littered.unwrap() < 1.2 * clear.unwrap(), "{littered:?} against {clear:?}");
    }
}

#[test]
fn a_tank_reverses_to_a_place_just_behind_it_and_turns_for_a_far_one() {
    for (seed, brain) in SEEDS.flat_map(|seed| BRAINS.map(|brain| (seed, brain))) {
        for (goal, reverses) in [([0.0, -18.0], true), ([0.0, -90.0], false)] {
            let mut play = Scene::new(seed, "").tank_near([0.0; 2], brain, &task_to_reach(goal)).start();
            play.seconds_to_reach(0, goal, 20.0).unwrap();
            let body = &play.snapshot.bodies[0];
            assert_eq!(velocity(body).dot(direction(body.facing)) < 0.0, reverses, "{brain}, seed {seed}");
        }
    }
}

#[test]
fn a_tank_recovers_from_a_ram() {
    for (seed, brain) in SEEDS.flat_map(|seed| BRAINS.map(|brain| (seed, brain))) {
        let mut play = Scene::new(seed, "")
            .tank([0.0, -30.0], &format!("brain = '{brain}', {}", task_to_reach(GOAL)))
            .tank([-29.0, -2.0], "brain = 'idle', facing = 90")
            .start();
        play.overrides.push((AgentId(1), Command { forward: 1.0, ..Command::default() }));
        // The victim is held at full throttle until it is hit, so that it cannot give way.
        play.overrides.push((AgentId(0), Command { forward: 1.0, ..Command::default() }));
        assert!(play.until(8.0, |play| play.snapshot.bodies[0].velocity_x > 2.0).is_some(), "seed {seed}: no ram");
        play.overrides.clear();
        // The rammer may stop in its way, and tank-classic waits up to 12 s for an ally.
        assert!(play.seconds_to_reach(0, GOAL, 40.0).is_some(), "{brain}, seed {seed}");
    }
}

#[test]
fn two_that_meet_head_on_both_get_past() {
    for (seed, brain) in SEEDS.flat_map(|seed| BRAINS.map(|brain| (seed, brain))) {
        let mut play = Scene::new(seed, "")
            .tank(START, &format!("brain = '{brain}', {}", task_to_reach(GOAL)))
            .tank(GOAL, &format!("brain = '{brain}', facing = 180, {}", task_to_reach(START)))
            .start();
        let time = play.until(60.0, |play| play.place(0).y > 60.0 && play.place(1).y < -60.0);
        println!("head-on, {brain}, seed {seed}: {time:.0?}");
        assert!(time.is_some(), "{brain}, seed {seed}");
    }
}

#[test]
fn tank_leaves_a_u_shaped_trap() {
    let trap = walls(&[[-26.0, 20.0, 26.0, 22.0], [-26.0, -30.0, -24.0, 20.0], [24.0, -30.0, 26.0, 20.0]]);
    let [tank, _classic] = BRAINS.map(|brain| crossing_times("trap", brain, &trap, 180.0));
    assert!(tank.iter().all(Option::is_some));
}

/// The maze is walled in, with one exit. The way doubles back twice, and passes a dead end.
#[test]
fn tank_solves_a_simple_maze() {
    let maze = walls(&[
        [-62.0, -92.0, 62.0, -90.0],
        [-62.0, -90.0, -60.0, 42.0],
        [60.0, -90.0, 62.0, 42.0],
        [-60.0, -46.0, 35.0, -44.0],
        [-35.0, -6.0, 60.0, -4.0],
        [-1.0, -26.0, 1.0, -6.0],
        [-60.0, 40.0, 35.0, 42.0],
        [9.0, 16.0, 11.0, 40.0],
    ]);
    let [tank, _classic] = BRAINS.map(|brain| crossing_times("maze", brain, &maze, 400.0));
    assert!(tank.iter().all(Option::is_some));
}
