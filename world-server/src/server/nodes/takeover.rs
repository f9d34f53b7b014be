//! When a new node may have the seats of one that has frozen.

use std::time::Duration;

use muss_protocol::{AgentId, wire};
use tokio::time::Instant;

use super::Nodes;
use crate::server::{keys::Grant, seats::Holder};

/// A node that has sent not even a heartbeat for this long may be replaced, even where the world waits for ever.
const REPLACEABLE_AFTER: Duration = Duration::from_secs(5);
/// A refused node asks again well within this time. A later request is taken to be another node's.
const DOUBT_LASTS: Duration = Duration::from_secs(2);

impl Nodes {
    /// A node that has held other seats or been replaced has a token, and replaces nobody. Otherwise two nodes that
    /// are slow to load would replace each other for ever.
    pub(in crate::server) fn may_replace_holder(&self, agent: AgentId, role: &wire::NodeRole, grant: Grant) -> bool {
        let Holder::Node(id) = self.seats.holder(agent) else { return false };
        let holder = &self.nodes[&id];
        role.token.is_empty()
            && (grant == Grant::Operator || grant == holder.grant)
            && holder.peer.heard_at().elapsed() >= REPLACEABLE_AFTER + self.waiting.patience_with(holder)
    }

    /// Notes that another node has asked for this seat, and returns whether that one should ask again. It should
    /// until the holder has shown that it is alive, because the holder may have frozen a moment ago.
    pub(in crate::server) fn doubt_holder(&mut self, agent: AgentId) -> bool {
        let Holder::Node(id) = self.seats.holder(agent) else { return false };
        let Some(holder) = self.nodes.get_mut(&id) else { return false };
        let asked_before = holder.doubted_at.take().filter(|asked| asked.elapsed() < DOUBT_LASTS);
        let is_alive = !holder.is_lagging && asked_before.is_some_and(|asked| holder.peer.heard_at() > asked);
        if !is_alive {
            holder.doubted_at = Some(Instant::now());
        }
        !is_alive
    }

    /// Removes the nodes that hold any of these seats.
    pub(in crate::server) fn evict_holders(&mut self, agents: &[AgentId], tick: u32) {
        for &agent in agents {
            if let Holder::Node(id) = self.seats.holder(agent)
                && let Some(node) = self.remove(id)
                && self.log.allows(&node)
            {
                tracing::warn!("the node of {} is silent, so another takes over at tick {tick}", node.name);
            }
        }
    }
}
