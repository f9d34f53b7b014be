//! Finds out, without running the rules, which sets of facts must lead to the same conclusions. A host can then cache
//! its decisions.

use super::expression::{Callee, Contents, Expr, Operation};
use super::network::{FieldRef, NodeKind, Pattern, Place};
use super::{Program, Relation};
use crate::functions::{Builtin, Code, Cost};
use crate::value::Value;

/// A cache key has one bit for each pattern of a fact's relation.
const MAX_PATTERNS: usize = 32;
/// The search for duplicate facts takes quadratic time.
const MAX_FACTS: usize = 48;

impl Program {
    /// Whether the patterns only ask if any fact of the relation exists, so that one fact has the same effect as many.
    pub fn asks_only_whether_any(&self, relation: Relation) -> bool {
        let template = &self.templates[relation.0];
        let network = &self.network;
        let is_gate = |&node: &u32| match &network.nodes[node as usize].kind {
            NodeKind::Gate { join, .. } => join.tests.is_empty(),
            _ => false,
        };
        let reads_a_slot = (0..template.slots().len().max(1)).any(|slot| self.reads_slot(relation, slot));
        !reads_a_slot && template.alphas.iter().all(|&alpha| network.alphas[alpha as usize].joins.iter().all(is_gate))
    }

    /// Whether the rules only test single facts and assert constants. If so, two sets of facts with the same
    /// [`cache_key`](Program::cache_key) give the same run, in any engine at any time.
    pub fn is_cacheable(&self) -> bool {
        let joins_without_tests = |kind: &NodeKind| match kind {
            NodeKind::Join(join) | NodeKind::Gate { join, .. } => join.keys.is_empty() && join.tests.is_empty(),
            _ => true,
        };
        let mut actions = self.rules.iter().map(|rule| &rule.actions.expression).chain(&self.initial_facts);
        let mut tests = self.network.alphas.iter().flat_map(|alpha| &alpha.pattern.tests);
        self.globals.is_empty()
            && actions.all(asserts_constants)
            && tests.all(reads_only_own_fact)
            && self.network.nodes.iter().all(|node| node.tests.is_empty() && joins_without_tests(&node.kind))
    }

    /// Writes into `key` which patterns each fact matches. Returns `None` if only running the rules can tell.
    pub fn cache_key<'a>(
        &self,
        facts: impl Iterator<Item = (Relation, &'a [Value])> + Clone,
        key: &mut Vec<u64>,
    ) -> Option<()> {
        key.clear();
        let mut relations_seen = 0u64;
        for (relation, values) in facts.clone() {
            let template = &self.templates[relation.0];
            let bit = 1 << (relation.0 % 64);
            // An equal fact would be merged with this one.
            let has_duplicate = (template.asserted && !values.is_empty())
                || (relations_seen & bit != 0 && facts.clone().take(key.len()).any(|fact| fact == (relation, values)));
            if has_duplicate || template.alphas.len() > MAX_PATTERNS || key.len() == MAX_FACTS {
                return None;
            }
            let mut matched = 0;
            for &alpha in &template.alphas {
                matched = matched << 1 | u64::from(matches(&self.network.alphas[alpha as usize].pattern, values)?);
            }
            key.push(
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
fn reads_only_own_fact(test: &Expr) -> bool {
    let Expr::Call(call) = test else {
        return matches!(test, Expr::Constant(_) | Expr::Matched(Place { back: 0, .. }));
    };
    match &call.operation {
        Operation::Compare { left, right, .. } => reads_only_own_fact(left) && reads_only_own_fact(right),
        Operation::Not(test) => reads_only_own_fact(test),
        Operation::And(tests)
        | Operation::Or(tests)
        | Operation::Apply(Callee::Builtin(Builtin { code: Code::Pure(..), .. }), tests) => {
            tests.iter().all(reads_only_own_fact)
        }
        _ => false,
    }
}

fn matches(pattern: &Pattern, values: &[Value]) -> Option<bool> {
    if !pattern.length.contains(&values.len())
        || pattern.literals.iter().any(|(at, value)| values.get(*at) != Some(value))
    {
        return Some(false);
    }
    if pattern.parts.is_empty() { any_is(&pattern.tests, values, false).map(|fails| !fails) } else { None }
}

/// Whether any of the tests comes out as `truth`. Those after it are not tried.
fn any_is(tests: &[Expr], values: &[Value], truth: bool) -> Option<bool> {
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
        Expr::Matched(Place { field: FieldRef::Value(at), .. }) => return values.get(*at).cloned(),
        Expr::Call(call) => call,
        _ => return None,
    };
    Some(Value::boolean(match &call.operation {
        Operation::Compare { left, right, same } => (evaluate(left, values)? == evaluate(right, values)?) == *same,
        Operation::Not(test) => !evaluate(test, values)?.is_true(),
        Operation::And(tests) => !any_is(tests, values, false)?,
        Operation::Or(tests) => any_is(tests, values, true)?,
        Operation::Apply(Callee::Builtin(Builtin { code: Code::Pure(Cost::Flat, code), .. }), arguments) => {
            let [left, right] = &arguments[..] else { return None };
            return code(&[evaluate(left, values)?, evaluate(right, values)?]).ok();
        }
        _ => return None,
    }))
}
