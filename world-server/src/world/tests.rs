use std::{convert::Infallible, sync::Arc};

use muss_protocol::{AgentId, Brain, Command, Commands, ItemKind, Speech, Vec2, recording::Difference};

use crate::{EventKind, Plan, Scenario, Script, Weapon, World, body::Boost};

const ADA: AgentId = AgentId(0);
const BOB: AgentId = AgentId(1);

/// Ada faces Bob, her enemy, from five metres. `top` adds keys to the scenario, and `bob` to Bob.
pub(crate) fn plan(top: &str, bob: &str) -> Plan {
    let source = format!(
        "return {{ society = {{ {{ name = 'blue' }}, {{ name = 'red' }} }},
           agents = {{ {{ name = 'ada', association = 'blue' }},
                       {{ name = 'bob', association = 'red', at = {{ 0, 5 }}, {bob} }} }}, {top} }}"
    );
    let scenario = Scenario::load(&Script::from_text("test.lua", &source, &[]), &[], 1).unwrap();
    let Ok(plan) = Plan::new(scenario, 1, None, |_| Ok::<_, Infallible>((Arc::new(Brain::default()), false)));
    plan
}

fn ada(command: Command) -> Commands {
    Commands { commands: vec![(ADA, command)], ..Commands::default() }
}

#[test]
fn events_tell_the_damage_the_weapon_and_the_item() {
    let (mut world, _) = World::new(plan("level = { items = { { kind = 'speed', at = { 0, 0 } } } }", "health = 4"));
    let rifle = Weapon::Gun(world.bodies[0].spec.gun(&world.setting.rules));
    let mut kinds = Vec::new();
    while world.ending().is_none() {
        world.step(&ada(Command { shoot: world.tick() == 0, ..Command::default() }));
        assert_eq!(world.events().len(), world.tick_events().len());
        kinds.extend(world.tick_events().iter().map(|event| event.kind));
    }
    let expected = [
        EventKind::Attack { weapon: rifle },
        EventKind::Pickup { item: ItemKind::Speed },
        EventKind::Hit { victim: BOB, weapon: rifle, damage: 5.0 },
        EventKind::Kill { victim: BOB, weapon: rifle },
    ];
    assert_eq!(kinds, expected);
}

#[test]
fn the_state_digest_sees_what_the_summarys_digest_misses() {
    let play = |change: fn(&mut World), commands: Commands| {
        let (mut world, _) = World::new(plan("radio = { delay = 1 }", ""));
        change(&mut world);
        world.step(&commands);
        let mut moment = world.moment(&Commands::default(), Vec::new());
        world.add_digests(&mut moment);
        moment
    };
    let usual = play(|_| {}, Commands::default());
    assert_eq!(usual.difference(&play(|_| {}, Commands::default())), None);

    let hidden: [fn(&mut World); 4] = [
        |world| world.bodies[0].ready_tick = 50,
        |world| world.bodies[0].vertical_speed = 1.0,
        |world| world.bodies[1].speed_boost = Boost { factor: 1.5, last_tick: 99 },
        |world| world.weapons = crate::weapons::Weapons::new(2, &world.bodies),
    ];
    for change in hidden {
        let changed = play(change, Commands::default());
        assert_eq!(usual.difference(&changed), Some(Difference { agent: None, what: "state" }));
    }

    let speech = Speech { agent: Some(ADA), text: "(tell :sender ada)".into(), group: None };
    let in_the_air = play(|_| {}, Commands { speeches: vec![speech], ..Commands::default() });
    assert_eq!(in_the_air.tick.digest, usual.tick.digest);
    assert_ne!(in_the_air.tick.state_digest, usual.tick.state_digest);
}

#[test]
fn a_recording_with_no_state_digest_is_checked_by_the_rest() {
    let (mut world, _) = World::new(plan("", ""));
    let mut recorded = world.moment(&Commands::default(), Vec::new());
    recorded.tick.digest = world.digest();
    world.bodies[0].walk_velocity = Vec2::X;
    let mut again = world.moment(&Commands::default(), Vec::new());
    world.add_digests(&mut again);
    assert_eq!(recorded.difference(&again), None);
}
