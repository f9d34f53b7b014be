//! What a report shows of a game, gathered a tick at a time.

use std::collections::BTreeMap;

use muss_protocol::{
    AgentId, AssociationId, Setting, Vec2,
    game::{Curve, Zone},
    recording::Moment,
    wire,
};

use super::{map::track_spacing, track::Track};

const MAX_SERIES: usize = 24;
const MAX_NOTES: usize = 200;
const MAX_OBJECTS: usize = 500;
const MAX_OUTCOMES: usize = 60;

#[derive(Default)]
pub(super) struct GameHistory {
    pub scores: BTreeMap<AssociationId, Curve>,
    pub plots: BTreeMap<String, Curve>,
    pub notes: Vec<wire::Note>,
    /// As they were at the end.
    pub zones: Vec<Zone>,
    pub objects: BTreeMap<String, ObjectHistory>,
    /// How often each side had each outcome of each action.
    pub actions: BTreeMap<Outcome, u32>,
    /// The tick of the last state of the zones and objects.
    pub last_state: Option<u32>,
    /// Whether there were more series, notes, objects or outcomes than are kept.
    pub is_partial: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Outcome {
    pub side: AssociationId,
    pub action: String,
    /// `None` if it was done.
    pub refusal: Option<String>,
}

pub(super) struct ObjectHistory {
    /// As it was last seen, and at which tick.
    pub last: (u32, wire::Object),
    pub track: Track,
}

impl GameHistory {
    pub(super) fn add(&mut self, moment: &Moment, setting: &Setting) {
        let tick = moment.number();
        for point in &moment.tick.points {
            match entry(&mut self.plots, point.series.clone(), MAX_SERIES, Curve::default) {
                Some(curve) => curve.add(tick, point.value),
                None => self.is_partial = true,
            }
        }
        let notes = moment.tick.notes.iter().map(|note| wire::Note { tick, text: note.text.clone() });
        self.notes.extend(notes);
        self.is_partial |= self.notes.len() > MAX_NOTES;
        self.notes.truncate(MAX_NOTES);
        for wire::Ruling { agent, acted } in &moment.tick.rulings {
            let Some(wire::Acted { name, ok, why, .. }) = acted.clone() else { continue };
            let side = setting.society.side(AgentId(*agent));
            let outcome = Outcome { side, action: name, refusal: (!ok).then_some(why) };
            match entry(&mut self.actions, outcome, MAX_OUTCOMES, u32::default) {
                Some(times) => *times += 1,
                None => self.is_partial = true,
            }
        }
        if let Some(game) = &moment.game {
            self.add_state(tick, game, setting);
        }
    }

    fn add_state(&mut self, tick: u32, game: &wire::GameSnapshot, setting: &Setting) {
        for score in &game.scores {
            self.scores.entry(AssociationId(score.side)).or_default().add(tick, score.points);
        }
        self.zones = game.zones.iter().flat_map(|zone| Zone::from_wire(zone.clone(), &setting.society)).collect();
        for object in &game.objects {
            let begin = || ObjectHistory { last: (tick, object.clone()), track: Track::new(track_spacing(setting)) };
            let Some(history) = entry(&mut self.objects, object.name.clone(), MAX_OBJECTS, begin) else {
                self.is_partial = true;
                continue;
            };
            let (then, before) = std::mem::replace(&mut history.last, (tick, object.clone()));
            let was_removed = self.last_state.is_some_and(|last| then < last);
            let was_teleported = was_removed || before.teleports_to(object, setting.seconds(tick - then));
            history.track.add(Vec2::new(object.x, object.z), was_teleported);
        }
        self.last_state = Some(tick);
    }
}

/// The value of a key, which is made if it is new and the map has room.
fn entry<K: Ord, V>(map: &mut BTreeMap<K, V>, key: K, most: usize, new: impl FnOnce() -> V) -> Option<&mut V> {
    (map.len() < most || map.contains_key(&key)).then(|| map.entry(key).or_insert_with(new))
}
