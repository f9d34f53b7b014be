//! Keeps a node that comes and goes from filling the log.

use std::collections::BTreeMap;

use muss_protocol::AssociationId;

use super::Node;
use crate::server::allowance::{Allowance, Rate, clock};

/// A line costs a minute of the allowance.
const LOG_SECONDS: Rate = Rate { burst: MAX_LINES_AT_ONCE * SECONDS_PER_LINE, per_second: 1 };
const MAX_LINES_AT_ONCE: usize = 20;
const SECONDS_PER_LINE: usize = 60;

/// Lets a burst of lines through, and then one now and then.
#[derive(Default)]
pub(in crate::server) struct LineLimit(Allowance);

impl LineLimit {
    pub(in crate::server) fn allows(&mut self) -> bool {
        self.0.try_spend(SECONDS_PER_LINE, LOG_SECONDS, clock())
    }
}

/// Each side has its own limit, so that one cannot silence the news of another.
#[derive(Default)]
pub(super) struct NodeLog(BTreeMap<AssociationId, SideLog>);

#[derive(Default)]
struct SideLog {
    limit: LineLimit,
    has_overflowed: bool,
}

impl NodeLog {
    /// Whether a line about this node may be logged.
    pub(super) fn allows(&mut self, node: &Node) -> bool {
        let side = self.0.entry(node.side).or_default();
        if side.limit.allows() {
            return true;
        }
        if !side.has_overflowed {
            side.has_overflowed = true;
            tracing::warn!("the node of {} is named so often that most lines about its side are left out", node.name);
        }
        false
    }
}

/// Names some nodes for the log. Returns `None` if there are none.
pub(super) fn describe<'a>(nodes: impl Iterator<Item = &'a Node>) -> Option<String> {
    const MAX_NAMED: usize = 8;
    let names: Vec<_> = nodes.map(|node| node.name.as_str()).collect();
    match names.len() {
        0 => None,
        1 => Some(format!("the node of {}", names[0])),
        2..=MAX_NAMED => Some(format!("the nodes of {}", names.join(", "))),
        count => Some(format!("the nodes of {} and {} more", names[..MAX_NAMED].join(", "), count - MAX_NAMED)),
    }
}
