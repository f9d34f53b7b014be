//! The variables that an expression can see.

use crate::program::Relation;
use crate::program::expression::{Block, Expr, Operation};
use crate::program::network::{FieldRef, Place};
use crate::syntax::Form;
use crate::text::Text;
use std::collections::{BTreeMap, BTreeSet};

/// Where a rule's conditions bind a variable.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    /// How many conditions come before its pattern.
    pub(super) level: usize,
    pub(super) target: Target,
}

#[derive(Clone, Copy)]
pub(super) enum Target {
    FieldRef(FieldRef),
    Fact(Relation),
}

pub(super) type Bindings = BTreeMap<Text, Binding>;

impl Binding {
    /// An expression that reads this variable from the condition at `level`.
    pub(super) fn read_from(self, level: usize) -> Expr {
        let back = level - self.level;
        match self.target {
            Target::FieldRef(field) => Expr::Matched(Place { back, field }),
            Target::Fact(_) => Expr::Address(back),
        }
    }
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    /// Inside a condition: the variables that patterns have bound, and the condition's level.
    matched: Option<(&'a Bindings, usize)>,
    /// The expression reads a variable of an earlier pattern.
    pub(super) reads_earlier_pattern: bool,
    locals: BTreeMap<Text, usize>,
    variables: usize,
    pub(super) read_locals: BTreeSet<usize>,
    /// The variables that are known to hold a fact that a pattern or a query has bound, and its relation if
    /// there is only one.
    pub(super) facts: BTreeMap<usize, Option<Relation>>,
    pub(super) may_return: bool,
    pub(super) in_loop: bool,
}

/// The variable that a name referred to before a loop's own variable shadowed it.
pub(super) struct Shadowed(Text, Option<usize>);

impl<'a> Scope<'a> {
    pub(super) fn in_condition(bindings: &'a Bindings, level: usize) -> Scope<'a> {
        Scope { matched: Some((bindings, level)), ..Scope::default() }
    }

    pub(super) fn local(&self, name: &Text) -> Option<usize> {
        self.locals.get(name).copied()
    }

    pub(super) fn declare(&mut self, name: &Text) -> usize {
        self.shadow(name).0
    }

    pub(super) fn shadow(&mut self, name: &Text) -> (usize, Shadowed) {
        let variable = self.variables;
        self.variables += 1;
        (variable, Shadowed(name.clone(), self.locals.insert(name.clone(), variable)))
    }

    pub(super) fn restore(&mut self, Shadowed(name, earlier): Shadowed) {
        match earlier {
            Some(variable) => self.locals.insert(name, variable),
            None => self.locals.remove(&name),
        };
    }

    /// Declares whatever the forms `bind`, because a loop may read a variable above the line that sets it.
    pub(super) fn declare_bound(&mut self, forms: &[Form]) {
        for form in forms {
            if let Some(("bind", [target, ..])) = form.split_head()
                && let Some(name) = target.variable()
                && self.local(name).is_none()
            {
                self.declare(name);
            }
            self.declare_bound(form.list().unwrap_or_default());
        }
    }

    pub(super) fn read(&mut self, name: &Text) -> Option<Expr> {
        if let Some(variable) = self.local(name) {
            self.read_locals.insert(variable);
            return Some(Expr::Local(variable, name.clone()));
        }
        let (bindings, level) = self.matched?;
        let binding = bindings.get(name)?;
        self.reads_earlier_pattern |= binding.level < level;
        Some(binding.read_from(level))
    }

    /// Whether the expression is known to be a fact that a pattern or a query has bound. Any other expression could
    /// evaluate to the index of any fact.
    pub(super) fn is_bound_fact(&self, expression: &Expr) -> bool {
        match expression {
            Expr::Local(variable, _) => self.facts.contains_key(variable),
            other => matches!(other, Expr::Address(_)),
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Text> {
        self.locals.keys().chain(self.matched.iter().flat_map(|(bindings, _)| bindings.keys()))
    }

    pub(super) fn body(&self, expression: Expr) -> Block {
        Block { variables: self.variables, expression }
    }

    /// Wraps a standalone expression in a stack frame, if it has local variables.
    pub(super) fn frame(&self, line: u32, expression: Expr) -> Expr {
        if self.variables == 0 { expression } else { Expr::call(line, Operation::Framed(self.body(expression))) }
    }
}
