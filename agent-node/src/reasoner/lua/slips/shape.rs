//! The fields of `know` and of all that is in it, as they are made from the tables of facts and questions.

use crate::{
    facts::{self, FactKind, Slot, key_for},
    navigation::QUESTIONS,
};

/// A part of `know`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    Know,
    Record(Record),
    List(Record),
    /// The `kind` of a fact, which is one of a few words.
    KindOf(FactKind),
    /// A number, a text, or a table with any keys.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Record {
    Fact(FactKind),
    /// A message's XML.
    Element,
}

impl Shape {
    /// Each named field, with what it holds.
    pub(super) fn fields(self) -> Vec<(String, Self)> {
        match self {
            Self::Know => {
                let questions = QUESTIONS.iter().map(|question| (key_for(question.name), Self::Other));
                FactKind::ALL.iter().filter_map(|&fact| Self::part_of_know(fact)).chain(questions).collect()
            }
            Self::Record(Record::Fact(fact)) => {
                let slots = fact.slots().iter().map(|slot| (key_for(slot.name), Self::of_slot(fact, slot)));
                slots.chain((fact == FactKind::Message).then(|| ("get".into(), Self::Other))).collect()
            }
            Self::Record(Record::Element) => {
                let plain = ["name", "attributes", "text"].map(|name| (name.into(), Self::Other));
                plain.into_iter().chain([("children".into(), Self::List(Record::Element))]).collect()
            }
            Self::List(_) | Self::KindOf(_) | Self::Other => Vec::new(),
        }
    }

    fn part_of_know(fact: FactKind) -> Option<(String, Self)> {
        let shape = match fact.spec().shape {
            facts::Shape::One | facts::Shape::Optional => Self::Record(Record::Fact(fact)),
            facts::Shape::Many => Self::List(Record::Fact(fact)),
            facts::Shape::MessagePart(_) => return None,
            _ => Self::Other,
        };
        Some((fact.spec().key.into(), shape))
    }

    fn of_slot(fact: FactKind, slot: &Slot) -> Self {
        match slot.name {
            "kind" => Self::KindOf(fact),
            "element" => Self::Record(Record::Element),
            _ => Self::Other,
        }
    }

    pub(super) fn field(self, name: &str) -> Option<Self> {
        match self {
            // A text has the methods of `string`.
            Self::KindOf(_) | Self::Other => Some(Self::Other),
            _ => self.fields().into_iter().find(|(known, _)| known == name).map(|(_, shape)| shape),
        }
    }

    /// What a warning calls it.
    pub(super) fn name(self) -> String {
        match self {
            Self::Record(Record::Fact(fact)) if fact.spec().shape == facts::Shape::Many => {
                format!("an entry of know.{}", fact.spec().key)
            }
            Self::Record(Record::Fact(fact)) | Self::List(Record::Fact(fact)) => format!("know.{}", fact.spec().key),
            Self::Record(Record::Element) => "a message's element".into(),
            Self::List(Record::Element) => "an element's list of children".into(),
            Self::Know | Self::KindOf(_) | Self::Other => "know".into(),
        }
    }
}
