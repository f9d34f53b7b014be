//! Slips in reading `know`: a field that is not there, and a comparison with a `kind` that there is none of.

use muss_files::suggest;

use super::{
    Slip,
    flow::{Flow, Origin, Value},
    graph::{Key, Node, NodeId},
    shape::Shape,
};
use crate::reasoner::MAX_SLIPS;

pub(super) fn slips(flow: &Flow) -> Vec<Slip> {
    let slip = |node: &Node| match *node {
        Node::Read { table, key: Key::Name(name), line } => Some(Slip { line, reason: missing(flow, table, name)? }),
        Node::Comparison(left, right) => unknown_kind(flow, left, right).or_else(|| unknown_kind(flow, right, left)),
        _ => None,
    };
    flow.graph.nodes.iter().filter_map(slip).take(MAX_SLIPS).collect()
}

/// The parts of `know` that a node may be, unless it may also be something else.
fn shapes(flow: &Flow, node: NodeId) -> Option<Vec<Shape>> {
    let shape = |value: &Value| if let Origin::Known(shape) = value.origin { Some(shape) } else { None };
    flow.values(node).iter().map(shape).collect()
}

fn missing(flow: &Flow, table: NodeId, name: &str) -> Option<String> {
    let shapes = shapes(flow, table)?;
    // A brain may put fields of its own in what it is given.
    let is_written =
        |shape| flow.entries(Origin::Known(shape)).any(|(key, ..)| [Key::Name(name), Key::Any].contains(&key));
    if shapes.iter().any(|&shape| shape.field(name).is_some() || is_written(shape)) {
        return None;
    }
    let fields: Vec<_> = shapes.iter().flat_map(|shape| shape.fields()).collect();
    let advice = if fields.is_empty() {
        "take an entry with [1], or its length with #".into()
    } else {
        suggest(name, fields.iter().map(|(field, _)| field.as_str()))
    };
    Some(format!("{} has no field \"{name}\"; {advice}", shapes.first()?.name()))
}

fn unknown_kind(flow: &Flow, field: NodeId, literal: NodeId) -> Option<Slip> {
    let Node::Text { text, is_whole: true, line } = flow.graph.nodes[literal] else { return None };
    let reason = |shape| if let Shape::KindOf(fact) = shape { fact.check_kind(text).err() } else { None };
    let reasons: Vec<_> = shapes(flow, field)?.into_iter().map(reason).collect::<Option<_>>()?;
    Some(Slip { line, reason: reasons.into_iter().next()? })
}
