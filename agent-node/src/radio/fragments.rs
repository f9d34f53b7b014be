//! Sends the text of a skill over the radio, in fragments that each fit in a message.

use muss_protocol::{AgentId, kqml::Element};

use crate::{
    behaviour::ReadSkill,
    knowledge::Knowledge,
    memory::{Fragments, Offer},
};

/// The name of a fragment's XML element.
pub(super) const ELEMENT: &str = "program";
/// Leaves room in a message for the longest names, and for XML's escapes.
const FRAGMENT_CHARS: usize = 360;
/// Enough for the longest skill.
const MAX_FRAGMENTS: usize = 32;

/// Gives `<program part='1' parts='3'>…</program>` for each fragment, last first.
pub(super) fn split(text: &str) -> Vec<Element> {
    let pieces = text.as_bytes().chunks(FRAGMENT_CHARS);
    let count = pieces.len();
    let fragment = |(index, piece)| Element {
        text: String::from_utf8_lossy(piece).into(),
        ..Element::new(ELEMENT).with("part", index + 1).with("parts", count)
    };
    pieces.enumerate().rev().map(fragment).collect()
}

/// Adds a fragment to the earlier ones, and remembers an offer once all have come. It gives `None` for a fragment that
/// it cannot use. After a lost fragment the rest are useless, until the sender starts again.
pub(super) fn receive(
    content: &Element,
    from: AgentId,
    knowledge: &mut Knowledge,
    read_skill: ReadSkill,
) -> Option<()> {
    let number = content.number("part")? as usize;
    let total = content.number("parts")? as usize;
    let memory = &mut knowledge.memory;
    let mut text = String::new();
    if number != 1 {
        let earlier = &memory.fragments.iter().find(|known| known.value.from == from)?.value;
        if earlier.count + 1 != number || number > MAX_FRAGMENTS {
            return None;
        }
        text += &earlier.text;
    }
    text += &content.text;
    if number < total {
        memory.fragments.remember(Fragments { from, count: number, text }, knowledge.now);
    } else {
        memory.fragments.forget(|fragments| fragments.from == from);
        let skill = read_skill(&text)?;
        memory.offers.remember(Offer { from, text: skill.text().into(), summary: skill.summary() }, knowledge.now);
    }
    Some(())
}
