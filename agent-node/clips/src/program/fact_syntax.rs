//! Reads the fields and slots of a fact as it is written. The compiler does this for `assert` and `deffacts`, and the
//! engine for `assert-string` and for the host's facts.

use super::Program;
use super::expression::{Contents, Expr, NewFact};
use super::template::Template;
use crate::error::Fault;
use crate::syntax::{self, Form, FormKind};
use crate::text::Text;

pub(crate) const A_FACT: &str = "a fact such as (danger)";

/// Slots as they are written: a name, and the expressions for it.
type Named = Vec<(Text, Vec<Expr>)>;

/// Reads one fact of constants. `None` means that the program never mentions its relation.
pub(crate) fn constant_fact(program: &Program, text: &str) -> Result<Option<NewFact>, Fault> {
    let forms = syntax::read(text)?;
    let [form] = &forms[..] else { return Err(Fault::new("expected exactly one fact, in parentheses")) };
    let (name, items) = form.expect_head(A_FACT)?;
    let Some(relation) = program.relation(name) else { return Ok(None) };
    let constant = |form: &Form| match &form.kind {
        FormKind::Constant(value) => Ok(Expr::Constant(value.clone())),
        _ => Err(form.expected("a constant")),
    };
    let template = &program.templates[relation.0];
    let contents = match template.slots {
        Some(_) => arrange(template, slots(items, constant)?)?,
        None => Contents::Fields(fields(items, constant)?),
    };
    Ok(Some(NewFact { relation, contents }))
}

/// Compiles each field. It skips the `=` that old programs write before a call, as in `=(+ 1 2)`.
pub(crate) fn fields(forms: &[Form], compile: impl FnMut(&Form) -> Result<Expr, Fault>) -> Result<Vec<Expr>, Fault> {
    let marks_call = |index: usize| forms[index].is("=") && forms.get(index + 1).and_then(Form::list).is_some();
    (0..forms.len()).filter(|&index| !marks_call(index)).map(|index| &forms[index]).map(compile).collect()
}

pub(crate) fn slots(forms: &[Form], mut compile: impl FnMut(&Form) -> Result<Expr, Fault>) -> Result<Named, Fault> {
    let mut named = Named::new();
    for form in forms {
        let (name, values) = form.expect_head("a slot such as (name value)")?;
        named.push((name.into(), fields(values, &mut compile)?));
    }
    Ok(named)
}

/// Checks the slots against their template, and puts them in the template's order.
pub(crate) fn arrange(template: &Template, named: Named) -> Result<Contents, Fault> {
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
