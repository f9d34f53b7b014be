//! How the table declares a fact.

use muss_clips::Value;
use muss_protocol::kqml::Term;

use crate::terms;

/// The version of the rules' format that has every fact and slot.
pub(crate) const NEWEST_VERSION: u32 = 2;

pub(crate) struct FactSpec {
    /// In rules and trees.
    pub name: &'static str,
    /// In `know`, for Lua and programs.
    pub key: &'static str,
    pub shape: Shape,
    /// The first version of the rules' format that has it. An older file may use the name for a fact of its own.
    pub since: u32,
    pub meaning: &'static str,
    /// Those of a later version come last.
    pub slots: &'static [Slot],
}

/// How a fact appears in `know`. For rules, one with slots is a template, and any other is an ordered fact.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    /// True or false.
    Flag,
    /// The value of its one slot.
    Bare,
    /// A record.
    One,
    /// A record, or nothing.
    Optional,
    /// A list of records.
    Many,
    /// A list of terms. It holds the fields as the manual shows them, as do all that follow.
    Terms(&'static str),
    /// Lists of numbers, each under the name in its first field.
    ByName(&'static str),
    /// Numbers, each under the name in its first field.
    NumberByName(&'static str),
    /// The game's values, each under its key. `know` has them as they were published, with their tables.
    Published(&'static str),
    /// A part of a message, which `know` has in the message's record. The key says where.
    MessagePart(&'static str),
}

impl Shape {
    /// The fields of a fact that has values and no slots, as the manual shows them.
    pub(crate) fn fields(self) -> Option<&'static str> {
        match self {
            Self::Flag | Self::Bare | Self::One | Self::Optional | Self::Many => None,
            Self::Terms(fields)
            | Self::ByName(fields)
            | Self::NumberByName(fields)
            | Self::Published(fields)
            | Self::MessagePart(fields) => Some(fields),
        }
    }

    /// What the manual calls the first field, if that names the fact.
    pub(crate) fn naming_field(self) -> Option<&'static str> {
        match self {
            Self::ByName(fields) | Self::NumberByName(fields) | Self::Published(fields) => fields.split(' ').next(),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub name: &'static str,
    pub kind: SlotKind,
    /// Whether it may have no value, which is `nil` in rules.
    pub is_optional: bool,
    pub since: u32,
    /// Empty if the name says it all.
    pub meaning: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SlotKind {
    Text,
    Number,
    Boolean,
    /// A multislot in rules.
    Numbers,
    /// A multislot in rules.
    Texts,
    /// A multislot in rules, with the term's words.
    Term,
}

/// A slot's value, for languages that have types of their own.
pub(crate) enum Datum<'a> {
    Nothing,
    Text(&'a str),
    Number(f64),
    Boolean(bool),
    Numbers(Vec<f64>),
    Texts(Vec<&'a str>),
    Term(Term),
}

pub(super) const fn text(name: &'static str, meaning: &'static str) -> Slot {
    Slot { name, kind: SlotKind::Text, is_optional: false, since: 1, meaning }
}

pub(super) const fn number(name: &'static str, meaning: &'static str) -> Slot {
    Slot { kind: SlotKind::Number, ..text(name, meaning) }
}

pub(super) const fn boolean(name: &'static str, meaning: &'static str) -> Slot {
    Slot { kind: SlotKind::Boolean, ..text(name, meaning) }
}

pub(super) const fn numbers(name: &'static str, meaning: &'static str) -> Slot {
    Slot { kind: SlotKind::Numbers, ..text(name, meaning) }
}

pub(super) const fn texts(name: &'static str, meaning: &'static str) -> Slot {
    Slot { kind: SlotKind::Texts, ..text(name, meaning) }
}

pub(super) const fn term(name: &'static str, meaning: &'static str) -> Slot {
    Slot { kind: SlotKind::Term, ..text(name, meaning) }
}

impl Slot {
    pub(super) const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub(super) const fn since(self, since: u32) -> Self {
        Self { since, ..self }
    }

    pub(crate) fn is_multislot(&self) -> bool {
        matches!(self.kind, SlotKind::Numbers | SlotKind::Texts | SlotKind::Term)
    }

    /// Reads a value that was derived with an exact [`Interest`](super::Interest).
    pub(crate) fn read<'a>(&self, value: &'a Value) -> Datum<'a> {
        let datum = match (self.kind, value) {
            (SlotKind::Text, _) => value.as_text().map(Datum::Text),
            (SlotKind::Number, _) => value.as_number().map(Datum::Number),
            (SlotKind::Boolean, _) => value.as_text().map(|text| Datum::Boolean(text == "TRUE")),
            (SlotKind::Numbers, Value::Multifield(fields)) => Some(Datum::numbers(fields)),
            (SlotKind::Term, Value::Multifield(words)) => Some(Datum::term(words)),
            (SlotKind::Texts, Value::Multifield(fields)) => {
                Some(Datum::Texts(fields.iter().filter_map(Value::as_text).collect()))
            }
            (SlotKind::Numbers | SlotKind::Texts | SlotKind::Term, _) => None,
        };
        datum.unwrap_or(Datum::Nothing)
    }
}

impl Datum<'_> {
    pub(crate) fn numbers(fields: &[Value]) -> Self {
        Self::Numbers(fields.iter().filter_map(Value::as_number).collect())
    }

    pub(crate) fn term(words: &[Value]) -> Self {
        terms::from_words(words).map_or(Self::Nothing, Self::Term)
    }
}

/// A name in Lua or JSON has `_` for `-`.
pub(crate) fn key_for(name: &str) -> String {
    name.replace('-', "_")
}
