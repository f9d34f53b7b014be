//! What emerges from many tanks, none of which knows of a formation.

use muss_protocol::{Vec2, geometry::heading, tank::RADIUS, wire};

use crate::scene::{BRAINS, Play, SEEDS, Scene, place, task_to_reach, velocity, walls};

const PREY: &str = "association = 'red', brain = 'idle'";
const ROVING_PREY: &str = "association = 'red', brain = 'tank-player',
    task = { patrol = { { 0, 150 }, { 150, 150 }, { 150, -100 }, { -100, -100 } } }";

/// Whether at least seven are within 25 m of agent 0, with no gap of 180 degrees between them.
fn is_surrounded(play: &Play) -> bool {
    let offsets = play.places().skip(1).map(|place| place - play.place(0));
    let mut bearings: Vec<_> = offsets.filter(|offset| offset.length() < 25.0).map(heading).collect();
    bearings.sort_by(f32::total_cmp);
    bearings.len() >= 7
        && bearings.windows(2).all(|pair| pair[1] - pair[0] < 180.0)
        && bearings[bearings.len() - 1] - bearings[0] > 180.0
}

/// Returns the share of the second minute for which a still target is surrounded.
fn share_surrounded(seed: u64, brain: &str) -> f32 {
    let mut play = Scene::new(seed, "").tank([0.0; 2], PREY).tanks_in_rows(8, -150.0, brain, "").start();
    let first = play.until(60.0, is_surrounded);
    play.wait(60.0 - first.unwrap_or(60.0));
    let mut ticks = Vec::new();
    play.watch(60.0, |play| ticks.push(is_surrounded(play)));
    let share = ticks.iter().filter(|&&is_surrounded| is_surrounded).count() as f32 / ticks.len() as f32;
    println!("siege, {brain}, seed {seed}: first at {first:.0?} s, and for {share:.2} of the second minute");
    share
}

#[test]
fn eight_tanks_from_one_side_surround_a_still_target() {
    for seed in SEEDS {
        let [tank, classic] = BRAINS.map(|brain| share_surrounded(seed, brain));
        assert!(tank > 0.5 && classic > 0.0, "seed {seed}");
    }
}

#[test]
fn they_trail_a_moving_target_as_a_pack() {
    for seed in SEEDS {
        let mut play = Scene::new(seed, "").tank([0.0; 2], ROVING_PREY).tanks_in_rows(8, -80.0, "tank", "").start();
        play.wait(45.0);
        let mut farthest = 0.0_f32;
        let mut ticks = 0;
        let mut behind = 0;
        play.watch(60.0, |play| {
            let centre = play.places().skip(1).sum::<Vec2>() / 8.0;
            farthest = play.places().map(|place| place.distance(play.place(0))).fold(farthest, f32::max);
            ticks += 1;
            behind += u32::from((centre - play.place(0)).dot(velocity(&play.snapshot.bodies[0])) < 0.0);
        });
        println!("pack, seed {seed}: all within {farthest:.0} m, and behind for {behind} of {ticks} ticks");
        assert!(farthest < 70.0 && behind > ticks * 8 / 10, "seed {seed}");
    }
}

/// Counts the pairs of tanks that have come to touch since `before`, while closing at over 2 m/s.
fn crashes(before: &[wire::Body], after: &[wire::Body]) -> usize {
    let touch = |bodies: &[wire::Body], one: usize, other: usize| {
        place(&bodies[one]).distance(place(&bodies[other])) < 2.0 * RADIUS + 0.01
    };
    let pairs = (0..after.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    let is_fast = |&(one, other): &(usize, usize)| {
        let line = (place(&before[other]) - place(&before[one])).normalize();
        (velocity(&before[one]) - velocity(&before[other])).dot(line) > 2.0
    };
    pairs.filter(|&(one, other)| touch(after, one, other) && !touch(before, one, other)).filter(is_fast).count()
}

/// Counts the crashes among fifty allies over two minutes, which is a hundred tank-minutes.
fn crashes_in_a_hunt(seed: u64, brain: &str, prey: &str) -> usize {
    let mut play = Scene::new(seed, "").tank([0.0; 2], prey).tanks_in_rows(50, -80.0, brain, "").start();
    let mut before = play.snapshot.bodies.clone();
    let mut count = 0;
    play.watch(120.0, |play| {
        count += crashes(&before[1..], &play.snapshot.bodies[1..]);
        before.clone_from(&play.snapshot.bodies);
    });
    count
}

#[test]
fn fifty_allies_crash_less_than_once_in_ten_tank_minutes() {
    for (what, prey) in [("still", PREY), ("moving", ROVING_PREY)] {
        let [tank, classic] = BRAINS.map(|brain| [1, 2, 3].map(|seed| crashes_in_a_hunt(seed, brain, prey)));
        println!("crashes in 100 tank-minutes, {what} target: tank {tank:?}, tank-classic {classic:?}");
        assert!(tank.iter().all(|&count| count < 10));
    }
}

/// Returns the seconds until 45 tanks, and until all 50, are through a gap of 16 m in a wall that crosses the field.
fn seconds_through_a_gap(seed: u64, brain: &str, limit: f32) -> [Option<f32>; 2] {
    let wall = walls(&[[-450.0, -2.0, -8.0, 2.0], [8.0, -2.0, 450.0, 2.0]]);
    let mut play = Scene::new(seed, &wall).tanks_in_rows(50, -50.0, brain, &task_to_reach([0.0, 150.0])).start();
    let Some(most) = play.until(limit, |play| play.places().filter(|place| place.y > 2.0).count() >= 45) else {
        return [None, None];
    };
    let rest = play.until(limit - most, |play| play.places().all(|place| place.y > 2.0));
    [Some(most), rest.map(|rest| most + rest)]
}

#[test]
fn fifty_pass_a_gap_in_at_most_70_percent_of_the_classic_time() {
    const LIMIT: f32 = 400.0;
    for seed in SEEDS {
        let [tank, classic] = BRAINS.map(|brain| seconds_through_a_gap(seed, brain, LIMIT));
        println!("gap, seed {seed}: tank {tank:.0?} s, tank-classic {classic:.0?} s");
        for (tank, classic) in tank.into_iter().zip(classic) {
            assert!(tank.is_some_and(|tank| tank <= 0.7 * classic.unwrap_or(LIMIT)), "seed {seed}");
        }
    }
}
