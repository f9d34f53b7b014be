//! Derives an agent's facts from what it knows.

use muss_clips::Value;
use muss_protocol::{Task, Vec2};

use super::{EXISTENCE_ONLY, FactKind, Facts, Interest, LOW_AMMO, LOW_HEALTH, Names, RECENT_SECONDS, cover_from};
use crate::{
    knowledge::Knowledge,
    memory::{Contact, Order, Recollection, Store},
    navigation::Navigator,
};

const ENEMY_NEAR_METRES: f32 = 5.0;
const TEAM_NEAR_METRES: f32 = 15.0;
/// The `odds` fact counts the agents within this distance.
const ODDS_METRES: f32 = 25.0;

impl Facts {
    /// Replaces these facts with the current ones. Only messages that came after `last_decision` are included.
    pub(crate) fn derive(
        &mut self,
        knowledge: &Knowledge,
        navigator: &Navigator,
        names: &Names,
        interest: &Interest,
        last_decision: f32,
    ) {
        self.facts.clear();
        self.values.clear();
        let mut writer = Writer { facts: self, knowledge, names, interest };
        writer.flags(navigator);
        writer.own_state();
        writer.surroundings();
        writer.order_and_task();
        writer.messages(last_decision);
        writer.offers_and_notes();
        writer.readings();
    }
}

struct Writer<'a> {
    facts: &'a mut Facts,
    knowledge: &'a Knowledge,
    names: &'a Names,
    interest: &'a Interest,
}

