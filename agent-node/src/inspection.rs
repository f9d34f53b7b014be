//! A mind's memory, put into words for those who watch it.

use muss_protocol::{
    AgentId, Sighting, Thing, Vec2,
    geometry::flat,
    wire::{self, mind_detail::Recollection},
};

use crate::{
    knowledge::Knowledge,
    memory::{Contact, Errand, Memorable, Shelf},
};

pub(crate) fn recollections(knowledge: &Knowledge) -> Vec<Recollection> {
    let (memory, society) = (&knowledge.memory, &knowledge.setting.society);
    let name = |agent: AgentId| society[agent].name.as_str();
    let contact = |contact: &Contact| {
        let source = if contact.seen { "seen" } else { "reported" };
        (format!("{}, {source}", contact.agent.map_or("someone", name)), Some(contact.place()))
    };
    let mut list = List { now: knowledge.now, recollections: Vec::new() };
    list.add("order", &memory.orders, |order| match order.errand {
        Errand::GoTo(place) => (format!("go to, from {}", name(order.from)), Some(place)),
        Errand::Attack(target) => (format!("attack {}, from {}", name(target), name(order.from)), None),
        Errand::Hold => (format!("hold, from {}", name(order.from)), None),
    });
    list.add("attack", &memory.attacks, |attack| (format!("from heading {:.0}", attack.heading), None));
    list.add("enemy", &memory.enemies, contact);
    list.add("help", &memory.help_calls, |call| (call.caller.clone(), Some(call.place)));
    list.add("sound", &memory.noises, |noise| (noise.kind.name().into(), Some(noise.place)));
    list.add("scent", &memory.scents, |scent| (format!("{}, {:.0} s old", scent.kind(), scent.age), Some(scent.place)));
    list.add("friend", &memory.friends, contact);
    list.add("fight", &memory.engagements, |fight| {
        (format!("{} against {}", name(fight.friend), name(fight.enemy)), None)
    });
    list.add("item", &memory.items, |item| {
        let state = match (knowledge.is_expected(item), item.seen) {
            (false, _) => "gone",
            (true, true) => "seen",
            (true, false) => "reported",
        };
        (format!("{}, {state}", item.kind.name()), Some(item.place))
    });
    list.add("message", &memory.letters, |letter| (letter.datagram.text().into(), None));
    list.add("program", &memory.offers, |offer| {
        (format!("{} genes, from {}", offer.genome.size(), name(offer.from)), None)
    });
    list.add("note", &memory.notes, |note| {
        (note.0.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "), None)
    });
    list.recollections
}

struct List {
    now: f32,
    recollections: Vec<Recollection>,
}

impl List {
    fn add<T: Memorable>(&mut self, kind: &str, shelf: &Shelf<T>, describe: impl Fn(&T) -> (String, Option<Vec2>)) {
        self.recollections.extend(shelf.iter().map(|known| {
            let (value, place) = describe(&known.value);
            Recollection {
                kind: kind.into(),
                value,
                age: self.now - known.time,
                validity: known.validity,
                place: place.map(Into::into),
            }
        }));
    }
}

/// The last look, nearest first. Of the agents in it, those that memory had room for.
pub(crate) fn sightings(knowledge: &Knowledge) -> Vec<wire::Sighting> {
    let contacts = knowledge.memory.enemies.iter().chain(knowledge.memory.friends.iter());
    let agents = contacts.filter(|contact| knowledge.is_on_sight(contact)).filter_map(|contact| {
        let Contact { agent, position, velocity, facing, crouching, .. } = contact.value;
        Some(Sighting { thing: Thing::Agent { id: agent?, velocity, facing, crouching }, position })
    });
    let mut all: Vec<_> = agents.chain(knowledge.sightings.iter().copied()).collect();
    all.sort_by_key(|sighting| knowledge.distance(flat(sighting.position)).to_bits());
    all.iter().map(Into::into).collect()
}
