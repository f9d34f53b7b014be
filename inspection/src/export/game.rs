//! The tables that only a game has.

use std::{collections::BTreeMap, path::Path};

use muss_files::WriteError;
use muss_protocol::{
    AssociationId,
    recording::Moment,
    wire::{self, act::argument::Kind},
};
use muss_world::AgentSummary;

use super::table::{Table, rounded};
use crate::Recording;

const SCORES: &str = "tick,time,side,score";
const OBJECTS: &str = "tick,time,name,kind,side,x,y,z,carrier";
const PLOTS: &str = "tick,time,series,value";
const NOTES: &str = "tick,time,text";
const ACTIONS: &str = "tick,time,agent,action,arguments,ok,why";
const METRICS: &str = "agent,metric,value";
pub(super) const HEADINGS: [&str; 6] = [SCORES, OBJECTS, PLOTS, NOTES, ACTIONS, METRICS];

pub(super) struct GameTables {
    scores: Table,
    objects: Table,
    plots: Table,
    notes: Table,
    actions: Table,
    metrics: Table,
}

impl GameTables {
    pub(super) fn create(folder: &Path) -> Result<Self, WriteError> {
        Ok(Self {
            scores: Table::create(folder, "scores.csv", SCORES)?,
            objects: Table::create(folder, "objects.csv", OBJECTS)?,
            plots: Table::create(folder, "plots.csv", PLOTS)?,
            notes: Table::create(folder, "notes.csv", NOTES)?,
            actions: Table::create(folder, "actions.csv", ACTIONS)?,
            metrics: Table::create(folder, "metrics.csv", METRICS)?,
        })
    }

    pub(super) fn into_tables(self) -> [Table; 6] {
        [self.scores, self.objects, self.plots, self.notes, self.actions, self.metrics]
    }

    pub(super) fn add_moment(&mut self, moment: &Moment, time: &str, recording: &Recording) -> Result<(), WriteError> {
        let tick = moment.number();
        let side_name = |side: u32| recording.setting().society[AssociationId(side)].name.as_str();
        for score in moment.game.iter().flat_map(|game| &game.scores) {
            self.scores.row(&[&tick, &time, &side_name(score.side), &score.points])?;
        }
        for object in moment.game.iter().flat_map(|game| &game.objects) {
            let side = object.side.map_or("", side_name);
            let [x, y, z] = [object.x, object.y, object.z].map(rounded);
            let carrier = object.carrier.map_or("", |carrier| recording.agent_name(carrier));
            self.objects.row(&[&tick, &time, &object.name, &object.kind, &side, &x, &y, &z, &carrier])?;
        }
        for point in &moment.tick.points {
            self.plots.row(&[&tick, &time, &point.series, &point.value])?;
        }
        for note in &moment.tick.notes {
            self.notes.row(&[&tick, &time, &note.text])?;
        }
        // Of an agent's requests in one tick, the last counts.
        let acts: BTreeMap<_, _> = moment.tick.acts.iter().map(|act| (act.agent, act)).collect();
        for ruling in &moment.tick.rulings {
            let Some(wire::Acted { name, ok, why, .. }) = &ruling.acted else { continue };
            let arguments = acts.get(&ruling.agent).map(|act| arguments_of(act)).unwrap_or_default();
            self.actions.row(&[&tick, &time, &recording.agent_name(ruling.agent), name, &arguments, ok, why])?;
        }
        Ok(())
    }

    pub(super) fn add_metrics(&mut self, agent: &AgentSummary) -> Result<(), WriteError> {
        agent.metrics.iter().try_for_each(|(metric, value)| self.metrics.row(&[&agent.name, metric, value]))
    }
}

fn arguments_of(act: &wire::Act) -> String {
    let written = |kind: &Kind| match kind {
        Kind::Number(number) => number.to_string(),
        Kind::Text(text) => text.clone(),
        Kind::Truth(truth) => truth.to_string(),
    };
    act.arguments.iter().flat_map(|argument| &argument.kind).map(written).collect::<Vec<_>>().join(";")
}
