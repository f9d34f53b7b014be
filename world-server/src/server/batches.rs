//! One tick's percepts and messages, divided among the nodes.

use std::collections::BTreeMap;

use muss_protocol::{Delivery, Percept, Percepts, Society, packed::pack, wire};

use super::{
    peer::PeerId,
    seats::{Holder, Seats},
};

/// A little more than a packed percept takes on average in a fight.
const USUAL_PACKED_BYTES: usize = 384;

#[derive(Default)]
pub(super) struct Batch<'a> {
    percepts: Vec<&'a Percept>,
    pub deliveries: Vec<&'a Delivery>,
}

impl Batch<'_> {
    /// Its percepts, and nothing else.
    pub(super) fn to_wire(&self, packs: bool) -> wire::Percepts {
        let mut packed = Vec::with_capacity(if packs { self.percepts.len() * USUAL_PACKED_BYTES } else { 0 });
        let others = self.percepts.iter().filter(|percept| !(packs && pack(percept, &mut packed)));
        wire::Percepts { percepts: others.map(|&percept| percept.into()).collect(), packed, ..<_>::default() }
    }
}

pub(super) struct Batches<'a>(BTreeMap<PeerId, Batch<'a>>);

impl<'a> Batches<'a> {
    /// A node is due a message if that reaches one of the agents whose percepts it gets.
    pub(super) fn sort(percepts: &'a Percepts, society: &Society, seats: &Seats) -> Self {
        let mut batches = BTreeMap::<_, Batch>::new();
        let mut recipients = vec![None; society.members().len()];
        for run in percepts.percepts.chunk_by(|one, other| seats.holder(one.agent) == seats.holder(other.agent)) {
            if let Holder::Node(id) = seats.holder(run[0].agent) {
                batches.entry(id).or_default().percepts.extend(run);
                run.iter().for_each(|percept| recipients[percept.agent.index()] = Some(id));
            }
        }
        for delivery in &percepts.deliveries {
            let mut last = None;
            for id in delivery.listeners(society).filter_map(|agent| recipients[agent.index()]) {
                if last.replace(id) != Some(id) {
                    let due = &mut batches.entry(id).or_default().deliveries;
                    due.extend(due.last().is_none_or(|&latest| !std::ptr::eq(latest, delivery)).then_some(delivery));
                }
            }
        }
        Self(batches)
    }

    pub(super) fn take(&mut self, id: PeerId) -> Option<Batch<'a>> {
        self.0.remove(&id)
    }
}
