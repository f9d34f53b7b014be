//! Binding, branching and looping.

use super::Compiler;
use super::expression::malformed;
use super::scope::Scope;
use crate::error::Fault;
use crate::program::expression::{Expr, Operation};
use crate::syntax::{Form, FormKind};
use crate::text::Text;
use crate::value::Value;

pub(super) type Compiled = Result<Operation, Fault>;

impl Compiler {
    pub(super) fn special_form(&mut self, name: &str, line: u32, forms: &[Form], scope: &mut Scope) -> Compiled {
        match (name, forms) {
            ("and", [_, ..]) => Ok(Operation::And(self.expressions(forms, scope)?)),
            ("or", [_, ..]) => Ok(Operation::Or(self.expressions(forms, scope)?)),
            ("not", [operand]) => Ok(Operation::Not(self.expression(operand, scope)?)),
            ("progn", _) => Ok(Operation::Sequence(self.expressions(forms, scope)?)),
            ("bind", [target, values @ ..]) => self.bind(target, values, scope),
            ("if", [condition, then, actions @ ..]) if then.is("then") => self.branch(condition, actions, scope),
            ("switch", [subject, cases @ ..]) => self.switch(subject, cases, scope),
            ("while", [condition, actions @ ..]) => Ok(Operation::While {
                condition: self.expression(condition, scope)?,
                body: self.loop_body(line, actions, scope)?,
            }),
            ("loop-for-count", [range, actions @ ..]) => self.count(range, actions, scope),
            ("foreach", [variable, fields, actions @ ..]) => {
                self.for_each_loop(variable.variable().ok_or_else(|| malformed(name))?, fields, actions, scope)
            }
            ("progn$", [source, actions @ ..]) => match source.list() {
                Some([variable, fields]) if let Some(name) = variable.variable() => {
                    self.for_each_loop(name, fields, actions, scope)
                }
                _ => self.for_each_loop(&"".into(), source, actions, scope),
            },
            ("return", []) if scope.may_return => Ok(Operation::Return(Expr::Constant(Value::Void))),
            ("return", [value]) if scope.may_return => Ok(Operation::Return(self.expression(value, scope)?)),
            ("break", []) if scope.in_loop => Ok(Operation::Break),
            _ => self.action(name, line, forms, scope),
        }
    }

    fn bind(&mut self, target: &Form, values: &[Form], scope: &mut Scope) -> Compiled {
        let values = self.expressions(values, scope)?;
        if let FormKind::Global(name) = &target.kind {
            return Ok(Operation::BindGlobal(self.global(name)?, values));
        }
        let name = target.variable().ok_or_else(|| malformed("bind"))?;
        let variable = scope.local(name).unwrap_or_else(|| scope.declare(name));
        self.program.reads_any_fact |= scope.facts.remove(&variable).is_some();
        Ok(Operation::BindLocal(variable, values))
    }

    fn branch(&mut self, condition: &Form, actions: &[Form], scope: &mut Scope) -> Compiled {
        let mut branches = actions.splitn(2, |form| form.is("else"));
        Ok(Operation::If {
            condition: self.expression(condition, scope)?,
            then: self.sequence(condition.line, branches.next().unwrap_or_default(), scope)?,
            otherwise: self.sequence(condition.line, branches.next().unwrap_or_default(), scope)?,
        })
    }

    fn switch(&mut self, subject: &Form, forms: &[Form], scope: &mut Scope) -> Compiled {
        let subject = self.expression(subject, scope)?;
        let mut cases = Vec::new();
        let mut default = None;
        for form in forms {
            match (form.split_head(), &default) {
                (Some(("case", [value, then, actions @ ..])), None) if then.is("then") => {
                    cases.push((self.expression(value, scope)?, self.sequence(form.line, actions, scope)?));
                }
                (Some(("default", actions)), None) => default = Some(self.sequence(form.line, actions, scope)?),
                _ => return Err(malformed("switch").at(form.line)),
            }
        }
        Ok(Operation::Switch { subject, cases, default: default.unwrap_or(Expr::FALSE) })
    }

    fn count(&mut self, range: &Form, actions: &[Form], scope: &mut Scope) -> Compiled {
        let (name, from, to) = match range.list() {
            Some([variable, to]) if let Some(name) = variable.variable() => (name.clone(), None, to),
            Some([variable, from, to]) if let Some(name) = variable.variable() => (name.clone(), Some(from), to),
            _ => ("".into(), None, range),
        };
        let from = from.map_or(Ok(Expr::Constant(Value::Integer(1))), |from| self.expression(from, scope))?;
        let to = self.expression(to, scope)?;
        let (variable, shadowed) = scope.shadow(&name);
        let body = self.loop_body(range.line, actions, scope)?;
        scope.restore(shadowed);
        Ok(Operation::Count { variable, from, to, body })
    }

    fn for_each_loop(&mut self, name: &Text, source: &Form, actions: &[Form], scope: &mut Scope) -> Compiled {
        let fields = self.expression(source, scope)?;
        let (variable, shadowed) = scope.shadow(name);
        let (_, shadowed_index) = scope.shadow(&format!("{name}-index").as_str().into());
        let body = self.loop_body(source.line, actions, scope)?;
        scope.restore(shadowed_index);
        scope.restore(shadowed);
        Ok(Operation::Each { variable, fields, body })
    }

    pub(super) fn loop_body(&mut self, line: u32, forms: &[Form], scope: &mut Scope) -> Result<Expr, Fault> {
        let actions = match forms {
            [first, rest @ ..] if first.is("do") => rest,
            _ => forms,
        };
        let was_in_loop = std::mem::replace(&mut scope.in_loop, true);
        let body = self.sequence(line, actions, scope);
        scope.in_loop = was_in_loop;
        body
    }
}
