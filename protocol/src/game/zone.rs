//! A named piece of ground.

use glam::Vec2;

use crate::{AssociationId, Invalid, Level, Society, require, wire};

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Zone {
    pub name: String,
    pub side: Option<AssociationId>,
    /// Its centre.
    pub place: Vec2,
    pub shape: ZoneShape,
    /// Agents are never told of a hidden zone.
    pub hidden: bool,
    /// As 0xRRGGBB.
    pub colour: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ZoneShape {
    Circle { radius: f32 },
    Rectangle { size: Vec2 },
}

impl Zone {
    pub fn new(name: String, place: Vec2, shape: ZoneShape) -> Self {
        Self { name, side: None, place, shape, hidden: false, colour: None }
    }

    #[inline]
    pub fn contains(&self, place: Vec2) -> bool {
        let offset = place - self.place;
        match self.shape {
            ZoneShape::Circle { radius } => offset.length_squared() <= radius * radius,
            ZoneShape::Rectangle { size } => offset.abs().cmple(size / 2.0).all(),
        }
    }

    /// The size of the rectangle around it.
    pub fn size(&self) -> Vec2 {
        match self.shape {
            ZoneShape::Circle { radius } => Vec2::splat(2.0 * radius),
            ZoneShape::Rectangle { size } => size,
        }
    }

    pub fn from_wire(zone: wire::Zone, society: &Society) -> Result<Self, Invalid> {
        let wire::Zone { name, side, x, z, radius, size_x, size_z, hidden, colour } = zone;
        require([x, z, radius, size_x, size_z].iter().all(|number| number.abs() <= Level::MAX_SIDE), "zone")?;
        let size = Vec2::new(size_x, size_z);
        let shape = if radius > 0.0 { ZoneShape::Circle { radius } } else { ZoneShape::Rectangle { size } };
        let side = side.map(|side| society.association(side)).transpose()?;
        Ok(Self { name, side, place: Vec2::new(x, z), shape, hidden, colour })
    }
}

impl From<&Zone> for wire::Zone {
    fn from(zone: &Zone) -> Self {
        let (radius, size) = match zone.shape {
            ZoneShape::Circle { radius } => (radius, Vec2::ZERO),
            ZoneShape::Rectangle { size } => (0.0, size),
        };
        Self {
            name: zone.name.clone(),
            side: zone.side.map(|side| side.0),
            x: zone.place.x,
            z: zone.place.y,
            radius,
            size_x: size.x,
            size_z: size.y,
            hidden: zone.hidden,
            colour: zone.colour,
        }
    }
}
