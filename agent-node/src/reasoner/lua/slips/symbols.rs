//! A slip in a GOAP file: an action gives a misspelt symbol, which counts as a new one that no plan has a use for.

use std::collections::BTreeSet;

use muss_files::suggest;

use super::{Slip, flow::Flow, graph::Key, returned};
use crate::{facts::FactKind, reasoner::is_near_miss};

pub(super) fn slips(flow: &Flow) -> Vec<Slip> {
    let names = |path| {
        let tables = returned(flow, path);
        let entries = tables.into_iter().flat_map(|table| flow.entries(table.origin));
        entries.filter_map(|(key, _, line)| if let Key::Name(name) = key { Some((name, line)) } else { None })
    };
    let flags = FactKind::flags().map(|flag| flag.spec().key);
    let used = ["senses", "goals.*.when", "goals.*.wants", "actions.*.needs"].into_iter().flat_map(names);
    let known: BTreeSet<_> = used.map(|(name, _)| name).chain(flags).collect();
    let slip = |(name, line): (&str, usize)| {
        let advice = suggest(name, known.iter().copied());
        let reason = format!("no goal wants \"{name}\", and no action needs it; {advice}");
        is_near_miss(&advice).then_some(Slip { line, reason })
    };
    names("actions.*.gives").filter(|(name, _)| !known.contains(name)).filter_map(slip).collect()
}
