//! Everything that is particular to a body on tracks.
//!
//! With instruments, such a body is driven by an interaction [`matrix`]. With eyes, it is driven by any other brain,
//! whose goals reach the levers through an [`adapter`].

mod adapter;
mod driving;
mod level;
mod levers;
pub(crate) mod matrix;

pub(crate) use level::level_for_driving;
use muss_protocol::body::{BodySpec, Locomotion, Shape};

use self::adapter::TracksAdapter;
use crate::behaviour::BodyAdapter;

/// The map that a body needs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MapKind {
    Walking,
    Driving(Shape),
    /// A map with nothing on it, which costs nothing to make.
    Blank,
}

/// A blind body on tracks drives by its instruments, and has no use for a map.
pub(crate) fn map_kind(body: &BodySpec) -> MapKind {
    match body.locomotion {
        Locomotion::Legs => MapKind::Walking,
        Locomotion::Tracks if body.senses.sight => MapKind::Driving(body.shape),
        Locomotion::Tracks => MapKind::Blank,
    }
}

/// Only a body on tracks gets an adapter.
pub(crate) fn adapter_for(body: &BodySpec) -> Option<Box<dyn BodyAdapter>> {
    match body.locomotion {
        Locomotion::Tracks => Some(Box::new(TracksAdapter::new(body))),
        Locomotion::Legs => None,
    }
}
