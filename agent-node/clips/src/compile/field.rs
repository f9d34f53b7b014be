//! Reads the constraints on the fields of a pattern, such as `?x&~red|:(> ?x 1)`.

use crate::error::Fault;
use crate::limits::MAX_FIELDS;
use crate::syntax::{Form, FormKind};
use crate::text::Text;
use crate::value::Value;

#[derive(Default)]
pub(super) struct FieldConstraint<'f> {
    /// It matches any number of fields.
    pub(super) multiple: bool,
    /// A leading variable applies to every alternative: `?x&a|b` means `?x`, and either `a` or `b`.
    pub(super) variable: Option<&'f Text>,
    /// All the terms of any one alternative must hold.
    pub(super) alternatives: Vec<Vec<Term<'f>>>,
}

pub(super) struct Term<'f> {
    pub(super) negated: bool,
    /// `:(call)` must be true. Any other term must equal the field.
    pub(super) is_predicate: bool,
    pub(super) form: &'f Form,
}

impl<'f> FieldConstraint<'f> {
    pub(super) fn is_wildcard(&self) -> bool {
        self.variable.is_none() && self.alternatives.is_empty()
    }

    /// The constant that the field must equal, if that is its only constraint.
    pub(super) fn literal(&self) -> Option<&'f Value> {
        match &self.alternatives[..] {
            [terms] if !self.multiple && terms.len() == 1 && !terms[0].negated => terms[0].constant(),
            _ => None,
        }
    }
}

impl<'f> Term<'f> {
    pub(super) fn constant(&self) -> Option<&'f Value> {
        match &self.form.kind {
            FormKind::Constant(value) => Some(value),
            _ => None,
        }
    }
}

pub(super) fn read_fields(mut forms: &[Form]) -> Result<Vec<FieldConstraint<'_>>, Fault> {
    let mut fields = Vec::new();
    while !forms.is_empty() {
        if fields.len() == MAX_FIELDS {
            return Err(too_many_fields());
        }
        fields.push(read_field(&mut forms)?);
    }
    Ok(fields)
}

pub(super) fn too_many_fields() -> Fault {
    Fault::new(format!("the pattern has more than {MAX_FIELDS} fields"))
}

fn read_field<'f>(forms: &mut &'f [Form]) -> Result<FieldConstraint<'f>, Fault> {
    let mut field = FieldConstraint::default();
    if let [first @ Form { kind: FormKind::Variable { multiple, .. }, .. }, rest @ ..] = *forms
        && !starts_with(rest, '|')
    {
        field.multiple = *multiple;
        field.variable = first.variable();
        *forms = rest;
        if !skip(forms, '&') {
            return Ok(field);
        }
    }
    loop {
        let mut terms = vec![read_term(forms)?];
        while skip(forms, '&') {
            terms.push(read_term(forms)?);
        }
        field.multiple |= terms.iter().any(|term| matches!(term.form.kind, FormKind::Variable { multiple: true, .. }));
        field.alternatives.push(terms);
        if !skip(forms, '|') {
            return Ok(field);
        }
    }
}

fn read_term<'f>(forms: &mut &'f [Form]) -> Result<Term<'f>, Fault> {
    let negated = skip(forms, '~');
    let (is_predicate, form, rest) = match *forms {
        [] => return Err(Fault::new("a constraint must follow &, | and ~")),
        [mark, call, rest @ ..] if (mark.is(":") || mark.is("=")) && call.list().is_some() => {
            (mark.is(":"), call, rest)
        }
        [list, ..] if list.list().is_some() => {
            let help = "a slot needs a deftemplate above this rule, and a call needs : or = before it";
            return Err(list.expected("a constant or a variable").help(help));
        }
        [form, rest @ ..] => (false, form, rest),
    };
    *forms = rest;
    Ok(Term { negated, is_predicate, form })
}

fn starts_with(forms: &[Form], connective: char) -> bool {
    forms.first().is_some_and(|form| matches!(form.kind, FormKind::Connective(mark) if mark == connective))
}

fn skip(forms: &mut &[Form], connective: char) -> bool {
    let found = starts_with(forms, connective);
    if found {
        *forms = &forms[1..];
    }
    found
}
