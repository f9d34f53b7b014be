//! Compiled expressions, in which every name is already resolved.

use super::Relation;
use super::network::{FieldRef, Place};
use crate::functions::Builtin;
use crate::host::HostFunction;
use crate::text::Text;
use crate::value::Value;
use std::hash::{Hash, Hasher};

#[derive(PartialEq, Hash)]
pub(crate) enum Expr {
    Constant(Value),
    Local(usize, Text),
    Global(usize),
    /// A value that a pattern has matched.
    Matched(Place),
    /// The address of the fact that was matched this many conditions earlier.
    Address(usize),
    Call(Box<Call>),
}

pub(crate) struct Call {
    pub(crate) line: u32,
    pub(crate) operation: Operation,
}

/// Ignores the line, so that rules share a test wherever it is written.
impl PartialEq for Call {
    fn eq(&self, other: &Call) -> bool {
        self.operation == other.operation
    }
}

impl Hash for Call {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.operation.hash(state);
    }
}

#[derive(PartialEq, Hash)]
pub(crate) enum Operation {
    Apply(Callee, Vec<Expr>),
    /// `expand$`: an argument whose fields are passed one by one.
    Expand(Expr),
    /// A constraint on a field: whether two values are, or are not, the same.
    Compare {
        left: Expr,
        right: Expr,
        same: bool,
    },
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Not(Expr),
    Sequence(Vec<Expr>),
    /// A standalone expression that needs a stack frame for its local variables.
    Framed(Block),
    BindLocal(usize, Vec<Expr>),
    BindGlobal(usize, Vec<Expr>),
    If {
        condition: Expr,
        then: Expr,
        otherwise: Expr,
    },
    Switch {
        subject: Expr,
        cases: Vec<(Expr, Expr)>,
        default: Expr,
    },
    While {
        condition: Expr,
        body: Expr,
    },
    Count {
        variable: usize,
        from: Expr,
        to: Expr,
        body: Expr,
    },
    /// The variable after `variable` holds the field's position.
    Each {
        variable: usize,
        fields: Expr,
        body: Expr,
    },
    Return(Expr),
    Break,
    Print {
        channel: Expr,
        items: Vec<Expr>,
    },
    Assert(NewFact),
    Modify {
        fact: Expr,
        changes: Vec<(Text, Vec<Expr>)>,
        keep_original: bool,
    },
    Query(Query),
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub(crate) enum Callee {
    Builtin(&'static Builtin),
    Function(usize),
    Host(&'static HostFunction),
}

/// An expression, and how many variables it needs.
#[derive(PartialEq, Hash)]
pub(crate) struct Block {
    pub(crate) variables: usize,
    pub(crate) expression: Expr,
}

#[derive(PartialEq, Hash)]
pub(crate) struct NewFact {
    pub(crate) relation: Relation,
    pub(crate) contents: Contents,
}

#[derive(PartialEq, Hash)]
pub(crate) enum Contents {
    Fields(Vec<Expr>),
    /// The slots that are given, by position, in rising order.
    Slots(Vec<(usize, Vec<Expr>)>),
}

#[derive(PartialEq, Hash)]
pub(crate) struct Query {
    pub(crate) kind: QueryKind,
    /// Each variable, and the relations whose facts it goes through.
    pub(crate) members: Vec<(usize, Vec<Relation>)>,
    pub(crate) test: Expr,
    pub(crate) action: Expr,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub(crate) enum QueryKind {
    Any,
    FindFirst,
    FindAll,
    DoFirst,
    DoAll,
    DoAllDelayed,
}

impl Expr {
    pub(crate) const FALSE: Expr = Expr::Constant(Value::FALSE);

    pub(crate) fn call(line: u32, operation: Operation) -> Expr {
        Expr::Call(Box::new(Call { line, operation }))
    }

    /// A field of the fact that is being matched.
    pub(crate) fn own(field: FieldRef) -> Expr {
        Expr::Matched(Place { back: 0, field })
    }

    pub(crate) fn constant(&self) -> Option<&Value> {
        match self {
            Expr::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn is_expansion(&self) -> bool {
        matches!(self, Expr::Call(call) if matches!(call.operation, Operation::Expand(_)))
    }
}
