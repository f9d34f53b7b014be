//! Passing a combat program over the radio, in parts that each fit a message.

use muss_protocol::{AgentId, kqml::Element};

use crate::{
    knowledge::Knowledge,
    memory::{Offer, Parcel},
    program::Genome,
};

/// Leaves room for the longest names, and for XML's escapes.
const PART_CHARS: usize = 360;
/// Holds the longest program.
const MAX_PARTS: usize = 32;

/// `<program part='1' parts='3'>…</program>` for each part, last first.
pub(super) fn parts(genome: &Genome) -> Vec<Element> {
    let text = format!("{genome:#}");
    let pieces = text.as_bytes().chunks(PART_CHARS);
    let count = pieces.len();
    let part = |(index, piece)| Element {
        text: String::from_utf8_lossy(piece).into(),
        ..Element::new("program").with("part", index + 1).with("parts", count)
    };
    pieces.enumerate().rev().map(part).collect()
}

/// Adds a part to those before it. After a lost part, the rest is useless until the sender starts again.
pub(super) fn receive(content: &Element, from: AgentId, knowledge: &mut Knowledge) -> Option<()> {
    let (part, parts) = (content.number("part")? as usize, content.number("parts")? as usize);
    let (memory, now) = (&mut knowledge.memory, knowledge.now);
    let is_before = |parcel: &&Parcel| parcel.from == from && parcel.parts + 1 == part && part <= MAX_PARTS;
    let start = if part == 1 { "" } else { &memory.parcels.iter().map(|parcel| &parcel.value).find(is_before)?.text };
    let text = format!("{start}{}", content.text);
    if part < parts {
        memory.parcels.note(Parcel { from, parts: part, text }, now);
    } else {
        memory.parcels.forget(|parcel| parcel.from == from);
        memory.offers.note(Offer { from, genome: Genome::parse("", &text).ok()? }, now);
    }
    Some(())
}
