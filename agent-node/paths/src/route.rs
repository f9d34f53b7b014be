//! A path, as the waypoints that are still to be passed.

use muss_protocol::Vec3;

/// How a soldier gets from one waypoint to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Gait {
    Walk,
    Jump,
    Drop,
    Climb,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Waypoint {
    pub point: Vec3,
    /// How the leg that ends here is travelled.
    pub gait: Gait,
    /// HPA* finds only the gates between clusters, so the leg that ends here may not be straight. Then this is `Some`,
    /// and the leg needs a search of its own when it comes up, with this [`crate::Destination::max_levels`].
    pub unrefined: Option<u8>,
}

impl Waypoint {
    /// The end of a straight walk.
    #[inline]
    pub fn walk(point: Vec3) -> Self {
        Self { point, gait: Gait::Walk, unrefined: None }
    }
}

/// A stack of waypoints: the destination is the first element, and the next waypoint is the last.
pub type Route = Vec<Waypoint>;
