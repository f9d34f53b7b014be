//! Percepts as rows of 32-bit words. Between two muss processes this takes a tenth of protobuf's time.
//!
//! Every bit is kept, so a mind gets the same percept in any process. Protobuf would drop the sign of a zero.

mod rare_senses;

use std::ops::Range;

use glam::{Vec2, Vec3};

use self::rare_senses::{pack_instruments, pack_scents};
use crate::{
    AgentId, Invalid, ItemKind, Percept, Sight, Sighting, Society, Solid, Sound, SoundKind, Thing, Touch, Touched,
    require, wire,
};

/// The version of this layout. Two processes with different versions use protobuf, so a change needs only a new number.
pub const LAYOUT: u32 = 2;

const CROUCHING: u32 = 1;
const HAS_LOOKED: u32 = 2;
const HAS_WALL_AHEAD: u32 = 4;
const HAS_LISTENED: u32 = 8;
const HAS_SCENTS: u32 = 16;
const HAS_INSTRUMENTS: u32 = 32;

/// The kinds of thing in a sighting or a touch.
const AGENT: u32 = 0;
const CROUCHING_AGENT: u32 = 1;
const CRATE: u32 = 2;
const SHOT: u32 = 3;
const WALL: u32 = 4;
const FIRST_ITEM: u32 = 5;

/// Percepts in agent order. Each starts with its agent and its length in bytes.
#[derive(Default)]
pub struct Packed {
    bytes: Vec<u8>,
    /// Each agent, with the offset at which its percept ends.
    agents: Vec<(AgentId, usize)>,
}

impl Packed {
    pub fn with_room_for(percepts: usize) -> Self {
        /// A little more than the average in a fight.
        const USUAL_BYTES: usize = 384;
        Self { bytes: Vec::with_capacity(percepts * USUAL_BYTES), agents: Vec::with_capacity(percepts) }
    }

    pub fn push(&mut self, percept: &Percept) {
        put(&mut self.bytes, [percept.agent.0, 0], []);
        let start = self.bytes.len();
        pack(percept, &mut self.bytes);
        let length = (self.bytes.len() - start) as u32;
        self.bytes[start - size_of::<u32>()..start].copy_from_slice(&length.to_le_bytes());
        self.agents.push((percept.agent, self.bytes.len()));
    }

    /// Finds where each percept is. They are checked when they are unpacked.
    pub fn from_bytes(bytes: Vec<u8>, society: &Society) -> Result<Self, Invalid> {
        let mut reader = Reader { rest: &bytes, society };
        let mut agents: Vec<(AgentId, usize)> = Vec::new();
        while !reader.rest.is_empty() {
            let ([agent, length], []) = reader.take()?;
            require(agents.last().is_none_or(|&(last, _)| last.0 < agent), FIELD)?;
            reader.rest = reader.rest.get(length as usize..).ok_or(Invalid(FIELD))?;
            agents.push((society.agent(agent)?, bytes.len() - reader.rest.len()));
        }
        Ok(Self { bytes, agents })
    }

    pub fn count(&self) -> usize {
        self.agents.len()
    }

    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        self.agents.iter().map(|&(agent, _)| agent)
    }

    /// The index of this agent's percept.
    #[inline]
    pub fn place_of(&self, agent: AgentId) -> Option<usize> {
        self.agents.binary_search_by_key(&agent, |&(agent, _)| agent).ok()
    }

    /// The bytes of the percepts at these indices. Such slices may be joined in agent order.
    pub fn bytes(&self, places: Range<usize>) -> &[u8] {
        let start_of = |place: usize| place.checked_sub(1).map_or(0, |before| self.agents[before].1);
        &self.bytes[start_of(places.start)..start_of(places.end)]
    }

    pub fn unpack(&self, place: usize, society: &Society) -> Result<Percept, Invalid> {
        let mut reader = Reader { rest: self.bytes(place..place + 1), society };
        let ([agent, _, flags], []) = reader.take()?;
        reader.percept(AgentId(agent), flags)
    }
}

