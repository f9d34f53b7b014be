//! One tick's percepts and messages, divided into a batch for each holder of seats.

use std::{collections::BTreeMap, ops::Range};

use muss_protocol::{AgentId, Delivery, Percept, Society, packed::Packed, wire};

use super::seats::Holder;

/// What one holder gets in one tick.
#[derive(Default)]
pub(super) struct HolderBatch<'a> {
    /// Runs of consecutive percepts, each as a range of indices in a packed buffer.
    runs: Vec<(&'a Packed, Range<usize>)>,
    pub deliveries: Vec<&'a Delivery>,
}

impl<'a> HolderBatch<'a> {
    pub(super) fn unpack(&self, society: &Society) -> impl Iterator<Item = Percept> {
        self.runs.iter().flat_map(move |(packed, indices)| {
            indices.clone().map(move |index| packed.unpack(index, society).expect("the world has just packed it"))
        })
    }

    /// Fills in only the percepts. The caller adds the other fields.
    pub(super) fn to_wire(&self, is_packed: bool, society: &Society) -> wire::Percepts {
        if is_packed {
            let runs: Vec<_> = self.runs.iter().map(|(packed, indices)| packed.bytes(indices.clone())).collect();
            wire::Percepts { packed: runs.concat(), ..Default::default() }
        } else {
            let percepts = self.unpack(society).map(|percept| (&percept).into()).collect();
            wire::Percepts { percepts, ..Default::default() }
        }
    }

    /// Adds a delivery once, however many of this holder's agents hear it.
    fn add_delivery(&mut self, delivery: &'a Delivery) {
        if self.deliveries.last().is_none_or(|&last| !std::ptr::eq(last, delivery)) {
            self.deliveries.push(delivery);
        }
    }
}

pub(super) struct HolderBatches<'a> {
    batches: BTreeMap<Holder, HolderBatch<'a>>,
    /// The agents that have a percept in one of the batches, and so owe a command.
    pub agents: Vec<AgentId>,
}

impl<'a> HolderBatches<'a> {
    /// Leaves out each agent for which `holder` returns `None`. A message goes to the holder of each agent that
    /// hears it.
    pub(super) fn divide(
        buffers: &'a [Packed],
        deliveries: &'a [Delivery],
        society: &Society,
        holder: impl Fn(AgentId) -> Option<Holder>,
    ) -> Self {
        let mut batches = BTreeMap::<Holder, HolderBatch>::new();
        let mut agents = Vec::new();
        let mut holders = vec![None; society.members().len()];
        for packed in buffers {
            let seats: Vec<_> = packed.agents().map(|agent| (agent, holder(agent))).collect();
            let mut start = 0;
            for run in seats.chunk_by(|(_, one), (_, other)| one == other) {
                if let (_, Some(holder)) = run[0] {
                    batches.entry(holder).or_default().runs.push((packed, start..start + run.len()));
                    for &(agent, _) in run {
                        holders[agent.index()] = Some(holder);
                        agents.push(agent);
                    }
                }
                start += run.len();
            }
        }
        for delivery in deliveries {
            let mut previous = None;
            for holder in delivery.listeners(society).filter_map(|agent| holders[agent.index()]) {
                // Listeners in a row usually have one holder, which then needs only one look-up.
                if previous != Some(holder) {
                    batches.entry(holder).or_default().add_delivery(delivery);
                    previous = Some(holder);
                }
            }
        }
        Self { batches, agents }
    }

    pub(super) fn take(&mut self, holder: Holder) -> Option<HolderBatch<'a>> {
        self.batches.remove(&holder)
    }
}
