//! What a mind does for guests who write FIPA ACL. Brains count deadlines from the start of the match, and FIPA from now.

use std::sync::Arc;

use muss_protocol::{
    AssociationId,
    kqml::{ALL, Message, Value, fipa},
    radio::Datagram,
};

use super::address::Guests;

const DEADLINE: &str = "reply-by";
/// More names would crowd the content out of a message.
const MAX_GUESTS_IN_COPY: usize = 8;

/// Writes a message in FIPA's form. A `:reply-by` in simulated seconds becomes a relative time.
pub(super) fn write(mut message: Message, now: f32) -> String {
    if let Some(deadline) = message.text(DEADLINE).and_then(|text| text.parse::<f64>().ok()) {
        message = message.with(DEADLINE, Value::Word(fipa::relative_time(deadline - f64::from(now))));
    }
    fipa::write(&message)
}

/// JADE's protocols know a reply by its `:in-reply-to`, so a message in the conversation of a guest's `last` gets one.
pub(super) fn as_reply(message: Message, last: &Message) -> Message {
    let conversation = message.text("conversation-id");
    let is_reply = conversation.is_some() && conversation == last.text("conversation-id");
    match last.get("reply-with") {
        Some(label) if is_reply && message.get("in-reply-to").is_none() => message.with("in-reply-to", label.clone()),
        _ => message,
    }
}

/// A conversation's message to all, such as a call for proposals, for the guests on its group who cannot read KQML.
pub(super) fn copy_for_guests(message: &Message, guests: &Guests, group: AssociationId, now: f32) -> Option<String> {
    if message.get("conversation-id").is_none() || !message.is_for(ALL) {
        return None;
    }
    let names: Vec<_> = guests.fipa_writers_on(group).take(MAX_GUESTS_IN_COPY).map(Value::name).collect();
    (!names.is_empty()).then(|| write(message.clone().with("receiver", Value::List(names)), now))
}

/// The message as a brain reads it. A relative `:reply-by` becomes simulated seconds. A date means nothing in simulated
/// time, so it moves to `:reply-by-date`.
pub(super) fn with_simulated_deadline(datagram: &Arc<Datagram>, now: f32) -> Arc<Datagram> {
    let message = datagram.message();
    let Some(time) = message.text(DEADLINE).filter(|time| datagram.is_fipa() && fipa::is_date(time)) else {
        return datagram.clone();
    };
    let message = match fipa::relative_seconds(time) {
        Some(seconds) => message.clone().with(DEADLINE, Value::Word(format!("{:.3}", f64::from(now) + seconds))),
        None => message.clone().without(DEADLINE).with("reply-by-date", Value::name(time)),
    };
    Arc::new(datagram.read_as(message))
}
