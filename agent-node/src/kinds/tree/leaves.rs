//! Conditions and actions.

use std::cmp::Ordering;

use muss_clips::Value;
use muss_protocol::{
    Vec2,
    geometry::{direction, heading},
};

use super::{
    blackboard::Input,
    node::{Leaf, Status, compare},
    tick::Tick,
};
use crate::{
    decision::{Goal, MAX_PER_DECISION, Utterance},
    facts::FactKind,
    reasoner::phrase,
};

impl Tick<'_> {
    /// `None` if a port has no value, or if the words make no sense, which also sets the fault.
    pub(super) fn leaf(&mut self, leaf: &Leaf, line: usize) -> Option<Status> {
        let blackboard = &self.state.blackboard;
        let society = &self.knowledge.setting.society;
        match leaf {
            Leaf::Always(status) => return Some(*status),
            Leaf::Is(condition) => return Some(condition.holds(self.facts).into()),
            Leaf::Compare(left, orderings, right) => {
                return Some(orderings.contains(&compare(blackboard.get(left)?, blackboard.get(right)?)?).into());
            }
            Leaf::Pursue(words) => {
                self.decision.goal = Some(self.or_fault(Goal::parse(&blackboard.words(words)?, society), line)?);
                return Some(Status::Running);
            }
            Leaf::GoTo { place, within } => {
                let place = self.place(place)?;
                if self.knowledge.distance(place) > blackboard.number(within)? {
                    self.decision.goal = Some(Goal::GoTo(place));
                    return Some(Status::Running);
                }
            }
            Leaf::Set(key, None) => self.state.blackboard.set(*key, None),
            Leaf::Set(key, Some(input)) => {
                let value = blackboard.get(input)?.clone();
                self.state.blackboard.set(*key, Some(value));
            }
            Leaf::Read { kind, filter, output } => {
                let values = self.nearest(*kind, filter.as_ref())?;
                if let Some((slot, key)) = *output {
                    let value = values.get(slot)?.clone();
                    self.state.blackboard.set(key, Some(value));
                }
            }
            Leaf::Flank { place, angle, distance, outputs } => {
                let spot = self.flank(self.place(place)?, blackboard.number(angle)?, blackboard.number(distance)?);
                for (key, metres) in outputs.iter().zip(spot.round().to_array()) {
                    self.state.blackboard.set(*key, Some(phrase::number(metres.into())));
                }
            }
            Leaf::Say(words) => {
                let utterance = self.or_fault(Utterance::parse(&blackboard.words(words)?, society), line)?;
                self.decision.says.push(utterance);
                self.decision.says.truncate(MAX_PER_DECISION);
            }
            Leaf::Use(tactics) => self.state.tactics = *tactics,
            Leaf::SoftRequest(request) => self.state.requests.ask(request, None, blackboard)?,
        }
        Some(Status::Success)
    }

    /// Records the first error as the fault.
    fn or_fault<T>(&mut self, parsed: Result<T, String>, line: usize) -> Option<T> {
        match parsed {
            Ok(value) => Some(value),
            Err(reason) => {
                self.fault.get_or_insert((line, reason));
                None
            }
        }
    }

    fn place(&self, [x, z]: &[Input; 2]) -> Option<Vec2> {
        Some(Vec2::new(self.state.blackboard.number(x)?, self.state.blackboard.number(z)?))
    }

    /// The slots of the nearest fact of a kind that passes the filter, or of the first if it has no distance.
    fn nearest(&self, kind: FactKind, filter: Option<&(usize, Input)>) -> Option<&[Value]> {
        let passes = |values: &[Value]| {
            let Some((slot, wanted)) = filter else { return true };
            let both = values.get(*slot).zip(self.state.blackboard.get(wanted));
            both.is_some_and(|(value, wanted)| compare(value, wanted) == Some(Ordering::Equal))
        };
        let distance = kind.slots().iter().position(|&slot| slot == "distance");
        let facts = self.facts.of_kind(kind).filter(|values| passes(values));
        facts.min_by_key(|values| Some(values[distance?].as_number()? as i64))
    }

    /// A spot at a distance from a place, turned by an angle from the side that the agent is on.
    fn flank(&self, place: Vec2, angle: f32, distance: f32) -> Vec2 {
        let half_size = self.knowledge.setting.level.size / 2.0;
        (place + direction(heading(self.knowledge.place() - place) + angle) * distance).clamp(-half_size, half_size)
    }
}
