//! A program of the user's own, which plays matches through the crates.

use std::{
    path::Path,
    sync::{Arc, mpsc},
};

use muss::{
    AgentId, Arena, Command, Ending, Error, Failure, Lineup, Reasoner, Sighting, Thing, Turn, catalogue, geometry,
    kqml::Element,
};
use muss_agent::Workshop;
use muss_protocol::{Commands, recording::Reader};
use muss_world::{Plan, Scenario, World};

use crate::HERE;

/// Shoots at the enemy that it saw last, and tells its friends of it.
#[derive(Default)]
struct Hunter {
    heading: f32,
}

impl Reasoner for Hunter {
    fn decide(&mut self, turn: &mut Turn) -> Command {
        for &Sighting { thing, position } in turn.percept.sight.iter().flat_map(|sight| &sight.sightings) {
            match thing {
                Thing::Agent { id, velocity: _, facing: _, crouching: _ } if turn.is_enemy(id) => {
                    self.heading = geometry::heading(geometry::flat(position - turn.percept.position));
                    turn.say("tell", "all", &Element::new("enemy").at(geometry::flat(position)).to_string());
                }
                Thing::Agent { .. } | Thing::Item { .. } | Thing::Crate { .. } | Thing::Shot { .. } => {}
            }
        }
        let look = Some(self.heading);
        Command { forward: 0.2, right: 0.0, look, pitch: 0.0, jump: false, crouch: false, shoot: true, strike: false }
    }
}

#[test]
fn a_reasoner_and_a_closure_take_seats_and_talk() -> Result<(), Error> {
    let lineup = Lineup::new("melee")?.brain("blue", "external").brain("red", "idle").brain("green", "idle");
    let mut arena = Arena::new(lineup.mute("red").stop_after(90).plan(1)?)?;
    let (sender, heard) = mpsc::channel();
    arena.seat("blue-1", Hunter::default())?;
    arena.seat("blue-2", move |turn: &mut Turn| {
        for message in &turn.messages {
            sender.send((turn.tick, message.sender().map(String::from))).unwrap();
        }
        Command::default()
    })?;
    while !arena.has_ended() {
        arena.step();
    }
    assert_eq!(arena.snapshot().bodies.len(), 12);
    let summary = arena.finish();
    assert_eq!((summary.ended, summary.ticks), (Ending::Ticks, 90));
    assert!(summary.agents[0].shots > 0);
    assert!(heard.try_iter().any(|(tick, sender)| tick > 0 && sender.as_deref() == Some("blue-1")));
    Ok(())
}

#[test]
fn a_loop_of_one_s_own_plays_the_match_that_an_arena_plays() -> Result<(), Error> {
    let scenario = Scenario::load(&catalogue::scenario("squads")?, &[("loss".into(), "0.1".into())], 3)?;
    let brain = Arc::new(catalogue::brain("veteran", "veteran".into())?);
    let plan = Plan::new(scenario, 3, Some(60), |_| Ok::<_, Error>((brain.clone(), false)))?;
    let mut workshop = Workshop::default();
    let mut crew = workshop.crew(&plan.briefing(1, plan.setting().society.agent_ids()))?;
    let (mut world, mut percepts) = World::new(plan);
    while world.ending().is_none() {
        percepts = world.step(&crew.think(&percepts));
    }

    let plan = Lineup::new("squads")?.set("loss", "0.1").stop_after(60).plan(3)?;
    assert_eq!(Arena::from_workshop(plan, &mut workshop)?.finish(), world.summary());
    Ok(())
}

#[test]
fn a_tick_can_be_amended_explained_and_timed() -> Result<(), Error> {
    let mut arena = Arena::new(Lineup::new("duel")?.brain("blue", "external").plan(1)?)?;
    let shoot = Command { shoot: true, ..Command::default() };
    let mut phases = Vec::new();
    let applied: Commands =
        arena.step_in_laps(true, |_, commands| commands.commands.push((AgentId(0), shoot)), &mut |phase| {
            phases.push(phase)
        });
    assert!(applied.commands.contains(&(AgentId(0), shoot)) && phases.contains(&"minds"));
    assert!(arena.world().events().iter().any(|event| event.agent == 0));

    arena.step_with(false, |percepts, _| assert_eq!(percepts.tick, 1));
    assert_eq!(arena.crew().details([AgentId(1)])[0].brain, "veteran");
    Ok(())
}

#[test]
fn an_error_tells_its_kind_and_gives_help() {
    let error = Lineup::new("duell").err().unwrap();
    assert_eq!(error.failure, Failure::BadInput);
    assert!(error.message.contains("duell") && error.help.unwrap().contains("duel"));
}

#[test]
fn a_stored_recording_is_read_tick_by_tick() {
    let mut reader = Reader::open(&Path::new(HERE).join("files/stored/match.mcap")).unwrap();
    assert_eq!(reader.setting().name, "everything");
    assert_eq!(reader.by_ref().filter(|moment| !moment.commands().commands.is_empty()).count(), 210);
    assert!(reader.flaw().is_none());
}