impl<'a> FromIterator<&'a Percept> for Packed {
    fn from_iter<T: IntoIterator<Item = &'a Percept>>(percepts: T) -> Self {
        let mut packed = Self::default();
        for percept in percepts {
            packed.push(percept);
        }
        packed
    }
}

fn pack(percept: &Percept, out: &mut Vec<u8>) {
    let Percept { position, velocity, sight, sounds, touches, scents, instruments, .. } = percept;
    let wall_ahead = sight.as_ref().and_then(|sight| sight.wall_ahead);
    let flags = (u32::from(percept.crouching) * CROUCHING)
        | (u32::from(sight.is_some()) * HAS_LOOKED)
        | (u32::from(wall_ahead.is_some()) * HAS_WALL_AHEAD)
        | (u32::from(sounds.is_some()) * HAS_LISTENED)
        | (u32::from(!scents.is_empty()) * HAS_SCENTS)
        | (u32::from(instruments.is_some()) * HAS_INSTRUMENTS);
    let state = [position.x, position.y, position.z, velocity.x, velocity.y, percept.facing, percept.health];
    put(out, [flags, percept.ammo, touches.len() as u32], state);
    if let Some(Sight { sightings, .. }) = sight {
        put(out, [sightings.len() as u32], [wall_ahead.unwrap_or(0.0)]);
        for sighting in sightings {
            pack_sighting(sighting, out);
        }
    }
    if let Some(sounds) = sounds {
        put(out, [sounds.len() as u32], []);
        for sound in sounds {
            put(out, [sound.kind as u32], [sound.place.x, sound.place.y, sound.radius]);
        }
    }
    for touch in touches {
        pack_touch(touch, out);
    }
    if !scents.is_empty() {
        pack_scents(scents, out);
    }
    if let Some(instruments) = instruments {
        pack_instruments(instruments, out);
    }
}

#[inline]
fn put<const WHOLE: usize, const REAL: usize>(out: &mut Vec<u8>, whole: [u32; WHOLE], real: [f32; REAL]) {
    out.extend_from_slice(whole.map(u32::to_le_bytes).as_flattened());
    out.extend_from_slice(real.map(f32::to_le_bytes).as_flattened());
}

fn pack_sighting(Sighting { thing, position }: &Sighting, out: &mut Vec<u8>) {
    let (kind, id, velocity, facing) = match *thing {
        Thing::Agent { id, velocity, facing, crouching } => {
            (if crouching { CROUCHING_AGENT } else { AGENT }, id.0, velocity, facing)
        }
        Thing::Item { id, kind } => (FIRST_ITEM + kind as u32, id, Vec2::ZERO, 0.0),
        Thing::Crate { id, .. } => (CRATE, id, Vec2::ZERO, 0.0),
        Thing::Shot { velocity } => (SHOT, 0, velocity, 0.0),
    };
    put(out, [kind, id], [position.x, position.y, position.z, velocity.x, velocity.y, facing]);
    if let Thing::Crate { solid, .. } = thing {
        pack_crate(solid, out);
    }
}

fn pack_touch(Touch { touched, heading }: &Touch, out: &mut Vec<u8>) {
    let kind_and_id = match *touched {
        Touched::Wall => [WALL, 0],
        Touched::Crate { id, .. } => [CRATE, id],
        Touched::Agent(agent) => [AGENT, agent.0],
        Touched::Hit => [SHOT, 0],
    };
    put(out, kind_and_id, [*heading]);
    if let Touched::Crate { solid, .. } = touched {
        pack_crate(solid, out);
    }
}

fn pack_crate(solid @ Solid { base, size, .. }: &Solid, out: &mut Vec<u8>) {
    put(out, [solid.kind as u32], [base.x, base.y, base.z, size.x, size.y, size.z, solid.facing(), solid.health]);
}

const FIELD: &str = "packed percept";

struct Reader<'a> {
    rest: &'a [u8],
    society: &'a Society,
}

