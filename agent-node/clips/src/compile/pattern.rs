//! Splits a pattern into tests of one fact, for an alpha node, and tests against the facts matched before, for a join.

use super::Compiler;
use super::alphas::Check;
use super::field::{FieldConstraint, Term, read_fields, too_many_fields};
use super::nodes::Branch;
use super::scope::{Binding, Scope, Target};
use crate::error::Fault;
use crate::limits::MAX_FIELDS;
use crate::program::expression::{Expr, Operation};
use crate::program::network::{FieldRef, Join, Part, Pattern};
use crate::program::template::Slot;
use crate::program::{Relation, WrittenSlot};
use crate::syntax::Form;
use crate::text::Text;
use crate::value::Value;
use std::ops::RangeInclusive;

const ANY_LENGTH: RangeInclusive<usize> = 0..=usize::MAX;

struct PatternBuilder<'a> {
    compiler: &'a mut Compiler,
    branch: &'a mut Branch,
    pattern: Pattern,
    join: Join,
    checks: Vec<Check>,
}

impl Compiler {
    pub(super) fn join(&mut self, branch: &mut Branch, form: &Form, address: Option<&Text>) -> Result<Join, Fault> {
        let (name, items) = form.expect_head("a pattern")?;
        let relation = self.relation(name, items).map_err(|fault| fault.at(form.line))?;
        self.note_written_fact(form, relation, items);
        let template = &mut self.program.templates[relation.0];
        template.first_pattern_line.get_or_insert(form.line);
        template.addressed |= address.is_some();
        branch.line = form.line;
        if let Some(name) = address {
            let binding = Binding { level: branch.level, target: Target::Fact(relation) };
            if branch.bindings.insert(name.clone(), binding).is_some() {
                return Err(form.fault(format!("?{name} is already bound, so it cannot name this fact")));
            }
        }
        PatternBuilder::new(self, branch).build(relation, items).map_err(|fault| fault.at(form.line))
    }

    fn term(&mut self, field: FieldRef, term: &Term, scope: &mut Scope) -> Result<Expr, Fault> {
        let value = self.expression(term.form, scope)?;
        let operation = match (term.is_predicate, term.negated) {
            (true, false) => return Ok(value),
            (true, true) => Operation::Not(value),
            (false, negated) => Operation::Compare { left: Expr::own(field), right: value, same: !negated },
        };
        Ok(Expr::call(term.form.line, operation))
    }
}

