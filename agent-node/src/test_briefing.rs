//! A briefing for unit tests, which need no world.

use std::{path::Path, sync::Arc};

use muss_protocol::{
    Brain, Briefing, Level, Rules, Seat, Setting, Society, Solid, SolidKind, Vec2, Vec3, body::BodySpec, wire,
};

use crate::kinds::kind_of_file;

/// One agent for each body, all with the same brain, in a level that has a wall across its middle.
pub(crate) fn briefing(bodies: &[BodySpec], brain_file: &str, source: &str) -> Briefing {
    let members = vec![wire::Member::default().into(); bodies.len()];
    let mut society = Society::new(vec![wire::Association::default().into()], members).unwrap();
    for (agent, body) in society.agent_ids().zip(bodies) {
        society.set_body(agent, Arc::new(body.clone()));
    }
    let kind = kind_of_file(Path::new(brain_file)).unwrap().into();
    let brain = Arc::new(Brain { name: brain_file.into(), kind, source: source.into() });
    let seat =
        |agent| Seat { agent, brain: brain.clone(), program: None, seed: 1, task: None, decide_every: 1, muted: false };
    let seats = society.agent_ids().map(seat).collect();
    let wall = Solid::new(SolidKind::Wall, Vec3::ZERO, Vec3::new(10.0, 3.0, 1.0), 0.0);
    let level = Level { size: Vec2::splat(40.0), cell: 0.5, solids: vec![wall], ..Level::default() };
    let setting = Setting {
        name: "test".into(),
        tick_rate: 30,
        time_limit: 1.0,
        rules: Rules::standard(),
        level,
        society,
        game: None,
    };
    Briefing { match_number: 1, setting: Arc::new(setting), seats }
}
