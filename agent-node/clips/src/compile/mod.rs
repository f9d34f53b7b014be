//! Turns forms into a [`Program`].

mod actions;
mod alphas;
mod conditions;
mod control;
mod definitions;
mod expression;
pub(crate) mod fact;
mod field;
mod lookalikes;
mod modules;
mod nodes;
mod pattern;
mod redefinitions;
mod refused;
mod rule;
mod scope;
mod template;

use crate::engine::Sandbox;
use crate::error::{Error, Fault};
use crate::program::expression::{Contents, Expr, NewFact, Operation};
use crate::program::{Program, Relation, Source, Strategy};
use crate::syntax::{self, Form};
use crate::text::Text;
use modules::Namespaces;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

const CONSTRUCTS: [&str; 6] = ["defrule", "deftemplate", "deffacts", "defglobal", "deffunction", "defmodule"];

#[derive(Default)]
struct Compiler {
    program: Program,
    /// The module that constructs go to.
    module: usize,
    names: Namespaces,
    prelude: BTreeMap<Text, Relation>,
    /// A template of the prelude that the file turned out to use as an ordered relation.
    overruled: Option<Text>,
    /// The assertions of each `deffacts`, with their module.
    initial_facts: Vec<(usize, Expr)>,
    alpha_tree: alphas::AlphaTree,
    /// The nodes that later rules may share.
    siblings: lookalikes::Lookalikes<nodes::Tip, u32>,
    expressions: usize,
    sandbox: Sandbox,
}

/// A slip of typing is a warning, or the likely cause of an error on its line.
pub(crate) fn compile(source: Source, prelude: Option<Source>) -> Result<Program, Error> {
    let mut slips = syntax::slips::find(source.text).map(|fault| fault.in_file(source.name));
    match compile_forms(source, prelude) {
        Ok(mut program) => {
            program.load_warnings.extend(slips);
            Ok(program)
        }
        Err(error) => Err(match slips.find(|slip| slip.line == error.line) {
            Some(slip) => Error { help: slip.help.map(|cure| format!("{}; {cure}", slip.message)), ..error },
            None => error,
        }),
    }
}

fn compile_forms(source: Source, prelude: Option<Source>) -> Result<Program, Error> {
    let prelude = prelude.unwrap_or(Source { name: "", text: "" });
    let prelude_forms = syntax::read(prelude.text).map_err(|fault| fault.in_file(prelude.name))?;
    let forms = syntax::read(source.text).map_err(|fault| fault.in_file(source.name))?;
    let mut own_names = redefinitions::template_names(&forms);
    // An ordered use can come after `(name)`, which looks like either kind, so each one starts afresh.
    loop {
        let mut compiler = Compiler::default();
        compiler.program.file = source.name.to_owned();
        compiler.add_module("MAIN");
        compiler.load_prelude(&prelude_forms, &own_names).map_err(|fault| fault.in_file(prelude.name))?;
        let outcome = compiler.load(&forms);
        match compiler.overruled.take() {
            Some(name) => own_names.insert(name),
            None => return outcome.map(|()| compiler.finish()).map_err(|fault| fault.in_file(source.name)),
        };
    }
}

impl Compiler {
    fn load_prelude(&mut self, forms: &[Form], own_names: &BTreeSet<Text>) -> Result<(), Fault> {
        for form in forms {
            let Some(("deftemplate", items)) = form.headed() else { return Err(form.expected("a deftemplate")) };
            let (name, slots) = self.header(form, items)?;
            if !own_names.contains(&name.into()) {
                let mut template = self.template(name, slots)?;
                template.from_prelude = true;
                self.prelude.insert(name.into(), Relation(self.program.templates.len()));
                self.program.templates.push(template);
            }
        }
        Ok(())
    }

    fn load(&mut self, forms: &[Form]) -> Result<(), Fault> {
        let (replaced, warnings) = redefinitions::find(forms);
        self.program.load_warnings = warnings.into_iter().map(|fault| fault.in_file(&self.program.file)).collect();
        for (position, form) in forms.iter().enumerate() {
            let (keyword, items) = form.expect_headed("a construct such as (defrule ...)")?;
            if replaced.contains(&position) {
                self.header(form, items)?;
            } else {
                self.construct(form, keyword, items).map_err(|fault| fault.at(form.line))?;
            }
        }
        Ok(())
    }

    fn construct(&mut self, form: &Form, keyword: &str, items: &[Form]) -> Result<(), Fault> {
        match (keyword, items) {
            ("defrule", _) => self.define_rule(form, items),
            ("deftemplate", _) => self.define_template(form, items),
            ("deffacts", _) => self.define_facts(form, items),
            ("defglobal", _) => self.define_globals(items),
            ("deffunction", _) => self.define_function(form, items),
            ("defmodule", _) => self.define_module(form, items),
            ("set-strategy", [name]) => {
                self.program.strategy = Strategy::named(name.symbol().ok_or_else(|| name.expected("a strategy"))?)?;
                Ok(())
            }
            _ => Err(refused::refusal(keyword)
                .unwrap_or_else(|| form.expected("a construct such as (defrule ...)").suggest(keyword, CONSTRUCTS))),
        }
    }

    /// Reads a construct's name and skips its comment. `MODULE::name` also makes that module current.
    fn header<'f>(&mut self, form: &Form, items: &'f [Form]) -> Result<(&'f str, &'f [Form]), Fault> {
        let (first, rest) = items.split_first().ok_or_else(|| form.fault("this construct needs a name"))?;
        let mut name = first.symbol().ok_or_else(|| first.expected("a name"))?;
        if let Some((module, plain)) = name.split_once("::") {
            self.module = self.program.module(module).map_err(|message| first.fault(message))?;
            name = plain;
        }
        let commented = rest.first().is_some_and(Form::is_string);
        Ok((name, &rest[usize::from(commented)..]))
    }

    fn finish(mut self) -> Program {
        self.order_initial_facts();
        self.assign_queues();
        self.order_alphas();
        self.order_roots();
        self.program
    }

    /// Older textbooks match `(initial-fact)`, which CLIPS asserted on every reset until version 6.3.
    fn order_initial_facts(&mut self) {
        for (index, template) in self.program.templates.iter_mut().enumerate() {
            if &*template.name == "initial-fact" && template.slots.is_none() {
                template.asserted = true;
                let fact = NewFact { relation: Relation(index), contents: Contents::Fields(Vec::new()) };
                self.program.initial_facts.push(Expr::call(template.awaited_at.unwrap_or(1), Operation::Assert(fact)));
            }
        }
        self.initial_facts.sort_by_key(|&(module, _)| module);
        self.program.initial_facts.extend(self.initial_facts.drain(..).map(|(_, assertion)| assertion));
    }

    fn assign_queues(&mut self) {
        let mut queues: Vec<_> = self.program.rules.iter().map(|rule| (rule.module, Reverse(rule.salience))).collect();
        queues.sort();
        queues.dedup();
        for rule in &mut self.program.rules {
            rule.queue = queues.partition_point(|&queue| queue < (rule.module, Reverse(rule.salience)));
        }
        for (index, module) in self.program.modules.iter_mut().enumerate() {
            module.queues =
                queues.partition_point(|queue| queue.0 < index)..queues.partition_point(|queue| queue.0 <= index);
        }
    }
}
