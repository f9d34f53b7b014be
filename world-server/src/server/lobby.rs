//! Before a match: waiting until every seat is taken and every node is ready.

use std::time::Duration;

use muss_protocol::AgentId;
use tokio::time::Instant;

use super::{Host, Server, nodes::LineLimit};
use crate::World;

/// A node that is not ready this long after the last seat was taken is named in the log.
const NAME_UNREADY_AFTER: Duration = Duration::from_secs(2);
/// How much longer than the limit on silence a contestant has to get ready. A node that is baking a map is silent, so
/// it loses its link first, and the match waits until it is back.
const READY_GRACE: Duration = Duration::from_secs(5);
/// How soon free seats that were kept out of the log are tried again.
const REPORT_RETRY: Duration = Duration::from_secs(5);

/// What the log has been told.
#[derive(Default)]
struct Reports {
    free_seats: Vec<AgentId>,
    fewest_free_seats: Option<usize>,
    limit: LineLimit,
}

impl Reports {
    /// Progress is always reported, and seats that are freed again only within the limit. Returns whether the log is
    /// up to date.
    fn update(&mut self, free_seats: Vec<AgentId>, host: &mut impl Host) -> bool {
        if free_seats == self.free_seats {
            return true;
        }
        if self.fewest_free_seats.is_none_or(|fewest| free_seats.len() < fewest) {
            self.fewest_free_seats = Some(free_seats.len());
        } else if !self.limit.allows() {
            return false;
        }
        host.waiting(&free_seats);
        self.free_seats = free_seats;
        true
    }
}

impl Server {
    pub(super) async fn wait_for_start(&mut self, world: &World, host: &mut impl Host) {
        let mut reports = Reports::default();
        while self.reset_seed.is_none() {
            let free_seats = self.free_seats(world);
            if !free_seats.is_empty() {
                let is_reported = reports.update(free_seats, host);
                self.handle_next_event(world, (!is_reported).then(|| Instant::now() + REPORT_RETRY)).await;
            } else if self.wait_until_ready(world, &mut reports).await {
                return;
            }
        }
    }

    /// Returns whether the match may start. It may not if a seat is free again.
    async fn wait_until_ready(&mut self, world: &World, reports: &mut Reports) -> bool {
        let began = Instant::now();
        let mut name_at = Some(began + NAME_UNREADY_AFTER);
        let start_at = self.silence_limit().map(|limit| began + limit + READY_GRACE);
        while self.reset_seed.is_none() && self.free_seats(world).is_empty() {
            let Some(unready) = self.nodes.describe_unready() else { return true };
            let now = Instant::now();
            if name_at.take_if(|moment| *moment <= now).is_some() && reports.limit.allows() {
                tracing::info!("every seat is taken; waiting for {unready} to be ready");
                reports.free_seats.clear();
            }
            if start_at.is_some_and(|moment| moment <= now) && self.nodes.may_start_without_unready() {
                let seconds = began.elapsed().as_secs();
                tracing::warn!("the match starts without {unready}, still not ready after {seconds} s");
                return true;
            }
            self.handle_next_event(world, name_at.or(start_at.filter(|&moment| moment > now))).await;
        }
        false
    }

    fn free_seats(&self, world: &World) -> Vec<AgentId> {
        let is_free = |&agent: &AgentId| {
            !self.spectators.is_played(agent)
                && (!self.nodes.seats.is_taken(agent) || self.options.awaited_player == Some(agent))
        };
        world.plan().setting().society.agent_ids().filter(is_free).collect()
    }
}