impl Reader<'_> {
    #[inline]
    fn take<const WHOLE: usize, const REAL: usize>(&mut self) -> Result<([u32; WHOLE], [f32; REAL]), Invalid> {
        let (whole, words) = self.rest.as_chunks().0.split_first_chunk().ok_or(Invalid(FIELD))?;
        let real = words.first_chunk().ok_or(Invalid(FIELD))?;
        self.rest = &self.rest[(WHOLE + REAL) * size_of::<u32>()..];
        Ok((whole.map(u32::from_le_bytes), real.map(f32::from_le_bytes)))
    }

    #[inline]
    fn list<T>(&mut self, count: u32, read: impl Fn(&mut Self) -> Result<T, Invalid>) -> Result<Vec<T>, Invalid> {
        require(count as usize <= self.rest.len() / size_of::<u32>(), FIELD)?;
        let mut list = Vec::with_capacity(count as usize);
        for _ in 0..count {
            list.push(read(self)?);
        }
        Ok(list)
    }

    fn percept(&mut self, agent: AgentId, flags: u32) -> Result<Percept, Invalid> {
        let ([ammo, touches], [x, y, z, velocity_x, velocity_z, facing, health]) = self.take()?;
        let position = Vec3::new(x, y, z);
        require(position.is_finite(), "position")?;
        Ok(Percept {
            agent,
            position,
            velocity: Vec2::new(velocity_x, velocity_z),
            facing,
            health,
            ammo,
            crouching: flags & CROUCHING != 0,
            sight: if flags & HAS_LOOKED == 0 { None } else { Some(self.sight(flags & HAS_WALL_AHEAD != 0)?) },
            sounds: if flags & HAS_LISTENED == 0 { None } else { Some(self.sounds()?) },
            touches: self.list(touches, Self::touch)?,
            scents: if flags & HAS_SCENTS == 0 { Vec::new() } else { self.scents()? },
            instruments: if flags & HAS_INSTRUMENTS == 0 { None } else { Some(self.instruments()?) },
        })
    }

    fn sight(&mut self, has_wall_ahead: bool) -> Result<Sight, Invalid> {
        let ([count], [wall_ahead]) = self.take()?;
        Ok(Sight { sightings: self.list(count, Self::sighting)?, wall_ahead: has_wall_ahead.then_some(wall_ahead) })
    }

    #[inline]
    fn sighting(&mut self) -> Result<Sighting, Invalid> {
        let ([kind, id], [x, y, z, velocity_x, velocity_z, facing]) = self.take()?;
        let velocity = Vec2::new(velocity_x, velocity_z);
        let thing = match kind {
            AGENT | CROUCHING_AGENT => {
                Thing::Agent { id: self.society.agent(id)?, velocity, facing, crouching: kind == CROUCHING_AGENT }
            }
            CRATE => Thing::Crate { id, solid: self.solid()? },
            SHOT => Thing::Shot { velocity },
            item => {
                let kind = ItemKind::try_from(item.wrapping_sub(FIRST_ITEM) as i32);
                Thing::Item { id, kind: kind.map_err(|_| Invalid(FIELD))? }
            }
        };
        Ok(Sighting { thing, position: Vec3::new(x, y, z) })
    }

    fn sounds(&mut self) -> Result<Vec<Sound>, Invalid> {
        let ([count], []) = self.take()?;
        self.list(count, |reader| {
            let ([kind], [x, z, radius]) = reader.take()?;
            let kind = SoundKind::try_from(kind as i32).map_err(|_| Invalid(FIELD))?;
            Ok(Sound { kind, place: Vec2::new(x, z), radius })
        })
    }

    fn touch(&mut self) -> Result<Touch, Invalid> {
        let ([kind, id], [heading]) = self.take()?;
        let touched = match kind {
            WALL => Touched::Wall,
            CRATE => Touched::Crate { id, solid: self.solid()? },
            AGENT => Touched::Agent(self.society.agent(id)?),
            SHOT => Touched::Hit,
            _ => return Err(Invalid(FIELD)),
        };
        Ok(Touch { touched, heading })
    }

    fn solid(&mut self) -> Result<Solid, Invalid> {
        let ([kind], [x, y, z, size_x, size_y, size_z, facing, health]) = self.take()?;
        wire::Solid { kind: kind as i32, x, y, z, size_x, size_y, size_z, facing, health }.try_into()
    }
}
