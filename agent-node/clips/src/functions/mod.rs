//! The built-in functions that depend only on their arguments, and the table of all of them.

pub(crate) mod format;
mod maths;
mod multifields;
mod predicates;
mod strings;

use crate::engine::{Machine, commands};
use crate::error::Fault;
use crate::limits::MAX_VALUE_BYTES;
use crate::program::Program;
use crate::program::expression::Callee;
use crate::value::Value;
use std::hash::{Hash, Hasher};

/// No upper bound on the number of arguments.
pub(crate) const ANY: usize = usize::MAX;

type Answer<T = Value> = Result<T, String>;
type PureCode = fn(&[Value]) -> Answer;
type CommandCode = fn(&mut Machine, &[Value]) -> Result<Value, Fault>;

pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    fewest: usize,
    most: usize,
    pub(crate) code: Code,
}

#[derive(Clone, Copy)]
pub(crate) enum Code {
    Pure(Cost, PureCode),
    Command(CommandCode),
}

/// How a function's work grows with its arguments. It is paid for in advance.
#[derive(Clone, Copy)]
pub(crate) enum Cost {
    Flat,
    Linear,
    /// It compares fields with fields.
    Pairwise,
    /// It compares the first argument's fields with the others'.
    Search,
}

impl Cost {
    #[inline]
    pub(crate) fn bytes(self, arguments: &[Value]) -> usize {
        let count = |values: &[Value]| values.iter().map(|value| value.fields().len().max(1)).sum::<usize>();
        match self {
            Cost::Flat => 0,
            Cost::Linear => Value::total_size(arguments),
            Cost::Pairwise => Value::total_size(arguments).saturating_mul(count(arguments)),
            Cost::Search => {
                let (first, others) = arguments.split_at(1);
                Value::total_size(arguments).saturating_mul(count(first).min(count(others)))
            }
        }
    }
}

const fn pure(name: &'static str, fewest: usize, most: usize, cost: Cost, code: PureCode) -> Builtin {
    Builtin { name, fewest, most, code: Code::Pure(cost, code) }
}

pub(crate) const fn command(name: &'static str, fewest: usize, most: usize, code: CommandCode) -> Builtin {
    Builtin { name, fewest, most, code: Code::Command(code) }
}

impl PartialEq for Builtin {
    fn eq(&self, other: &Builtin) -> bool {
        self.name == other.name
    }
}

impl Hash for Builtin {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Builtin {
    #[cold]
    pub(crate) fn fault(&self, message: &str) -> Fault {
        Fault::new(format!("{}: {message}", self.name))
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Builtin> {
    [predicates::PREDICATES, maths::MATHS, strings::STRINGS, multifields::MULTIFIELDS, commands::COMMANDS]
        .into_iter()
        .flatten()
}

/// The function that older textbooks call by a name that CLIPS has since dropped.
pub(crate) fn formerly_called(name: &str) -> Option<&'static Builtin> {
    find(match name {
        "length" => "length$",
        "nth" => "nth$",
        "member" => "member$",
        "subset" => "subsetp",
        "mv-append" => "create$",
        "str-explode" => "explode$",
        "str-implode" => "implode$",
        _ => return None,
    })
}

pub(crate) fn find(name: &str) -> Option<&'static Builtin> {
    all().find(|builtin| builtin.name == name)
}

#[inline]
pub(crate) fn check_arity(program: &Program, callee: Callee, count: usize) -> Result<(), Fault> {
    let (fewest, most) = match callee {
        Callee::Builtin(builtin) => (builtin.fewest, builtin.most),
        Callee::Function(index) => {
            let function = &program.functions[index];
            (function.parameters, if function.variadic { ANY } else { function.parameters })
        }
    };
    if (fewest..=most).contains(&count) { Ok(()) } else { Err(wrong_arity(program, callee, fewest, most, count)) }
}

#[cold]
fn wrong_arity(program: &Program, callee: Callee, fewest: usize, most: usize, count: usize) -> Fault {
    let name = match callee {
        Callee::Builtin(builtin) => builtin.name,
        Callee::Function(index) => &program.functions[index].name,
    };
    let wanted = match most {
        ANY => format!("at least {fewest}"),
        _ if most == fewest => fewest.to_string(),
        _ => format!("{fewest} to {most}"),
    };
    let noun = if fewest == 1 && matches!(most, 1 | ANY) { "argument" } else { "arguments" };
    Fault::new(format!("\"{name}\" takes {wanted} {noun}, but is given {count}"))
}

pub(crate) fn too_large() -> String {
    format!("a string or multifield is larger than {MAX_VALUE_BYTES} bytes")
}

/// Arguments, as the type that a function needs.
impl Value {
    #[cold]
    pub(crate) fn is_not(&self, wanted: &str) -> String {
        const MOST_SHOWN: usize = 60;
        let shown = if *self == Value::Void { "no value".to_owned() } else { self.to_string() };
        format!("expected {wanted}, but got {shown:.MOST_SHOWN$}")
    }

    #[inline]
    fn number(&self) -> Answer<f64> {
        self.as_number().ok_or_else(|| self.is_not("a number"))
    }

    pub(crate) fn integer(&self) -> Answer<i64> {
        if let Value::Integer(integer) = self { Ok(*integer) } else { Err(self.is_not("an integer")) }
    }

    /// A float loses its fraction.
    fn truncated(&self) -> Answer<i64> {
        if let Value::Integer(integer) = self { Ok(*integer) } else { Ok(self.number()? as i64) }
    }

    pub(crate) fn text(&self) -> Answer<&str> {
        self.as_text().ok_or_else(|| self.is_not("a symbol or a string"))
    }

    pub(crate) fn multifield(&self) -> Answer<&[Value]> {
        if let Value::Multifield(fields) = self { Ok(fields) } else { Err(self.is_not("a multifield")) }
    }
}
