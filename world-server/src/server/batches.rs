//! One tick's percepts and messages, divided among those who hold the seats.

use std::{collections::BTreeMap, ops::Range};

use muss_protocol::{AgentId, Delivery, Percept, Society, packed::Packed, wire};

use super::seats::Holder;

#[derive(Default)]
pub(super) struct Batch<'a> {
    /// Runs of neighbouring percepts.
    runs: Vec<(&'a Packed, Range<usize>)>,
    pub deliveries: Vec<&'a Delivery>,
}

impl Batch<'_> {
    pub(super) fn unpack(&self, society: &Society) -> impl Iterator<Item = Percept> {
        let places = self.runs.iter().flat_map(|(lot, places)| places.clone().map(move |place| (lot, place)));
        places.map(|(lot, place)| lot.unpack(place, society).expect("the world has just packed it"))
    }

    /// Its percepts, and nothing else.
    pub(super) fn to_wire(&self, is_packed: bool, society: &Society) -> wire::Percepts {
        if is_packed {
            let runs: Vec<_> = self.runs.iter().map(|(lot, places)| lot.bytes(places.clone())).collect();
            wire::Percepts { packed: runs.concat(), ..<_>::default() }
        } else {
            wire::Percepts {
                percepts: self.unpack(society).map(|percept| (&percept).into()).collect(),
                ..<_>::default()
            }
        }
    }
}

pub(super) struct Batches<'a> {
    batches: BTreeMap<Holder, Batch<'a>>,
    /// Those who owe a command.
    pub agents: Vec<AgentId>,
}

impl<'a> Batches<'a> {
    /// An agent with no `holder` is left out. A message is due to the holders of those whom it reaches.
    pub(super) fn sort(
        lots: &'a [Packed],
        deliveries: &'a [Delivery],
        society: &Society,
        holder: impl Fn(AgentId) -> Option<Holder>,
    ) -> Self {
        let (mut batches, mut agents) = (BTreeMap::<_, Batch>::new(), Vec::new());
        let mut holders = vec![None; society.members().len()];
        for lot in lots {
            let (held, mut start): (Vec<_>, _) = (lot.agents().map(|agent| (agent, holder(agent))).collect(), 0);
            for run in held.chunk_by(|one, other| one.1 == other.1) {
                if let Some(holder) = run[0].1 {
                    batches.entry(holder).or_default().runs.push((lot, start..start + run.len()));
                    run.iter().for_each(|(agent, _)| holders[agent.index()] = Some(holder));
                    agents.extend(run.iter().map(|&(agent, _)| agent));
                }
                start += run.len();
            }
        }
        for delivery in deliveries {
            let mut last = None;
            for holder in delivery.listeners(society).filter_map(|agent| holders[agent.index()]) {
                if last.replace(holder) != Some(holder) {
                    let due = &mut batches.entry(holder).or_default().deliveries;
                    due.extend(due.last().is_none_or(|&latest| !std::ptr::eq(latest, delivery)).then_some(delivery));
                }
            }
        }
        Self { batches, agents }
    }

    pub(super) fn take(&mut self, holder: Holder) -> Option<Batch<'a>> {
        self.batches.remove(&holder)
    }
}