impl Writer<'_> {
    fn wants(&self, kind: FactKind) -> bool {
        self.interest[kind as usize].is_some()
    }

    /// How many facts of this kind the brain can use.
    fn limit(&self, kind: FactKind) -> usize {
        match self.interest[kind as usize] {
            None => 0,
            Some(EXISTENCE_ONLY) => 1,
            Some(_) => usize::MAX,
        }
    }

    /// Makes a fact of the values that were added since the last one.
    fn end_fact(&mut self, kind: FactKind) {
        self.facts.facts.push((kind, self.facts.values.len()));
    }

    fn flag(&mut self, kind: FactKind, holds: impl FnOnce() -> bool) {
        if self.wants(kind) && holds() {
            self.end_fact(kind);
        }
    }

    /// `slot` gives the value at an index, and is called only for the slots that the brain reads.
    fn add(&mut self, kind: FactKind, slot: impl Fn(usize) -> Value) {
        let Some(read) = self.interest[kind as usize] else { return };
        // CLIPS merges equal facts, so an unread slot holds the fact's number, which keeps the facts distinct. One
        // such slot after the last read one is enough.
        let up_to_last_read = (u32::BITS - (read & !EXISTENCE_ONLY).leading_zeros()) as usize;
        let slots = 0..kind.slots().len().min(up_to_last_read + 1);
        let unread = Value::Integer(self.facts.facts.len() as i64);
        self.facts.values.extend(slots.map(|index| if read & 1 << index != 0 { slot(index) } else { unread.clone() }));
        self.end_fact(kind);
    }

    /// Adds a fact whose last four slots are distance, x, z and age.
    fn add_located(&mut self, kind: FactKind, place: Vec2, time: f32, first_slots: impl Fn(usize) -> Value) {
        let knowledge = self.knowledge;
        let distance_slot = kind.slots().len() - 4;
        self.add(kind, |slot| match slot.checked_sub(distance_slot) {
            None => first_slots(slot),
            Some(0) => rounded(knowledge.distance(place)),
            Some(1) => rounded(place.x),
            Some(2) => rounded(place.y),
            Some(_) => rounded((knowledge.now - time).floor()),
        });
    }

    fn flags(&mut self, navigator: &Navigator) {
        let knowledge = self.knowledge;
        let memory = &knowledge.memory;
        let recent_enemies = || memory.enemies.since(knowledge.now - RECENT_SECONDS);
        let nearest_enemy = knowledge.enemies_on_sight().next().map(|enemy| enemy.value.place());
        let is_attacked = memory.attacks.newest().is_some();
        self.flag(FactKind::Danger, || {
            nearest_enemy.is_some() || is_attacked || recent_enemies().any(|enemy| enemy.value.seen)
        });
        self.flag(FactKind::HealthOk, || knowledge.health > LOW_HEALTH);
        self.flag(FactKind::AmmoOk, || knowledge.ammo >= LOW_AMMO);
        self.flag(FactKind::TeamNear, || near(knowledge, &memory.friends, TEAM_NEAR_METRES).next().is_some());
        self.flag(FactKind::EnemyOnSight, || nearest_enemy.is_some());
        self.flag(FactKind::EnemyNear, || {
            nearest_enemy.is_some_and(|enemy| knowledge.distance(enemy) <= ENEMY_NEAR_METRES)
        });
        self.flag(FactKind::Cover, || {
            let threat = nearest_enemy.or_else(|| recent_enemies().next().map(|enemy| enemy.value.place()));
            threat.is_some_and(|enemy| cover_from(enemy, knowledge, navigator).is_some())
        });
        self.flag(FactKind::HelpCall, || memory.help_calls.newest().is_some());
        self.flag(FactKind::UnderAttack, || is_attacked);
        self.flag(FactKind::Leader, || knowledge.is_leader);
    }

    fn own_state(&mut self) {
        let Self { knowledge, names, .. } = *self;
        let member = knowledge.member();
        self.add(FactKind::Own, |slot| match slot {
            0 => names.of(Some(knowledge.me)),
            1 => Value::symbol(&knowledge.setting.society[member.association].name),
            2 => Value::symbol(if member.rank_name.is_empty() { "nil" } else { &member.rank_name }),
            3 => rounded(knowledge.health.ceil()),
            4 => Value::Integer(knowledge.ammo.into()),
            5 => rounded(knowledge.position.x),
            6 => rounded(knowledge.position.z),
            _ => rounded(knowledge.facing),
        });
        self.add(FactKind::Time, |_| rounded(knowledge.now.floor()));
        let sides = [&knowledge.memory.enemies, &knowledge.memory.friends];
        self.add(FactKind::Odds, |slot| Value::Integer(near(knowledge, sides[slot], ODDS_METRES).count() as i64));
    }

    fn surroundings(&mut self) {
        let Self { knowledge, names, .. } = *self;
        let memory = &knowledge.memory;
        for (kind, contacts) in [(FactKind::Enemy, &memory.enemies), (FactKind::Friend, &memory.friends)] {
            for contact in contacts.iter().take(self.limit(kind)) {
                self.add_located(kind, contact.value.place(), contact.time, |slot| match slot {
                    0 => names.of(contact.value.agent),
                    _ => Value::symbol(if knowledge.is_on_sight(contact) { "TRUE" } else { "FALSE" }),
                });
            }
        }
        let items = knowledge.nearest_items().into_iter().flatten();
        for Recollection { value: item, time, .. } in items.take(self.limit(FactKind::Item)) {
            self.add_located(FactKind::Item, item.place, *time, |_| Value::symbol(item.kind.name()));
        }
        for Recollection { value: noise, time, .. } in memory.noises.iter().take(self.limit(FactKind::Sound)) {
            self.add_located(FactKind::Sound, noise.place, *time, |_| Value::symbol(noise.kind.name()));
        }
        for Recollection { value: scent, time, .. } in memory.scents.iter().take(self.limit(FactKind::Scent)) {
            self.add_located(FactKind::Scent, scent.place, time - scent.age, |_| Value::symbol(scent.kind()));
        }
        for Recollection { value: call, time, .. } in memory.help_calls.iter().take(self.limit(FactKind::Help)) {
            self.add_located(FactKind::Help, call.place, *time, |_| Value::symbol(&call.caller));
        }
    }

    fn order_and_task(&mut self) {
        let Self { knowledge, names, .. } = *self;
        if let Some(Recollection { value: received, .. }) = knowledge.memory.orders.newest() {
            let (kind, target, place) = match received.order {
                Order::GoTo(place) => ("go-to", None, place),
                Order::Attack(target) => ("attack", Some(target), Vec2::ZERO),
                Order::Hold => ("hold", None, Vec2::ZERO),
            };
            self.add(FactKind::Order, |slot| match slot {
                0 => Value::symbol(kind),
                1 => names.of(Some(received.from)),
                2 => names.of(target),
                3 => rounded(place.x),
                _ => rounded(place.y),
            });
        }
        if let Some(task) = &knowledge.task {
            let kind = match task {
                Task::GoTo(..) => "go-to",
                Task::Patrol(_) => "patrol",
                Task::Hold => "hold",
            };
            self.add(FactKind::Task, |_| Value::symbol(kind));
        }
    }

    fn messages(&mut self, last_decision: f32) {
        let symbol = |text: Option<&str>| Value::symbol(text.unwrap_or("nil"));
        for known in self.knowledge.memory.messages.iter().take_while(|known| known.time > last_decision) {
            let datagram = &known.value;
            let message = datagram.message();
            self.add(FactKind::Message, |slot| match slot {
                0 => Value::symbol(message.performative()),
                1 => symbol(message.sender()),
                2 => symbol(datagram.content().map(|element| element.name.as_str())),
                3 => Value::string(&message.shown("content")),
                4 => symbol(message.text("reply-with")),
                _ => symbol(message.text("in-reply-to")),
            });
        }
    }

    fn offers_and_notes(&mut self) {
        let Self { knowledge, names, .. } = *self;
        for offer in knowledge.memory.offers.iter() {
            self.add(FactKind::Offer, |_| names.of(Some(offer.value.from)));
        }
        if self.wants(FactKind::Remembered) {
            for note in knowledge.memory.notes.iter() {
                self.facts.values.extend_from_slice(&note.value.0);
                self.end_fact(FactKind::Remembered);
            }
        }
    }

    /// Adds `(reading SENSE VALUE…)` for each sensor, whatever its name, so that a new sensor needs no code here.
    fn readings(&mut self) {
        if self.wants(FactKind::Reading) {
            for reading in &self.knowledge.readings {
                self.facts.values.push(Value::symbol(&reading.sense));
                self.facts.values.extend(reading.values.iter().map(|&value| Value::Float(value.into())));
                self.end_fact(FactKind::Reading);
            }
        }
    }
}

/// The places of the recent contacts within a distance.
fn near(knowledge: &Knowledge, contacts: &Store<Contact>, metres: f32) -> impl Iterator<Item = Vec2> {
    let own = knowledge.place();
    let places = contacts.since(knowledge.now - RECENT_SECONDS).map(|contact| contact.value.place());
    places.filter(move |&place| own.distance_squared(place) <= metres * metres)
}

/// Facts hold whole metres, seconds and degrees, so that a small change needs no new decision.
fn rounded(number: f32) -> Value {
    Value::Integer(number.round() as i64)
}
