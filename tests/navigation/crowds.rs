//! Many soldiers at once: giving way, keeping together, and each searching within its own budget.

use muss::Arena;
use muss_agent::SEARCH_BUDGET;
use muss_protocol::{AgentId, Finder, IVec2, Random, Touched, Vec2, wire};

use crate::{maps::text_of, scene::Scene};

const DOORWAY: &str = "size = { 60, 80 },
    walls = { { at = { -15.75, 0 }, size = { 28.5, 3, 1 } }, { at = { 15.75, 0 }, size = { 28.5, 3, 1 } } }";

/// Plays until all have arrived, or for three minutes at most, and returns how many have.
fn arrivals(arena: &mut Arena, has_arrived: impl Fn(&wire::Body) -> bool) -> usize {
    loop {
        for _ in 0..30 {
            arena.step();
        }
        let bodies = arena.snapshot().bodies;
        let count = bodies.iter().filter(|body| has_arrived(body)).count();
        if count == bodies.len() || arena.world().tick() >= 180 * 30 {
            println!("{count} have arrived after {} s", arena.world().tick() / 30);
            return count;
        }
    }
}

fn place(body: &wire::Body) -> Vec2 {
    Vec2::new(body.x, body.z)
}

fn going_to(goal: Vec2, more: &str) -> String {
    format!("task = {{ go_to = {{ {}, {} }} }}, {more}", goal.x, goal.y)
}

#[test]
fn two_who_meet_head_on_pass_on_the_right_without_touching() {
    let scene = Scene::default().blue("ada", [0.0, -10.0], &going_to(Vec2::Y * 10.0, ""));
    let mut play = scene.blue("bob", [0.0, 10.0], &going_to(Vec2::Y * -10.0, "facing = 180")).start();
    assert!(play.until(3.0, |play| play.place("ada").y > play.place("bob").y));
    assert!(play.place("ada").x < -0.2 && play.place("bob").x > 0.2, "each gives way");
    assert!(play.wait(2.5).distance("ada", [0.0, 10.0]) < 1.0 && play.distance("bob", [0.0, -10.0]) < 1.0);
    assert!(
        play.percepts
            .iter()
            .flat_map(|percept| &percept.touches)
            .all(|touch| !matches!(touch.touched, Touched::Agent(_)))
    );
}

#[test]
fn two_hundred_cross_a_doorway_in_both_directions() {
    for (finder, _) in Finder::NAMES {
        let crowd =
            |scene: Scene, name, z: f32| scene.blue(name, [0.0, z], &going_to(Vec2::Y * -2.0 * z, "count = 100"));
        let scene = crowd(crowd(Scene::default(), "south", -14.0), "north", 14.0);
        let mut arena = scene.level(&format!("{DOORWAY}, navigation = {{ finder = '{finder}' }}")).start().arena;
        let has_arrived =
            |body: &wire::Body| place(body).distance(Vec2::Y * if body.agent < 100 { 28.0 } else { -28.0 }) < 10.0;
        assert_eq!(arrivals(&mut arena, has_arrived), 200, "{finder}");
    }
}

#[test]
fn nobody_whose_own_place_is_just_beyond_a_doorway_stops_in_it() {
    let start = |number: u32| {
        Vec2::new(
            (number % 10) as f32 * 2.0 - 9.0,
            (8 + number % 100 / 10 * 2) as f32 * if number < 100 { -1.0 } else { 1.0 },
        )
    };
    let goal = |number| start(number).with_y(-start(number).y);
    let add =
        |scene: Scene, number| scene.blue(&format!("s{number}"), start(number).into(), &going_to(goal(number), ""));
    let mut arena = (0..200).fold(Scene::default(), add).level(DOORWAY).start().arena;
    assert_eq!(arrivals(&mut arena, |body| place(body).distance(goal(body.agent)) < 5.0), 200);
}

#[test]
fn a_squad_that_keeps_together_waits_for_its_stragglers() {
    let spread = |tactics: &str| {
        let rules = format!("(deffacts habits (say position) {tactics})");
        let member = |scene: Scene, (name, z)| scene.blue(name, [0.0, z], &going_to(Vec2::Y * 45.0, "brain = 'b.clp'"));
        let squad = [("ada", -25.0), ("bob", -35.0), ("eve", -48.0)].into_iter().fold(Scene::default(), member);
        let mut play = squad.file("b.clp", &rules).start();
        assert!(play.until(20.0, |play| play.place("ada").y > 35.0));
        play.place("ada").distance(play.place("eve"))
    };
    let apart = spread("");
    let together = spread("(tactic keep-together)");
    assert!(apart > 20.0 && together < 12.0, "{apart} and {together}");
}

/// A thousand soldiers in rooms, each with somewhere far to go from the first tick. Also returns their goals.
fn thousand(finder: &str) -> (Scene, Vec<Vec2>) {
    let mut random = Random::new(1);
    let size = IVec2::splat(80);
    let is_door = |cell: IVec2| (cell.x + cell.y + cell.x / 10 * 3 + cell.y / 10 * 5) % 10 == 4;
    let map =
        text_of(size, |cell| (cell.x % 10 != 0 && cell.y % 10 != 0) || (is_door(cell) && cell.x % 10 != cell.y % 10));
    let mut in_a_room = || Vec2::from([0; 2].map(|_| random.below(8) as f32 * 20.0 + random.between(4.0, 18.0) - 80.0));
    let walks: Vec<_> = (0..1000).map(|_| (in_a_room(), in_a_room())).collect();
    let add = |scene: Scene, (number, &(start, goal)): (usize, &(Vec2, Vec2))| {
        scene.agent(&format!("s{number}"), ["blue", "gold"][number % 2], start.into(), &going_to(goal, ""))
    };
    let scene = walks.iter().enumerate().fold(Scene::default(), add).file("rooms.map", &map);
    (
        scene.level(&format!("map = 'rooms.map', navigation = {{ finder = '{finder}' }}")),
        walks.iter().map(|walk| walk.1).collect(),
    )
}

#[test]
fn a_thousand_who_ask_at_once_are_all_served_within_the_budget_of_each_tick() {
    for (finder, max_ticks) in [("astar", 120), ("hpa", 15), ("navmesh", 15)] {
        let (scene, goals) = thousand(finder);
        let mut arena = scene.start().arena;
        let mut waiting = Vec::from_iter(0..1000);
        let mut peak_work = 0;
        while !waiting.is_empty() {
            arena.step();
            assert!(arena.world().tick() <= max_ticks, "{finder}: {} are still waiting", waiting.len());
            let minds = arena.crew().details((0..1000).map(AgentId));
            peak_work = minds.iter().map(|mind| mind.search_work).fold(peak_work, u32::max);
            let leads_there = |mind: &wire::MindDetail, goal: Vec2| {
                mind.path.last().is_some_and(|&end| goal.distance(end.into()) < 1.0)
            };
            waiting.retain(|&agent| !leads_there(&minds[agent], goals[agent]) && minds[agent].behaviour != "arrived");
        }
        assert!((SEARCH_BUDGET / 2..=SEARCH_BUDGET).contains(&peak_work), "{finder}: {peak_work}");
    }
}

#[test]
fn their_match_is_the_same_in_one_process_and_in_several() {
    for (finder, _) in Finder::NAMES {
        let folder = thousand(finder).0.save();
        let digest = |how| folder.run(&format!("run scene.lua --ticks 45 --json {how}")).json()["digest"].take();
        assert_eq!(digest("--in-process"), digest("--processes association"), "{finder}");
    }
}
