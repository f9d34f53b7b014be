//! The facts that came by radio: orders, offers and messages.

use muss_clips::Value;
use muss_protocol::{Vec2, kqml::Element, radio::Datagram};

use super::writer::{Writer, rounded};
use crate::{memory::Order, terms};

pub(super) fn order(out: &mut Writer) {
    let context = out.context;
    let Some(received) = context.knowledge.memory.orders.newest() else { return };
    let (kind, target, place) = match received.value.order {
        Order::GoTo(place) => ("go-to", None, place),
        Order::Attack(target) => ("attack", Some(target), Vec2::ZERO),
        Order::Hold => ("hold", None, Vec2::ZERO),
    };
    out.record(|slot| match slot {
        "kind" => Value::symbol(kind),
        "from" => context.name_of(Some(received.value.from)),
        "name" => context.name_of(target),
        "x" => rounded(place.x),
        _ => rounded(place.y),
    });
}

pub(super) fn offers(out: &mut Writer) {
    let context = out.context;
    for offer in context.knowledge.memory.offers.iter() {
        out.record(|_| context.name_of(Some(offer.value.from)));
    }
}

/// This decision's messages, each with its number. Rules get the newest first, and so fire for the oldest first.
fn numbered<'a>(out: &Writer<'a>) -> Vec<(Value, &'a Datagram)> {
    let messages = out.context.knowledge.inbox.current();
    let mut numbered: Vec<_> = (1..).map(Value::Integer).zip(messages.iter().map(|datagram| &**datagram)).collect();
    if !out.context.interest.is_exact {
        numbered.reverse();
    }
    numbered
}

/// Text that a rule may have sent as a number comes back as one.
fn as_word(text: &str) -> Value {
    if text.is_empty() || text.contains(char::is_whitespace) { Value::string(text) } else { terms::word(text) }
}

pub(super) fn messages(out: &mut Writer) {
    let context = out.context;
    let is_exact = context.interest.is_exact;
    for (number, datagram) in numbered(out) {
        let message = datagram.message();
        let shown = |keyword: &str| message.get(keyword).map(|_| Value::string(&message.shown(keyword)));
        out.record(|slot| {
            let value = match slot {
                "performative" => Some(Value::symbol(message.performative())),
                "element" => datagram.content().map(|element| Value::symbol(&element.name)),
                "text" => Some(Value::string(datagram.text())),
                "number" => Some(number.clone()),
                "term" => {
                    let words = datagram.term().map(|term| terms::to_words(&term));
                    words.or((!is_exact).then(Vec::new)).map(|words| Value::Multifield(words.into()))
                }
                keyword if is_exact => shown(keyword),
                "content" => Some(Value::string(&message.shown(slot))),
                "conversation-id" => message.text(slot).map(as_word),
                keyword => message.text(keyword).map(Value::symbol),
            };
            value.unwrap_or_else(|| context.nothing())
        });
    }
}

pub(super) fn heard(out: &mut Writer) {
    for (_, datagram) in numbered(out) {
        let message = datagram.message();
        let envelope = [message.sender().unwrap_or("nil"), message.performative()].map(Value::symbol);
        let content = match datagram.term() {
            Some(term) => terms::to_words(&term),
            None => vec![Value::string(&message.shown("content"))],
        };
        out.ordered(envelope.into_iter().chain(content));
    }
}

pub(super) fn parameters(out: &mut Writer) {
    for (number, datagram) in numbered(out) {
        for keyword in datagram.message().keywords() {
            out.ordered([number.clone(), Value::symbol(keyword), as_word(&datagram.message().shown(keyword))]);
        }
    }
}

pub(super) fn attributes(out: &mut Writer) {
    for (number, datagram) in numbered(out) {
        let mut elements: Vec<&Element> = datagram.content().into_iter().collect();
        while let Some(element) = elements.pop() {
            for (name, value) in &element.attributes {
                out.ordered([number.clone(), Value::symbol(&element.name), Value::symbol(name), as_word(value)]);
            }
            elements.extend(&element.children);
        }
    }
}
