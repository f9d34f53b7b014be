//! `know` as JSON. It has the keys and values of Lua's table, with `null` for what Lua leaves out.

use std::fmt::Write;

use muss_clips::Value;
use muss_protocol::{
    kqml::{Element, Term},
    radio::Datagram,
};

use crate::{
    facts::{Datum, FactKind, Facts, Shape},
    knowledge::Knowledge,
    terms,
};

/// Enough for a soldier of a squad.
const USUAL_BYTES: usize = 4096;

/// `text` is the same in sentences, if the program has asked for that.
pub(super) fn to_json(facts: &Facts, knowledge: &Knowledge, text: Option<&str>) -> String {
    let mut json = Json(String::with_capacity(USUAL_BYTES));
    json.object(|json| {
        for &kind in FactKind::ALL {
            if !matches!(kind.spec().shape, Shape::MessagePart(_)) {
                json.key(kind.spec().key).facts(kind, facts, knowledge);
            }
        }
        json.key("text").datum(text.map_or(Datum::Nothing, Datum::Text));
    });
    json.0
}

/// Writes straight into the line, because a line is made at every decision of every agent.
struct Json(String);

impl Json {
    fn facts(&mut self, kind: FactKind, facts: &Facts, knowledge: &Knowledge) {
        let mut all = facts.of_kind(kind);
        match kind.spec().shape {
            Shape::Flag => self.datum(Datum::Boolean(all.next().is_some())),
            Shape::Bare => self.datum(all.next().map_or(Datum::Nothing, |values| kind.slots()[0].read(&values[0]))),
            Shape::One | Shape::Optional => match all.next() {
                Some(values) => self.record(kind, values),
                None => self.datum(Datum::Nothing),
            },
            Shape::Many if kind == FactKind::Message => {
                self.list(all.zip(knowledge.inbox.current()), |json, (values, datagram)| {
                    json.message(values, datagram)
                });
            }
            Shape::Many => self.list(all, |json, values| json.record(kind, values)),
            Shape::Terms(_) => self.list(all, |json, words| json.datum(Datum::term(words))),
            Shape::ByName(_) => self.object(|json| {
                for (name, numbers) in all.filter_map(<[Value]>::split_first) {
                    json.key_for(name.as_text().unwrap_or_default()).datum(Datum::numbers(numbers));
                }
            }),
            Shape::MessagePart(_) => {}
        }
    }

    fn record(&mut self, kind: FactKind, values: &[Value]) {
        self.object(|json| {
            for (slot, value) in kind.slots().iter().zip(values) {
                json.key_for(slot.name).datum(slot.read(value));
            }
        });
    }

    /// It also has what rules get as the facts `parameter` and `attribute`.
    fn message(&mut self, values: &[Value], datagram: &Datagram) {
        let message = datagram.message();
        self.object(|json| {
            for (slot, value) in FactKind::Message.slots().iter().zip(values) {
                json.key_for(slot.name);
                match datagram.content() {
                    Some(content) if slot.name == "element" => json.element(content),
                    _ => json.datum(slot.read(value)),
                }
            }
            json.key("parameters").object(|json| {
                for keyword in message.keywords() {
                    json.key(keyword).string(&message.shown(keyword));
                }
            });
        });
    }

    fn element(&mut self, element: &Element) {
        self.object(|json| {
            json.key("name").string(&element.name);
            json.key("text").string(&element.text);
            json.key("attributes").object(|json| {
                for (name, value) in &element.attributes {
                    json.key(name).string(value);
                }
            });
            json.key("children").list(&element.children, Self::element);
        });
    }

    fn datum(&mut self, datum: Datum) {
        match datum {
            Datum::Nothing => self.0.push_str("null"),
            Datum::Text(text) => self.string(text),
            Datum::Number(number) => self.number(number),
            Datum::Boolean(holds) => self.0.push_str(if holds { "true" } else { "false" }),
            Datum::Numbers(numbers) => self.list(numbers, Self::number),
            Datum::Term(term) => self.term(&term),
        }
    }

    /// A structure is a list that starts with its name.
    fn term(&mut self, term: &Term) {
        match (terms::truth(term), term) {
            (Some(truth), _) => self.datum(Datum::Boolean(truth)),
            (_, Term::Symbol(text) | Term::String(text)) => self.string(text),
            (_, Term::Number(number)) => self.number(*number),
            (_, Term::List(items)) => self.list(items, Self::term),
            (_, Term::Structure(name, arguments)) => {
                self.0.push('[');
                self.string(name);
                for argument in arguments {
                    self.separate().term(argument);
                }
                self.0.push(']');
            }
            (_, other) => self.string(&other.to_string()),
        }
    }

    /// Rust writes the shortest digits that read back as the same number, and a whole number without a point.
    fn number(&mut self, number: f64) {
        if number.is_finite() {
            _ = write!(self.0, "{number}");
        } else {
            self.datum(Datum::Nothing);
        }
    }

    fn string(&mut self, text: &str) {
        // Some readers of lines also split at Unicode's separators.
        let needs_escape = |c: char| c.is_control() || matches!(c, '"' | '\\' | '\u{2028}' | '\u{2029}');
        self.0.push('"');
        for c in text.chars() {
            if needs_escape(c) {
                _ = write!(self.0, "\\u{:04x}", u32::from(c));
            } else {
                self.0.push(c);
            }
        }
        self.0.push('"');
    }

    fn object(&mut self, entries: impl FnOnce(&mut Self)) {
        self.0.push('{');
        entries(self);
        self.0.push('}');
    }

    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        self.0.push('[');
        for item in items {
            write(self.separate(), item);
        }
        self.0.push(']');
    }

    fn key(&mut self, key: &str) -> &mut Self {
        self.separate().string(key);
        self.0.push(':');
        self
    }

    fn key_for(&mut self, name: &str) -> &mut Self {
        if name.contains('-') { self.key(&crate::facts::key_for(name)) } else { self.key(name) }
    }

    fn separate(&mut self) -> &mut Self {
        if !self.0.ends_with(['{', '[']) {
            self.0.push(',');
        }
        self
    }
}
