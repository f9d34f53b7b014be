//! A game's objects: where they are, and how they move.

mod object;
mod pushing;
mod rigid;

use std::{collections::BTreeMap, sync::Arc};

use muss_protocol::Vec2;
pub(crate) use object::{CONTACT_GAP, Object, ObjectId, Route};

use self::rigid::RigidWorld;
use crate::{body::Body, context::Context, point_grid::PointGrid, terrain::Terrain};

pub(crate) const MAX_OBJECTS: usize = 20_000;
/// The terrain lists them all again whenever one moves.
pub(crate) const MAX_SOLID_OBJECTS: usize = 1000;

#[derive(Default)]
pub(crate) struct Objects {
    /// In the order in which they were made, and so by id.
    all: Vec<Object>,
    by_name: BTreeMap<String, ObjectId>,
    /// How many of each kind have been named after it.
    numbered: BTreeMap<String, u32>,
    last_id: ObjectId,
    /// Counts the changes, so that what is derived from the objects is derived only when it must be.
    version: u64,
    /// Indices into `all`, as of `indexed_version`.
    grid: PointGrid,
    indexed_version: u64,
    /// The radius of the widest.
    widest: f32,
    /// Whether the terrain's solids may be out of date.
    have_solids_changed: bool,
    /// Made when an object with a mass first moves.
    rigid_world: Option<Box<RigidWorld>>,
}

impl Objects {
    pub(crate) fn all(&self) -> &[Object] {
        &self.all
    }

    pub(crate) fn version(&self) -> u64 {
        self.version
    }

    fn index_of(&self, id: ObjectId) -> Option<usize> {
        self.all.binary_search_by_key(&id, |object| object.id).ok()
    }

    pub(crate) fn get(&self, id: ObjectId) -> Option<&Object> {
        self.index_of(id).map(|index| &self.all[index])
    }

    pub(crate) fn named(&self, name: &str) -> Option<ObjectId> {
        self.by_name.get(name).copied()
    }

    pub(crate) fn change(&mut self, id: ObjectId, change: impl FnOnce(&mut Object)) {
        let Some(index) = self.index_of(id) else { return };
        let object = &mut self.all[index];
        let blocked = object.blocks();
        change(object);
        self.have_solids_changed |= blocked || object.blocks();
        self.version += 1;
    }

    /// Gives the object its id, and a name if it has none. The error says why it cannot be added.
    pub(crate) fn add(&mut self, mut object: Object) -> Result<ObjectId, String> {
        if self.all.len() == MAX_OBJECTS {
            return Err(format!("there are more than {MAX_OBJECTS} objects"));
        }
        if object.is_solid {
            self.check_room_for_solid()?;
        }
        if object.identity.name.is_empty() {
            let name = self.next_name(&object.identity.kind);
            Arc::make_mut(&mut object.identity).name = name;
        }
        if self.by_name.contains_key(&object.identity.name) {
            return Err(format!("there are two objects named \"{}\"", object.identity.name));
        }
        self.last_id.0 = self.last_id.0.checked_add(1).ok_or("the game has made too many objects")?;
        object.id = self.last_id;
        self.by_name.insert(object.identity.name.clone(), object.id);
        self.have_solids_changed |= object.blocks();
        self.version += 1;
        self.all.push(object);
        Ok(self.last_id)
    }

    pub(crate) fn check_room_for_solid(&self) -> Result<(), String> {
        if self.all.iter().filter(|object| object.is_solid).count() >= MAX_SOLID_OBJECTS {
            return Err(format!("there are more than {MAX_SOLID_OBJECTS} solid objects"));
        }
        Ok(())
    }

    fn next_name(&mut self, kind: &str) -> String {
        // A game could invent kinds without end. Starting the counts again only costs a search.
        if self.numbered.len() > MAX_OBJECTS {
            self.numbered.clear();
        }
        let number = self.numbered.entry(kind.into()).or_default();
        loop {
            *number = number.wrapping_add(1);
            let name = format!("{kind}-{number}");
            if !self.by_name.contains_key(&name) {
                return name;
            }
        }
    }

    pub(crate) fn remove(&mut self, id: ObjectId) -> Option<Object> {
        let object = self.all.remove(self.index_of(id)?);
        self.by_name.remove(&object.identity.name);
        self.have_solids_changed |= object.blocks();
        self.version += 1;
        Some(object)
    }

    /// Moves each object by one tick: with its carrier, along its way, or as it is pushed.
    pub(crate) fn advance(&mut self, bodies: &[Body], context: &Context) {
        let seconds = context.setting.seconds(1);
        for object in &mut self.all {
            if let Some(carrier) = object.carrier {
                let carrier = &bodies[carrier.index()];
                object.put_at(carrier.position);
                object.velocity = carrier.velocity;
                self.version += 1;
            } else if object.is_wandering() {
                object.wander(context.terrain, seconds);
                self.have_solids_changed |= object.blocks();
                self.version += 1;
            } else if object.is_rigid() {
                object.velocity = pushing::next_velocity(object, bodies, context);
            }
        }
        if self.all.iter().any(|object| object.is_rigid() && object.velocity != Vec2::ZERO) {
            let world = self.rigid_world.get_or_insert_with(|| Box::new(RigidWorld::new(context)));
            world.step(&mut self.all, bodies, context);
            self.have_solids_changed = true;
            self.version += 1;
        }
    }

    /// The level has lost a solid, which the rigid bodies must no longer meet.
    pub(crate) fn forget_level(&mut self) {
        self.rigid_world = None;
    }

    /// Brings the grid up to date. Returns how many objects that took.
    pub(crate) fn index(&mut self) -> usize {
        if std::mem::replace(&mut self.indexed_version, self.version) == self.version {
            return 0;
        }
        self.grid.rebuild(self.all.iter().zip(0..).map(|(object, index)| (index, object.place())));
        self.widest = self.all.iter().map(Object::radius).fold(0.0, f32::max);
        self.all.len()
    }

    /// Brings the terrain's solids up to date, and returns whether that was needed.
    pub(crate) fn put_solids_in(&mut self, terrain: &mut Arc<Terrain>) -> bool {
        let have_changed = std::mem::take(&mut self.have_solids_changed);
        if have_changed {
            let solids = self.all.iter().filter(|object| object.blocks());
            Arc::make_mut(terrain).set_movable(solids.map(|object| (object.shape, !object.is_rigid())));
        }
        have_changed
    }

    /// Holds indices into [`Self::all`], as of the last [`Self::index`].
    pub(crate) fn grid(&self) -> &PointGrid {
        debug_assert_eq!(self.indexed_version, self.version);
        &self.grid
    }

    /// The centre of any object that this body touches is within this distance of it.
    pub(crate) fn reach_of(&self, body: &Body) -> f32 {
        body.radius() + CONTACT_GAP + self.widest
    }
}
