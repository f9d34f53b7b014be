//! What an agent remembers of a game's objects.

use std::{
    hash::{DefaultHasher, Hasher},
    sync::Arc,
};

use muss_protocol::{
    AgentId, Solid, Vec2, Vec3,
    game::{Identity, ObjectSighting},
    geometry::flat,
};

/// Beyond this many, the object that it has not known of for longest is forgotten.
const MAX_OBJECTS: usize = 128;
/// An object is assumed to keep its velocity for at most this long.
const MAX_EXTRAPOLATION_SECONDS: f32 = 0.3;

/// The hash of an object's name or kind, which is quick to copy and to compare. Nothing is ordered by it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Key(pub u64);

impl Key {
    pub(crate) fn of(text: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(text.as_bytes());
        Self(hasher.finish())
    }
}

/// An object, as last seen or reported.
#[derive(Clone)]
pub(crate) struct KnownObject {
    pub identity: Arc<Identity>,
    pub name: Key,
    pub kind: Key,
    pub position: Vec3,
    pub velocity: Vec2,
    pub carrier: Option<AgentId>,
    /// Only an agent's own senses give it the shape of what blocks.
    pub solid: Option<Solid>,
    pub time: f32,
    /// True if the agent sensed it, and false if it was reported by radio.
    pub seen: bool,
}

impl KnownObject {
    pub(crate) fn new(sighting: &ObjectSighting, time: f32, seen: bool) -> Self {
        let &ObjectSighting { ref identity, position, velocity, carrier, solid, .. } = sighting;
        let name = Key::of(&identity.name);
        let kind = Key::of(&identity.kind);
        Self { identity: identity.clone(), name, kind, position, velocity, carrier, solid, time, seen }
    }

    pub(crate) fn place(&self) -> Vec2 {
        flat(self.position)
    }

    /// Where it is by now, if it has kept its velocity.
    pub(crate) fn likely_place(&self, now: f32) -> Vec2 {
        self.place() + self.velocity * (now - self.time).min(MAX_EXTRAPOLATION_SECONDS)
    }

    pub(crate) fn has_name_or_kind(&self, key: Key) -> bool {
        self.name == key || self.kind == key
    }
}

/// No two have one name. They do not expire.
#[derive(Default)]
pub(crate) struct KnownObjects(Vec<KnownObject>);

impl KnownObjects {
    pub(crate) fn all(&self) -> &[KnownObject] {
        &self.0
    }

    pub(crate) fn get(&self, name: Key) -> Option<&KnownObject> {
        self.0.iter().find(|known| known.name == name)
    }

    pub(crate) fn all_mut(&mut self) -> &mut [KnownObject] {
        &mut self.0
    }

    pub(crate) fn remember(&mut self, object: KnownObject) {
        let mut place = self.0.iter().position(|known| known.name == object.name);
        if place.is_none() && self.0.len() == MAX_OBJECTS {
            place = (0..MAX_OBJECTS).min_by_key(|&index| self.0[index].time.to_bits());
        }
        match place {
            Some(index) => self.0[index] = object,
            None => self.0.push(object),
        }
    }

    pub(crate) fn forget(&mut self, name: Key) -> Option<KnownObject> {
        let index = self.0.iter().position(|known| known.name == name)?;
        Some(self.0.remove(index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_memory_forgets_what_it_has_not_known_of_for_longest() {
        let mut objects = KnownObjects::default();
        let names = (0..MAX_OBJECTS).chain([0, MAX_OBJECTS]).map(|number| format!("gem-{number}"));
        for (name, time) in names.zip(0_u16..) {
            let sighting = ObjectSighting::new(Arc::new(Identity::new(name, "gem".into())), Vec3::ZERO);
            objects.remember(KnownObject::new(&sighting, time.into(), true));
        }
        assert_eq!(objects.all().len(), MAX_OBJECTS);
        let knows = |name| objects.get(Key::of(name)).is_some();
        assert_eq!(["gem-0", "gem-1", "gem-2", "gem-128"].map(knows), [true, false, true, true]);
    }
}
