//! `defrule`: its declarations, its conditions and its actions.

use super::Compiler;
use super::conditions;
use super::nodes::Branch;
use super::scope::{Scope, Target};
use crate::error::Fault;
use crate::program::Rule;
use crate::program::network::{NodeKind, Terminal};
use crate::syntax::Form;
use crate::text::Text;
use crate::value::Value;
use std::ops::RangeInclusive;

const SALIENCES: RangeInclusive<i64> = -10_000..=10_000;

#[derive(Default)]
struct Declarations {
    salience: i64,
    auto_focus: bool,
}

impl Compiler {
    pub(super) fn define_rule(&mut self, form: &Form, items: &[Form]) -> Result<(), Fault> {
        let (name, items) = self.header(form, items)?;
        let (Declarations { salience, auto_focus }, items) = self.declarations(items)?;
        let arrow = items.iter().position(|item| item.is("=>")).ok_or_else(|| {
            form.fault(format!("the rule \"{name}\" has no =>")).help("write (defrule NAME CONDITION... => ACTION...)")
        })?;
        let mut branches = Vec::new();
        for alternative in conditions::alternatives(&items[..arrow])? {
            let mut branch = Branch::at_root(form.line);
            self.extend_branch(&mut branch, &alternative)?;
            branches.push(branch);
        }
        let (mut scope, shared) = shared_variables(&branches);
        let actions = self.body(form.line, &items[arrow + 1..], &mut scope)?;
        for branch in branches {
            self.end_branch(branch, &shared, &scope)?;
        }
        let line = form.line;
        let module = self.module;
        self.program.rules.push(Rule { name: name.into(), line, module, salience, auto_focus, queue: 0, actions });
        Ok(())
    }

    fn declarations<'f>(&mut self, items: &'f [Form]) -> Result<(Declarations, &'f [Form]), Fault> {
        let mut declared = Declarations::default();
        let Some(("declare", properties)) = items.first().and_then(Form::split_head) else {
            return Ok((declared, items));
        };
        for property in properties {
            match property.split_head() {
                Some(("salience", [value])) => match self.evaluate_now(value)? {
                    Value::Integer(salience) if SALIENCES.contains(&salience) => declared.salience = salience,
                    _ => return Err(value.fault("a salience is an integer from -10000 to 10000")),
                },
                Some(("auto-focus", [value])) if value.is("TRUE") || value.is("FALSE") => {
                    declared.auto_focus = value.is("TRUE");
                }
                _ => return Err(property.expected("(salience NUMBER) or (auto-focus TRUE)")),
            }
        }
        Ok((declared, &items[1..]))
    }

    fn end_branch(&mut self, mut branch: Branch, shared: &[Text], scope: &Scope) -> Result<(), Fault> {
        let read = shared.iter().enumerate().filter(|(variable, _)| scope.read_locals.contains(variable));
        let terminal = Terminal {
            rule: self.program.rules.len(),
            variables: read.map(|(variable, name)| (variable, branch.bindings[name].read_from(branch.level))).collect(),
            support: branch.support.map(|level| branch.level - level),
        };
        self.add_node(&mut branch, NodeKind::Terminal(terminal), Vec::new())
    }
}

/// The scope of the actions, whose first variables are those that every alternative binds.
fn shared_variables(branches: &[Branch]) -> (Scope<'static>, Vec<Text>) {
    let mut scope = Scope::default();
    let names = branches[0].bindings.keys();
    let shared: Vec<Text> =
        names.filter(|&name| branches.iter().all(|branch| branch.bindings.contains_key(name))).cloned().collect();
    for name in &shared {
        let variable = scope.declare(name);
        let relations = branches.iter().map(|branch| match branch.bindings[name].target {
            Target::Fact(relation) => Some(relation),
            Target::FieldRef(_) => None,
        });
        if let Some(relations) = relations.collect::<Option<Vec<_>>>() {
            let first = relations[0];
            scope.facts.insert(variable, relations.iter().all(|&other| other == first).then_some(first));
        }
    }
    (scope, shared)
}
