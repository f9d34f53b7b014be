//! What an agent remembers of other agents.

use muss_protocol::{AgentId, Vec2, Vec3, geometry::flat};

use super::store::{Memorable, Recollection, Store};

/// Another agent, as last seen or reported.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    /// `None` for an enemy that was reported under a name that is not on the roster.
    pub agent: Option<AgentId>,
    pub position: Vec3,
    pub velocity: Vec2,
    pub facing: f32,
    pub crouching: bool,
    /// True if the agent saw it, and false if it was reported by radio.
    pub seen: bool,
}

impl Contact {
    pub(crate) fn place(&self) -> Vec2 {
        flat(self.position)
    }
}

/// These two are a faster way to `remember` all the agents of one look.
impl Store<Contact> {
    /// Call this for each agent in the look, farthest first, and then call `finish_look`.
    pub(crate) fn add_seen(&mut self, value: Contact, time: f32) {
        self.items.push(Recollection { value, time, validity: Contact::VALIDITY });
    }

    /// Drops the older contacts that the last `seen_count` replace, and those beyond the capacity.
    pub(crate) fn finish_look(&mut self, seen_count: usize) {
        const NOBODY: u32 = u32::MAX;
        if seen_count == 0 {
            return;
        }
        self.track_expiry_of_newest();
        let older_count = self.items.len() - seen_count;
        let mut seen = [NOBODY; Contact::CAPACITY];
        for (id, contact) in seen.iter_mut().zip(&self.items[older_count..]) {
            *id = contact.value.agent.map_or(NOBODY, |agent| agent.0);
        }
        // A fold has no early exit, unlike `any`, so the compiler can use SIMD comparisons.
        let is_seen = |old: AgentId| seen.iter().fold(0, |found, &id| found | u32::from(id == old.0)) != 0;
        let mut first_kept = older_count;
        for index in (0..older_count).rev() {
            if !self.items[index].value.agent.is_some_and(is_seen) {
                first_kept -= 1;
                self.items[first_kept] = self.items[index];
            }
        }
        self.items.drain(..first_kept.max(self.items.len().saturating_sub(Contact::CAPACITY)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contact(agent: u32) -> Contact {
        Contact {
            agent: Some(AgentId(agent)),
            position: Vec3::ZERO,
            velocity: Vec2::ZERO,
            facing: 0.0,
            crouching: false,
            seen: true,
        }
    }

    fn contents(store: &Store<Contact>) -> Vec<(Option<AgentId>, f32)> {
        store.iter().map(|known| (known.value.agent, known.time)).collect()
    }

    #[test]
    fn adding_a_whole_look_equals_remembering_its_agents_one_by_one() {
        let mut random = muss_protocol::Random::new(1);
        let mut at_once = Store::default();
        let mut one_by_one = Store::default();
        for look in 0..200 {
            let first = random.below(40) as u32;
            let count = random.below(30);
            for agent in (first..first + count as u32).rev() {
                at_once.add_seen(contact(agent), look as f32);
                one_by_one.remember(contact(agent), look as f32);
            }
            at_once.finish_look(count);
            assert_eq!(contents(&at_once), contents(&one_by_one));
        }
    }
}
