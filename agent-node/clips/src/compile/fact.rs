//! Facts as they are written in `assert`, in `deffacts` and by the host.

use super::Compiler;
use super::expression::is_built_in;
use super::modules::Kind;
use super::scope::Scope;
use crate::error::Fault;
use crate::program::expression::{Contents, Expr, NewFact, Operation};
use crate::program::template::Template;
use crate::program::{Program, Relation};
use crate::syntax::{self, Form, Shape};
use crate::text::Text;

const A_FACT: &str = "a fact such as (danger)";

/// Slots as they are written: a name, and the expressions for it.
type Named = Vec<(Text, Vec<Expr>)>;

/// Reads one fact of constants. `None` means that the program never mentions its relation.
pub(crate) fn literal(program: &Program, text: &str) -> Result<Option<NewFact>, Fault> {
    let forms = syntax::read(text)?;
    let [form] = &forms[..] else { return Err(Fault::new("expected exactly one fact, in parentheses")) };
    let (name, items) = form.expect_headed(A_FACT)?;
    let Some(relation) = program.relation(name) else { return Ok(None) };
    let constant = |form: &Form| match &form.shape {
        Shape::Constant(value) => Ok(Expr::Constant(value.clone())),
        _ => Err(form.expected("a constant")),
    };
    let template = &program.templates[relation.0];
    let contents = match template.slots {
        Some(_) => arrange(template, slots(items, constant)?)?,
        None => Contents::Fields(fields(items, constant)?),
    };
    Ok(Some(NewFact { relation, contents }))
}

/// Old programs write `=(+ 1 2)` for a call inside a fact.
fn fields(forms: &[Form], compile: impl FnMut(&Form) -> Result<Expr, Fault>) -> Result<Vec<Expr>, Fault> {
    let marks_call = |index: usize| forms[index].is("=") && forms.get(index + 1).and_then(Form::list).is_some();
    (0..forms.len()).filter(|&index| !marks_call(index)).map(|index| &forms[index]).map(compile).collect()
}

pub(super) fn slots(forms: &[Form], mut compile: impl FnMut(&Form) -> Result<Expr, Fault>) -> Result<Named, Fault> {
    let mut named = Named::new();
    for form in forms {
        let (name, values) = form.expect_headed("a slot such as (name value)")?;
        named.push((name.into(), fields(values, &mut compile)?));
    }
    Ok(named)
}

fn arrange(template: &Template, named: Named) -> Result<Contents, Fault> {
    let mut given: Vec<(usize, Vec<Expr>)> = Vec::new();
    for (name, values) in named {
        let (position, slot) = template.slot(&name)?;
        if given.iter().any(|(other, _)| *other == position) {
            return Err(Fault::new(format!("the slot \"{name}\" is given twice")));
        }
        slot.check_expressions(&values)?;
        given.push((position, values));
    }
    given.sort_by_key(|&(position, _)| position);
    for (position, slot) in template.slots().iter().enumerate() {
        if slot.default.is_none() && given.iter().all(|(other, _)| *other != position) {
            return Err(slot.has_no_default());
        }
    }
    Ok(Contents::Slots(given))
}

impl Compiler {
    pub(super) fn assertion(&mut self, form: &Form, scope: &mut Scope) -> Result<Expr, Fault> {
        let (name, items) = form.expect_headed(A_FACT)?;
        let relation = self.relation(name, items).map_err(|fault| fault.at(form.line))?;
        self.program.templates[relation.0].asserted = true;
        let contents = if self.program.templates[relation.0].slots.is_some() {
            let named = slots(items, |form| self.expression(form, scope))?;
            arrange(&self.program.templates[relation.0], named).map_err(|fault| fault.at(form.line))?
        } else {
            Contents::Fields(fields(items, |form| self.expression(form, scope))?)
        };
        Ok(Expr::call(form.line, Operation::Assert(NewFact { relation, contents })))
    }

    /// The relation of a fact or a pattern with these items. A new name makes an ordered relation.
    pub(super) fn relation(&mut self, name: &str, items: &[Form]) -> Result<Relation, Fault> {
        if let Some(index) = self.find(Kind::Template, name) {
            return Ok(Relation(index));
        }
        if name.contains("::") {
            return Err(self.unknown(Kind::Template, name, &[]));
        }
        let Some(&relation) = self.prelude.get(&name.into()) else {
            return Ok(self.add_template(Template::new(name, None)));
        };
        if items.iter().any(|item| self.is_ordered_field(item, relation)) {
            self.overruled = Some(name.into());
            return Err(Fault::new(format!("\"{name}\" is used as an ordered fact")));
        }
        self.program.relations.entry(name.into()).or_insert(relation);
        Ok(relation)
    }

    /// A list that is neither a slot nor a call is more likely a misspelt slot than a field.
    fn is_ordered_field(&self, item: &Form, relation: Relation) -> bool {
        item.headed().is_none_or(|(head, _)| {
            let is_slot = self.program.templates[relation.0].slots().iter().any(|slot| &*slot.name == head);
            !is_slot && (is_built_in(head) || self.find(Kind::Function, head).is_some())
        })
    }
}
