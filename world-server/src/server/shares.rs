//! How many connections each holder of a key may have, so that none can shut out another.

use muss_protocol::wire::hello::Role;

use super::{
    Server,
    allowance::{Rate, clock},
    keys::Grant,
    probes::MAX_PROBES,
    seats::Refusal,
};
use crate::World;

/// The sides of a contest each get an equal part of these.
const MAX_NODES: usize = 600;
/// Viewers and listeners: so many for the operator, and as many for the spectators.
const MAX_SPECTATORS: usize = 64;
const MAX_LISTENERS_OF_A_SIDE: usize = 8;
/// How often a contestant may connect. Each time costs the match's thread a briefing or a status.
const CONNECTIONS: Rate = Rate { burst: 100, per_second: 10 };

impl Server {
    /// Refuses a client, for now, whose key has used up its share.
    pub(super) fn check_share(&mut self, role: &Role, holder: Grant, world: &World) -> Result<(), Refusal> {
        if holder.is_contestant() && !self.connections.entry(holder).or_default().try_spend(1, CONNECTIONS, clock()) {
            return Err(Refusal::for_now("this key connects too often"));
        }
        let (whom, limit, has_room) = match role {
            Role::Status(_) => return Ok(()),
            Role::Probe(_) => ("doctors", MAX_PROBES, self.probes.has_room(holder)),
            Role::Node(_) => {
                let sharers = if holder.is_contestant() { count_sides(world) } else { 1 };
                let limit = MAX_NODES.div_ceil(sharers);
                ("nodes", limit, self.nodes.count_of(holder) < limit)
            }
            Role::Viewer(_) | Role::Radio(_) => {
                let limit = if holder.is_contestant() { MAX_LISTENERS_OF_A_SIDE } else { MAX_SPECTATORS };
                ("viewers and listeners", limit, self.spectators.count_of(holder) < limit)
            }
        };
        if has_room {
            return Ok(());
        }
        let owner = if self.options.keys.is_some() { "this key" } else { "it" };
        Err(Refusal::for_now(format!("{owner} has its limit of {limit} {whom}")))
    }
}

fn count_sides(world: &World) -> usize {
    world.plan().setting().society.associations().iter().filter(|association| association.parent.is_none()).count()
}
