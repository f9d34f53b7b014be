//! Finds the slips in a Lua brain that would show only in play, or never: a misspelt field of `know`, goal or tactic.
//!
//! The file is not run. `parse` reduces it to a `graph`, and `flow` finds what each expression may be. A warning needs
//! evidence, so a value that cannot be followed gets none.

mod answers;
mod fields;
mod flow;
mod game;
mod graph;
mod parse;
mod shape;
mod symbols;
#[cfg(test)]
mod tests;
mod tokens;

use muss_files::{Diagnostic, Span};
use muss_protocol::Brain;

pub use self::game::game_slips;
use self::{
    flow::{Flow, Values},
    graph::Key,
};
use crate::reasoner::MAX_SLIPS;

/// A larger file is not checked.
const MAX_CHECKED_BYTES: usize = 256 << 10;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Slip {
    line: usize,
    reason: String,
}

/// In order of line. The brain must have loaded.
pub(super) fn warnings(brain: &Brain) -> Vec<Diagnostic> {
    let mut slips = find(&brain.source).unwrap_or_default();
    slips.sort();
    slips.dedup();
    let warning = |slip: Slip| Diagnostic::new(&brain.name, Span::Line(slip.line), slip.reason);
    slips.into_iter().take(MAX_SLIPS).map(warning).collect()
}

/// `None` if the file could not be checked.
fn find(source: &str) -> Option<Vec<Slip>> {
    if source.len() > MAX_CHECKED_BYTES {
        return None;
    }
    let graph = parse::parse(source)?;
    let mut flow = Flow::new(&graph);
    flow.settle()?;
    flow.call_with_know(&(&answering_parts(&flow) | &other_parts(&flow)));
    flow.settle()?;
    let parts = answering_parts(&flow);
    // A GOAP file may also have an answer in place of a function.
    let mut answers = flow.results(&parts);
    answers.extend(parts.difference(flow.values(graph.result)));
    let mut slips = fields::slips(&flow);
    slips.extend(answers::slips(&flow, &answers));
    slips.extend(symbols::slips(&flow));
    (!flow.is_exhausted()).then_some(slips)
}

/// What a path of keys leads to in the table that the file returns. `*` stands for each entry.
fn returned(flow: &Flow, path: &str) -> Values {
    let root = flow.values(flow.graph.result).clone();
    path.split('.').fold(root, |tables, step| match step {
        "*" => each_entry(flow, &tables),
        name => flow.read(&tables, Key::Name(name)),
    })
}

/// The values in tables of which the mind reads every entry.
fn each_entry(flow: &Flow, tables: &Values) -> Values {
    let mut values = Values::new();
    for table in tables {
        for (_, node, _) in flow.entries(table.origin) {
            values.extend(flow.values(node).iter().map(|value| value.certain_if(table.is_certain)));
        }
    }
    values
}

/// The parts of a script or a GOAP file that give an answer.
fn answering_parts(flow: &Flow) -> Values {
    let mut parts = flow.values(flow.graph.result).clone();
    parts.extend(["think", "always", "actions.*.does"].into_iter().flat_map(|path| returned(flow, path)));
    parts
}

/// The other parts of a GOAP file that may be functions of `know`.
fn other_parts(flow: &Flow) -> Values {
    ["senses.*", "goals.*.priority", "actions.*.cost"].into_iter().flat_map(|path| returned(flow, path)).collect()
}
