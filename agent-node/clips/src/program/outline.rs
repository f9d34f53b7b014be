//! Telling, without running the rules, which sets of facts must lead to the same conclusions.

use super::expression::{Callee, Contents, Expr, Operation};
use super::network::{Field, NodeKind, Pattern, Place};
use super::{Program, Relation};
use crate::functions::{Builtin, Code, Cost};
use crate::value::Value;

/// An outline has a bit for each pattern of a fact's relation.
const MAX_PATTERNS: usize = 32;
/// Looking for equal facts takes the square of their number.
const MAX_FACTS: usize = 48;

impl Program {
    /// Whether its patterns only ask if there is any fact of the relation, so that one does as well as many.
    pub fn asks_only_whether_any(&self, relation: Relation) -> bool {
        let (template, network) = (&self.templates[relation.0], &self.network);
        let is_gate = |&node: &u32| matches!(&network.nodes[node as usize].kind, NodeKind::Gate { join, .. } if join.tests.is_empty());
        !(0..template.slots().len().max(1)).any(|slot| self.reads_slot(relation, slot))
            && template.alphas.iter().all(|&alpha| network.alphas[alpha as usize].joins.iter().all(is_gate))
    }

    /// Whether its rules only test single facts and assert constants. Then facts with the same
    /// [`outline`](Program::outline) give the same run, in any engine at any time.
    pub fn is_qualitative(&self) -> bool {
        let is_plain = |kind: &NodeKind| match kind {
            NodeKind::Join(join) | NodeKind::Gate { join, .. } => join.keys.is_empty() && join.tests.is_empty(),
            _ => true,
        };
        let mut actions = self.rules.iter().map(|rule| &rule.actions.expression).chain(&self.initial_facts);
        let mut tests = self.network.alphas.iter().flat_map(|alpha| &alpha.pattern.tests);
        self.globals.is_empty()
            && actions.all(asserts_constants)
            && tests.all(is_simple)
            && self.network.nodes.iter().all(|node| node.tests.is_empty() && is_plain(&node.kind))
    }

    /// Writes which patterns each fact matches. Gives `None` where only running the rules can tell.
    pub fn outline<'a>(
        &self,
        facts: impl Iterator<Item = (Relation, &'a [Value])> + Clone,
        outline: &mut Vec<u64>,
    ) -> Option<()> {
        outline.clear();
        let mut relations_seen = 0u64;
        for (relation, values) in facts.clone() {
            let (template, bit) = (&self.templates[relation.0], 1 << (relation.0 % 64));
            // An equal fact would be merged with this one.
            let has_twin = (template.asserted && !values.is_empty())
                || (relations_seen & bit != 0
                    && facts.clone().take(outline.len()).any(|fact| fact == (relation, values)));
            if has_twin || template.alphas.len() > MAX_PATTERNS || outline.len() == MAX_FACTS {
                return None;
            }
            let mut matched = 0;
            for &alpha in &template.alphas {
                matched = matched << 1 | u64::from(matches(&self.network.alphas[alpha as usize].pattern, values)?);
            }
            outline.push(
                (relation.0 as u64) << (MAX_PATTERNS + 1) | u64::from(values.is_empty()) << MAX_PATTERNS | matched,
            );
            relations_seen |= bit;
        }
        Some(())
    }
}

fn asserts_constants(action: &Expr) -> bool {
    let Expr::Call(call) = action else { return action.constant().is_some() };
    match &call.operation {
        Operation::Sequence(actions) => actions.iter().all(asserts_constants),
        Operation::Assert(fact) => {
            matches!(&fact.contents, Contents::Fields(fields) if fields.iter().all(|field| field.constant().is_some()))
        }
        _ => false,
    }
}

/// Whether a test depends on nothing but the fact that it tests.
fn is_simple(test: &Expr) -> bool {
    let Expr::Call(call) = test else {
        return matches!(test, Expr::Constant(_) | Expr::Matched(Place { back: 0, .. }));
    };
    match &call.operation {
        Operation::Compare { left, right, .. } => is_simple(left) && is_simple(right),
        Operation::Not(test) => is_simple(test),
        Operation::And(tests)
        | Operation::Or(tests)
        | Operation::Apply(Callee::Builtin(Builtin { code: Code::Pure(..), .. }), tests) => tests.iter().all(is_simple),
        _ => false,
    }
}

fn matches(pattern: &Pattern, values: &[Value]) -> Option<bool> {
    if !pattern.length.contains(&values.len())
        || pattern.literals.iter().any(|(at, value)| values.get(*at) != Some(value))
    {
        return Some(false);
    }
    if pattern.parts.is_empty() { settle(&pattern.tests, values, false).map(|fails| !fails) } else { None }
}

/// Whether any of the tests comes out as `truth`. Those after it are not tried.
fn settle(tests: &[Expr], values: &[Value], truth: bool) -> Option<bool> {
    for test in tests {
        if evaluate(test, values)?.is_true() == truth {
            return Some(true);
        }
    }
    Some(false)
}

fn evaluate(expression: &Expr, values: &[Value]) -> Option<Value> {
    let call = match expression {
        Expr::Constant(value) => return Some(value.clone()),
        Expr::Matched(Place { field: Field::Value(at), .. }) => return values.get(*at).cloned(),
        Expr::Call(call) => call,
        _ => return None,
    };
    Some(Value::boolean(match &call.operation {
        Operation::Compare { left, right, same } => (evaluate(left, values)? == evaluate(right, values)?) == *same,
        Operation::Not(test) => !evaluate(test, values)?.is_true(),
        Operation::And(tests) => !settle(tests, values, false)?,
        Operation::Or(tests) => settle(tests, values, true)?,
        Operation::Apply(Callee::Builtin(Builtin { code: Code::Pure(Cost::Flat, code), .. }), arguments) => {
            let [left, right] = &arguments[..] else { return None };
            return code(&[evaluate(left, values)?, evaluate(right, values)?]).ok();
        }
        _ => return None,
    }))
}
