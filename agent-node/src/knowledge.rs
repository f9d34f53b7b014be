//! All that one agent knows, and how a percept adds to it.

use std::sync::Arc;

use muss_protocol::{
    AgentId, ItemKind, Member, Percept, Seat, Setting, Sighting, Sound, SoundKind, Task, Thing, Touch, Touched, Turns,
    Vec2, Vec3,
    geometry::{flat, heading},
    tank::Instruments,
};

use crate::{
    cache::prefetch,
    memory::{Attack, Contact, KnownItem, Memory, Noise, Recollection, Shelf},
    program::Genome,
};

/// Steps are ignored for this long after some turned out to be a friend's, or friends would trail each other for ever.
const FALSE_ALARM_SECONDS: f32 = 30.0;
/// A step this near to someone on sight was theirs.
const STEP_METRES: f32 = 5.0;

pub(crate) struct Knowledge {
    pub setting: Arc<Setting>,
    pub me: AgentId,
    pub turns: Turns,
    pub task: Option<Task>,
    /// Whether everyone else on its association's radio would obey it.
    pub is_leader: bool,
    pub tick: u32,
    pub now: f32,
    pub position: Vec3,
    pub velocity: Vec2,
    pub facing: f32,
    pub health: f32,
    pub ammo: u32,
    pub crouching: bool,
    /// From the last look, nearest first. The agents in it are in memory instead.
    pub sightings: Vec<Sighting>,
    pub wall_ahead: Option<f32>,
    pub looked_at: f32,
    pub sounds: Vec<Sound>,
    pub touches: Vec<Touch>,
    /// Only a tank has them.
    pub instruments: Option<Instruments>,
    pub memory: Memory,
    /// What it attacks by, instead of the written behaviours.
    pub program: Option<Genome>,
    /// The first tick at which pulling the trigger will do anything.
    pub ready_tick: u32,
    ignores_steps_until: f32,
}

impl Knowledge {
    pub(crate) fn new(setting: Arc<Setting>, seat: &Seat, is_leader: bool) -> Self {
        let is_tank = setting.society[seat.agent].body.is_tank();
        Self {
            setting,
            me: seat.agent,
            turns: Turns::new(seat.seed),
            task: seat.task.clone(),
            is_leader,
            tick: 0,
            now: 0.0,
            position: Vec3::ZERO,
            velocity: Vec2::ZERO,
            facing: 0.0,
            health: 0.0,
            ammo: 0,
            crouching: false,
            sightings: Vec::new(),
            wall_ahead: None,
            looked_at: f32::NEG_INFINITY,
            sounds: Vec::new(),
            touches: Vec::new(),
            instruments: None,
            memory: if is_tank { Memory::default() } else { Memory::of_a_soldier() },
            ready_tick: 0,
            program: None,
            ignores_steps_until: 0.0,
        }
    }

    pub(crate) fn perceive(&mut self, percept: &Percept, tick: u32) {
        let is_next_tick = tick == self.tick + 1;
        (self.tick, self.now) = (tick, self.setting.seconds(tick));
        (self.position, self.velocity, self.facing) = (percept.position, percept.velocity, percept.facing);
        // A round that went in the last tick. After a gap there is no telling when.
        if percept.ammo < self.ammo && is_next_tick {
            self.ready_tick = (tick + self.setting.ticks(self.setting.rules.shot_interval)).saturating_sub(1);
        }
        (self.health, self.ammo, self.crouching) = (percept.health, percept.ammo, percept.crouching);
        self.touches.clear();
        self.touches.extend_from_slice(&percept.touches);
        self.instruments.clone_from(&percept.instruments);
        if let Some(sight) = &percept.sight {
            (self.wall_ahead, self.looked_at) = (sight.wall_ahead, self.now);
            self.see(&sight.sightings);
            self.account_for_steps();
        }
        if let Some(sounds) = &percept.sounds {
            self.sounds.clone_from(sounds);
            self.hear(sounds);
        }
        percept.scents.iter().for_each(|&scent| self.memory.scents.note(scent, self.now));
        if let Some(hit) = percept.touches.iter().find(|touch| touch.touched == Touched::Hit) {
            self.memory.attacks.note(Attack { heading: hit.heading }, self.now);
        }
    }

    fn see(&mut self, sightings: &[Sighting]) {
        let (memory, society, now) = (&mut self.memory, &self.setting.society, self.now);
        let (side, mut friends, mut enemies, mut nearest_shot) = (society.side(self.me), 0, 0, None);
        self.sightings.clear();
        // Farthest first, which leaves the nearest as the newest.
        for sighting @ &Sighting { ref thing, position } in sightings.iter().rev() {
            match *thing {
                Thing::Agent { id, velocity, facing, crouching } => {
                    let (shelf, count) = match society.side(id) == side {
                        true => (&mut memory.friends, &mut friends),
                        false => (&mut memory.enemies, &mut enemies),
                    };
                    shelf.add_seen(Contact { agent: Some(id), position, velocity, facing, crouching, seen: true }, now);
                    *count += 1;
                    continue;
                }
                Thing::Item { kind, .. } => {
                    memory.items.note(KnownItem { kind, place: flat(position), back_at: 0.0, seen: true }, now);
                }
                Thing::Shot { velocity } => nearest_shot = Some(velocity),
                Thing::Crate { .. } => {}
            }
            self.sightings.push(*sighting);
        }
        self.sightings.reverse();
        memory.friends.settle(friends);
        memory.enemies.settle(enemies);
        if let Some(velocity) = nearest_shot {
            memory.attacks.note(Attack { heading: heading(-velocity) }, now);
        }
    }

