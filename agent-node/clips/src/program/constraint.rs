//! What a slot may hold.

use crate::value::{FactAddress, Value};
use std::ops::RangeInclusive;

/// In the order in which they are preferred for a derived default.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Type {
    Symbol,
    String,
    Integer,
    Float,
    Fact,
}

impl Type {
    pub(crate) const ALL: &[Type] = &[Type::Symbol, Type::String, Type::Integer, Type::Float, Type::Fact];

    pub(crate) fn of(value: &Value) -> Option<Type> {
        match value {
            Value::Symbol(_) => Some(Type::Symbol),
            Value::String(_) => Some(Type::String),
            Value::Integer(_) => Some(Type::Integer),
            Value::Float(_) => Some(Type::Float),
            Value::Fact(_) => Some(Type::Fact),
            Value::Multifield(_) | Value::Void => None,
        }
    }
}

pub(crate) struct Constraint {
    pub(crate) types: Vec<Type>,
    /// The types whose values must be among `allowed`.
    pub(crate) restricted: Vec<Type>,
    pub(crate) allowed: Vec<Value>,
    pub(crate) range: RangeInclusive<f64>,
    pub(crate) cardinality: RangeInclusive<usize>,
}

impl Constraint {
    pub(crate) fn anything() -> Constraint {
        Constraint {
            types: Type::ALL.to_vec(),
            restricted: Vec::new(),
            allowed: Vec::new(),
            range: f64::NEG_INFINITY..=f64::INFINITY,
            cardinality: 0..=usize::MAX,
        }
    }

    /// The attribute that forbids the field, if one does.
    pub(crate) fn violation(&self, field: &Value) -> Option<&'static str> {
        match Type::of(field).filter(|kind| self.types.contains(kind)) {
            None => Some("type"),
            Some(kind) if self.restricted.contains(&kind) && !self.allowed.contains(field) => Some("allowed values"),
            Some(_) if field.as_number().is_some_and(|number| !self.range.contains(&number)) => Some("range"),
            Some(_) => None,
        }
    }

    /// The field that a slot holds when neither its fact nor its template gives one.
    pub(crate) fn derived_default(&self) -> Value {
        self.types.iter().find_map(|&kind| self.default_of(kind)).unwrap_or(Value::NIL)
    }

    fn default_of(&self, kind: Type) -> Option<Value> {
        if self.restricted.contains(&kind) {
            return self.allowed.iter().find(|value| Type::of(value) == Some(kind)).cloned();
        }
        let bound = [*self.range.start(), *self.range.end()].into_iter().find(|bound| bound.is_finite());
        Some(match kind {
            Type::Symbol => Value::NIL,
            Type::String => Value::string(""),
            Type::Integer => Value::Integer(bound.unwrap_or(0.) as i64),
            Type::Float => Value::Float(bound.unwrap_or(0.)),
            Type::Fact => Value::Fact(FactAddress::DUMMY),
        })
    }
}