impl<'a> PatternBuilder<'a> {
    fn new(compiler: &'a mut Compiler, branch: &'a mut Branch) -> PatternBuilder<'a> {
        let pattern = Pattern { length: ANY_LENGTH, literals: vec![], parts: vec![], tests: vec![], keys: vec![] };
        let join = Join { alpha: 0, keys: vec![], tests: vec![] };
        PatternBuilder { compiler, branch, pattern, join, checks: vec![] }
    }

    fn build(mut self, relation: Relation, items: &[Form]) -> Result<Join, Fault> {
        if self.compiler.program.templates[relation.0].slots.is_some() {
            self.slots(relation, items)?;
        } else {
            let fields = read_fields(items)?;
            self.pattern.length = lengths(&fields);
            self.sequence(None, &fields)?;
        }
        if self.pattern.parts.len() > MAX_FIELDS {
            return Err(too_many_fields());
        }
        let alpha = self.compiler.add_alpha(relation, self.pattern, self.checks, self.branch.line);
        Ok(Join { alpha, ..self.join })
    }

    fn slots(&mut self, relation: Relation, forms: &[Form]) -> Result<(), Fault> {
        let mut seen = Vec::new();
        for form in forms {
            let (name, items) = form.expect_head("a slot such as (name ?name)")?;
            if seen.contains(&name) {
                return Err(form.fault(format!("the slot \"{name}\" is matched twice")));
            }
            seen.push(name);
            self.slot(relation, name, items, form.line).map_err(|fault| fault.at(form.line))?;
        }
        Ok(())
    }

    fn slot(&mut self, relation: Relation, name: &str, items: &[Form], line: u32) -> Result<(), Fault> {
        let fields = read_fields(items)?;
        let template = &mut self.compiler.program.templates[relation.0];
        let (index, slot) = template.slot(&name.into())?;
        check_against_slot(&fields, slot)?;
        let is_whole = matches!(&fields[..], [only] if only.multiple == slot.multiple);
        if let Some(slots) = &mut template.slots {
            slots[index].matched |= !(is_whole && fields[0].is_wildcard());
        }
        if !is_whole {
            return self.sequence(Some(index), &fields);
        }
        if let Some(literal) = fields[0].literal() {
            self.pattern.literals.push((index, literal.clone()));
            if template.from_prelude {
                let relation = template.name.clone();
                let written = WrittenSlot { relation, slot: name.into(), value: literal.clone(), line };
                self.compiler.program.written_slots.push(written);
            }
        }
        let check = self.constrain(FieldRef::Value(index), &fields[0])?;
        if check.literal.is_some() || !check.tests.is_empty() {
            self.checks.push(Check { slot: index, ..check });
        }
        Ok(())
    }

    /// Adds the fields of a multislot, or of an ordered fact when `slot` is `None`.
    fn sequence(&mut self, slot: Option<usize>, fields: &[FieldConstraint]) -> Result<(), Fault> {
        let fixed = if slot.is_some() { 0 } else { fields.iter().take_while(|field| !field.multiple).count() };
        let is_ambiguous = fields.iter().filter(|field| field.multiple).count() > 1;
        let first_check = self.checks.len();
        for (position, constraint) in fields.iter().enumerate() {
            let field = if position < fixed {
                if let Some(literal) = constraint.literal() {
                    self.pattern.literals.push((position, literal.clone()));
                }
                FieldRef::Value(position)
            } else {
                self.add_part(slot, (position == fixed).then_some(fixed), &fields[position..])
            };
            let mut check = Check { slot: slot.unwrap_or(0), position, ..self.constrain(field, constraint)? };
            if position == 0 && lengths(fields) != ANY_LENGTH {
                check.length = Some(lengths(fields));
            }
            let splits = is_ambiguous && constraint.multiple;
            if splits || check.length.is_some() || check.literal.is_some() || !check.tests.is_empty() {
                self.checks.push(check);
            }
        }
        if let Some(last) = self.checks[first_check..].last_mut() {
            last.ends_slot = true;
        }
        if fields.is_empty() {
            if let Some(slot) = slot {
                self.pattern.literals.push((slot, Value::flatten(&[])));
            }
            self.checks.push(Check { slot: slot.unwrap_or(0), length: Some(0..=0), ..Check::default() });
        }
        Ok(())
    }

    /// Adds a part for `fields[0]`. The rest of `fields` are those that follow it in its slot.
    fn add_part(&mut self, slot: Option<usize>, start: Option<usize>, fields: &[FieldConstraint]) -> FieldRef {
        let captured_before = self.pattern.parts.iter().filter(|part| part.captured).count();
        let field = &fields[0];
        let literal = fields[0].literal().cloned();
        let captured = field.variable.is_some() || (literal.is_none() && !field.is_wildcard());
        let multiple = field.multiple;
        let remaining = lengths(&fields[1..]);
        self.pattern.parts.push(Part { slot, start, multiple, literal, captured, remaining });
        FieldRef::Captured(captured_before)
    }

    fn constrain(&mut self, field: FieldRef, constraint: &FieldConstraint) -> Result<Check, Fault> {
        self.compiler.count_expressions(1)?;
        let first_test = self.pattern.tests.len();
        if let Some(name) = constraint.variable {
            self.bind(field, name);
        }
        match &constraint.alternatives[..] {
            [] => {}
            _ if constraint.literal().is_some() => {}
            [terms] => {
                for term in terms {
                    self.add_test(field, &[std::slice::from_ref(term)])?;
                }
            }
            several => self.add_test(field, &several.iter().map(Vec::as_slice).collect::<Vec<_>>())?,
        }
        let tests = first_test..self.pattern.tests.len();
        Ok(Check { literal: constraint.literal().cloned(), tests, ..Check::default() })
    }

    /// A variable that is bound already must have the same value here.
    fn bind(&mut self, field: FieldRef, name: &Text) {
        let level = self.branch.level;
        let earlier = self.branch.bindings.insert(name.clone(), Binding { level, target: Target::FieldRef(field) });
        let Some(earlier) = earlier else { return };
        match earlier.read_from(level) {
            Expr::Matched(place) if place.back > 0 => {
                self.pattern.keys.push(field);
                self.join.keys.push(place);
            }
            right => {
                let same = Operation::Compare { left: Expr::own(field), right, same: true };
                self.place_test(Expr::call(self.branch.line, same), earlier.level < level);
            }
        }
    }

    fn add_test(&mut self, field: FieldRef, alternatives: &[&[Term]]) -> Result<(), Fault> {
        let line = self.branch.line;
        let mut scope = Scope::in_condition(&self.branch.bindings, self.branch.level);
        let mut options = Vec::new();
        for terms in alternatives {
            let tests = terms.iter().map(|term| self.compiler.term(field, term, &mut scope));
            options.push(combine(line, tests.collect::<Result<_, _>>()?, Operation::And));
        }
        let test = scope.frame(line, combine(line, options, Operation::Or));
        let reads_earlier_pattern = scope.reads_earlier_pattern;
        self.place_test(test, reads_earlier_pattern);
        Ok(())
    }

    fn place_test(&mut self, test: Expr, reads_earlier_pattern: bool) {
        let tests = if reads_earlier_pattern { &mut self.join.tests } else { &mut self.pattern.tests };
        tests.push(test);
    }
}

fn combine(line: u32, mut tests: Vec<Expr>, connective: fn(Vec<Expr>) -> Operation) -> Expr {
    if tests.len() == 1 { tests.remove(0) } else { Expr::call(line, connective(tests)) }
}

/// How many values the fields can match together.
fn lengths(fields: &[FieldConstraint]) -> RangeInclusive<usize> {
    let single = fields.iter().filter(|field| !field.multiple).count();
    single..=if single == fields.len() { single } else { usize::MAX }
}

/// Refuses a pattern that asks for something that the slot can never hold.
fn check_against_slot(fields: &[FieldConstraint], slot: &Slot) -> Result<(), Fault> {
    if !slot.multiple && lengths(fields) != (1..=1) {
        return Err(slot.needs_one_value());
    }
    let terms = fields.iter().flat_map(|field| field.alternatives.iter().flatten());
    for constant in terms.filter_map(Term::constant) {
        slot.check_field(constant)?;
    }
    Ok(())
}