    /// Forgets the steps that it can now see who made.
    fn account_for_steps(&mut self) {
        let (memory, now) = (&mut self.memory, self.now);
        let is_step = |noise: &Noise| noise.kind == SoundKind::Step;
        let is_made_by = |noise: &Noise, shelf: &Shelf<Contact>| {
            let is_near = |contact: &Contact| contact.place().distance_squared(noise.place) < STEP_METRES.powi(2);
            is_step(noise) && shelf.since(now).any(|contact| is_near(&contact.value))
        };
        if memory.noises.iter().any(|noise| is_made_by(&noise.value, &memory.friends)) {
            self.ignores_steps_until = now + FALSE_ALARM_SECONDS;
            memory.noises.forget(is_step);
        }
        memory.noises.forget(|noise| is_made_by(noise, &memory.enemies));
    }

    /// Remembers the nearest sound of each kind that may be an enemy's. A sound does not say whose it is.
    fn hear(&mut self, sounds: &[Sound]) {
        let (friends, rules, now) = (&self.memory.friends, &self.setting.rules, self.now);
        let could_be_a_friend = |sound: &Sound| {
            let reach = |friend: &Recollection<Contact>| 3.0 + rules.run_speed * (now - friend.time);
            friends.iter().any(|friend| friend.value.place().distance_squared(sound.place) < reach(friend).powi(2))
        };
        let is_fresh_shot =
            |sound: &&Sound| sound.kind == SoundKind::Shot && sound.radius > rules.shot_sound - rules.sound_decay;
        let step = sounds.iter().find(|sound| {
            sound.kind == SoundKind::Step && now >= self.ignores_steps_until && !could_be_a_friend(sound)
        });
        for sound in step.into_iter().chain(sounds.iter().find(is_fresh_shot)) {
            self.memory.noises.note(Noise { kind: sound.kind, place: sound.place }, now);
        }
    }

    /// Asks for what a look and a decision read.
    pub(crate) fn prefetch(&self) {
        prefetch(&self.sightings[..]);
        prefetch(&self.sounds[..]);
        self.memory.friends.prefetch();
        self.memory.items.prefetch();
        self.memory.noises.prefetch();
        self.memory.attacks.prefetch();
        self.memory.notes.prefetch();
    }

    pub(crate) fn member(&self) -> &Member {
        &self.setting.society[self.me]
    }

    pub(crate) fn place(&self) -> Vec2 {
        flat(self.position)
    }

    pub(crate) fn distance(&self, place: Vec2) -> f32 {
        self.place().distance(place)
    }

    /// Whether sight refreshed at this tick.
    pub(crate) fn has_just_looked(&self) -> bool {
        self.looked_at == self.now
    }

    /// The sightings, on the tick that they came.
    pub(crate) fn fresh_sightings(&self) -> &[Sighting] {
        if self.has_just_looked() { &self.sightings } else { &[] }
    }

    pub(crate) fn is_on_sight(&self, contact: &Recollection<Contact>) -> bool {
        contact.value.seen && contact.time == self.looked_at
    }

    /// Nearest first.
    pub(crate) fn enemies_on_sight(&self) -> impl Iterator<Item = &Recollection<Contact>> + Clone {
        self.memory.enemies.since(self.looked_at).filter(|enemy| self.is_on_sight(enemy))
    }

    /// Where a contact is by now, if it has kept going. Nobody keeps going for long.
    pub(crate) fn likely_place(&self, contact: &Recollection<Contact>) -> Vec2 {
        contact.value.place() + contact.value.velocity * (self.now - contact.time).min(0.3)
    }

    /// For each kind of item, the nearest that should be there.
    pub(crate) fn nearest_items(&self) -> [Option<&Recollection<KnownItem>>; ItemKind::ALL.len()] {
        let mut nearest = [(f32::INFINITY, None); _];
        for item in self.memory.items.iter().filter(|item| self.is_expected(&item.value)) {
            let (best, distance) =
                (&mut nearest[item.value.kind as usize], self.place().distance_squared(item.value.place));
            *best = if distance < best.0 { (distance, Some(item)) } else { *best };
        }
        nearest.map(|(_, item)| item)
    }

    pub(crate) fn nearest_item(&self, kind: ItemKind) -> Option<KnownItem> {
        self.nearest_items()[kind as usize].map(|item| item.value)
    }

    pub(crate) fn is_expected(&self, item: &KnownItem) -> bool {
        item.back_at <= self.now
    }
}
