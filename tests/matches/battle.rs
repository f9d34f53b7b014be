//! `battle` over twenty seeds, checked at every tick.

use std::collections::{BTreeMap, BTreeSet};

use muss::{Arena, Ending, Lineup};
use muss_protocol::{
    AgentId, Level, SolidKind, Vec2,
    geometry::{direction, flat},
    soldier::{self, RADIUS},
    wire,
};

const GOALS: [&str; 13] = [
    "attack-near",
    "attack-far",
    "attack-cover",
    "flee",
    "seek-enemy",
    "seek-friend",
    "seek-health",
    "seek-ammo",
    "seek-cover",
    "backup",
    "go-to",
    "patrol",
    "hold",
];
/// Takes turns at the goals that neither `veteran` nor `classic` chooses.
const ROVER: &str = "return function(know)
  local goals = { 'go-to 0 0', 'go-to 0 0', 'patrol', 'hold', 'seek-cover' }
  return goals[know.time // 4 % #goals + 1]
end";
const TOLERANCE: f32 = 0.02;

fn place(body: &wire::Body) -> Vec2 {
    Vec2::new(body.x, body.z)
}

fn assert_in_the_clear(body: &wire::Body, others: &[wire::Body], level: &Level) {
    assert!(body.y >= 0.0 && place(body).abs().cmple(level.size / 2.0 - RADIUS + TOLERANCE).all(), "{body:?}");
    for solid in
        level.solids.iter().filter(|solid| (place(body) - flat(solid.base)).abs().cmplt(solid.reach() + RADIUS).all())
    {
        let clearance = solid.clearance(place(body)).0;
        let is_inside = if solid.kind == SolidKind::Ramp {
            let along = (place(body) - flat(solid.base)).dot(direction(solid.facing())) / solid.size.z + 0.5;
            clearance < 0.0 && body.y < along * solid.size.y - TOLERANCE
        } else {
            clearance < RADIUS - TOLERANCE && body.y < solid.top() - TOLERANCE
        };
        assert!(!is_inside, "{body:?} is inside {solid:?}");
    }
    for other in others.iter().filter(|other| (other.y - body.y).abs() < soldier::height(true)) {
        assert!(place(other).distance(place(body)) > 2.0 * RADIUS - TOLERANCE, "{body:?} is inside {other:?}");
    }
}

/// Plays one match, and gives how it ended.
fn play_checked(lineup: &Lineup, seed: u64, goals: &mut BTreeSet<String>) -> Ending {
    let mut arena = Arena::new(lineup.plan(seed).unwrap()).unwrap();
    let setting = arena.world().plan().setting().clone();
    // Where and when each agent that is on its way somewhere last made headway.
    let mut headway = BTreeMap::new();
    loop {
        if let Some(ending) = arena.world().ending() {
            return ending;
        }
        goals.extend(arena.step_with(false, |_, _| {}).decisions.into_iter().map(|decision| decision.goal));
        let mut bodies = arena.world().snapshot().bodies;
        let tick = arena.world().tick();
        bodies.retain(|body| body.health > 0.0);
        for (index, body) in bodies.iter().enumerate() {
            assert_in_the_clear(body, &bodies[..index], &setting.level);
            let (anchor, since) = headway.entry(body.agent).or_insert((place(body), tick));
            let has_nowhere_to_go = || {
                let mind = &arena.crew().details([AgentId(body.agent)])[0];
                [
                    "arrived",
                    "standing",
                    "hiding",
                    "ducking",
                    "shooting over cover",
                    "with a friend",
                    "side-stepping and shooting",
                ]
                .contains(&&*mind.behaviour)
            };
            if anchor.distance(place(body)) > 1.0
                || (tick - *since >= 30 && tick.is_multiple_of(30) && has_nowhere_to_go())
            {
                (*anchor, *since) = (place(body), tick);
            }
            assert!(
                tick - *since < setting.ticks(10.0),
                "seed {seed}, tick {tick}: {:?}",
                arena.crew().details([AgentId(body.agent)])
            );
        }
    }
}

#[test]
fn battle_is_won_and_every_goal_is_chosen_with_nobody_stuck_or_inside_anything() {
    let mut goals = BTreeSet::new();
    for brain in ["veteran", "classic"] {
        let lineup =
            Lineup::new("battle").unwrap().brain("humans", brain).brain("horde", brain).brain("monsters", brain);
        let endings: Vec<_> = (1..=20).map(|seed| play_checked(&lineup, seed, &mut goals)).collect();
        let victories = endings.iter().filter(|&&ending| ending == Ending::Victory).count();
        assert!(endings[0] == Ending::Victory && victories >= 18, "{brain}: {endings:?}");
    }
    let folder = crate::support::Folder::default().with("rover.lua", ROVER);
    let rover = folder.path("rover.lua").display().to_string();
    play_checked(&Lineup::new("battle").unwrap().brain("humans", &rover).stop_after(1800), 1, &mut goals);
    assert_eq!(goals, GOALS.map(String::from).into());
}

#[test]
fn the_standard_level_is_as_large_as_the_thesis_and_fair_to_each_corner() {
    let plan = Lineup::new("battle").unwrap().plan(1).unwrap();
    let level = &plan.setting().level;
    let agents = plan.setting().society.members().len();
    let crates = level.solids.iter().filter(|solid| solid.kind == SolidKind::Crate).count();
    assert!(agents == 22 && crates >= 20 && level.solids.len() - crates >= 170);
    assert_eq!(level.cells().element_product(), 40_000.0);
    for solid in &level.solids {
        assert!(
            level.solids.iter().any(|turned| flat(turned.base) == flat(solid.base).perp() && turned.size == solid.size)
        );
    }
}
