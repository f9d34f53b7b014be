//! Shares alpha nodes, and decides the order in which they try a new fact.
//!
//! That order settles which rule fires first when one fact activates several of the same salience. The CLIPS
//! manual leaves it open, but programs come to rely on it. CLIPS keeps its patterns in a tree of tests, and
//! walks the newest branch first. We build such a tree while compiling, and keep only the order.

use super::Compiler;
use super::sharing::SharingIndex;
use crate::program::Relation;
use crate::program::network::{Alpha, FieldRef, Origin, Pattern};
use crate::value::Value;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

/// A field of a pattern for which CLIPS would have a node in its tree.
#[derive(Clone, PartialEq, Hash, Default)]
pub(super) struct Check {
    pub(super) slot: usize,
    pub(super) position: usize,
    pub(super) ends_slot: bool,
    /// The first field of a multislot also checks its length.
    pub(super) length: Option<RangeInclusive<usize>>,
    pub(super) literal: Option<Value>,
    /// Which of the pattern's tests belong to this field.
    pub(super) tests: Range<usize>,
}

#[derive(PartialEq, Hash)]
enum Label {
    /// A check without its literal. The last of a pattern has the pattern's keys.
    Check(Check, Vec<FieldRef>),
    Literal(Value),
}

#[derive(Default)]
pub(super) struct AlphaTree {
    roots: BTreeMap<usize, usize>,
    node_count: usize,
    /// The edges out of each tree node. An edge has its label, the alpha node whose pattern holds the label's tests,
    /// and the tree node that it leads to.
    edges: SharingIndex<usize, (Label, usize, usize)>,
    /// The alpha nodes whose patterns end at each tree node.
    leaves: SharingIndex<usize, usize>,
    /// The tree nodes on the path from the root to each alpha node.
    paths: Vec<Vec<Reverse<usize>>>,
}

fn new_node(node_count: &mut usize) -> usize {
    *node_count += 1;
    *node_count
}

impl AlphaTree {
    /// Follows the edge with this label, and adds it if it is missing. A pattern that needs a new edge is itself new,
    /// so its alpha node will be the next of `alphas`.
    fn follow(&mut self, node: usize, label: Label, pattern: &Pattern, alphas: &[Alpha]) -> usize {
        let tests = match &label {
            Label::Check(check, _) => check.tests.clone(),
            Label::Literal(_) => 0..0,
        };
        let edges = self.edges.candidates(node, (&label, &pattern.tests[tests.clone()]));
        let same = edges.iter().find(|(other, owner, _)| {
            *other == label && alphas[*owner].pattern.tests[tests.clone()] == pattern.tests[tests.clone()]
        });
        if let Some(&(_, _, next)) = same {
            return next;
        }
        let next = new_node(&mut self.node_count);
        edges.push((label, alphas.len(), next));
        next
    }
}

fn labels(mut checks: Vec<Check>, keys: &[FieldRef]) -> Vec<Label> {
    if checks.is_empty() {
        checks.push(Check::default());
    }
    let last = checks.len() - 1;
    let mut labels = Vec::new();
    for (index, mut check) in checks.into_iter().enumerate() {
        // The literal gets an edge of its own, so that all the literals of one field share a parent.
        let literal = check.literal.as_mut().map(|literal| std::mem::replace(literal, Value::Void));
        labels.push(Label::Check(check, if index == last { keys.to_vec() } else { Vec::new() }));
        if let Some(literal) = literal {
            labels.push(Label::Literal(literal));
        }
    }
    labels
}

impl Compiler {
    pub(super) fn add_alpha(&mut self, relation: Relation, pattern: Pattern, checks: Vec<Check>, line: u32) -> u32 {
        let tree = &mut self.alpha_tree;
        let alphas = &mut self.program.network.alphas;
        let mut node = *tree.roots.entry(relation.0).or_insert_with(|| new_node(&mut tree.node_count));
        let mut path = Vec::new();
        for label in labels(checks, &pattern.keys) {
            node = tree.follow(node, label, &pattern, alphas);
            path.push(Reverse(node));
        }
        let leaves = tree.leaves.candidates(node, &pattern);
        if let Some(&same) = leaves.iter().find(|&&alpha| alphas[alpha].pattern == pattern) {
            return same as u32;
        }
        let alpha = alphas.len();
        alphas.push(Alpha { pattern, joins: Vec::new(), origin: Origin { rule: self.program.rules.len(), line } });
        leaves.push(alpha);
        tree.paths.push(path);
        self.program.templates[relation.0].alphas.push(alpha as u32);
        alpha as u32
    }

    pub(super) fn order_alphas(&mut self) {
        for template in &mut self.program.templates {
            template.alphas.sort_by_key(|&alpha| (&self.alpha_tree.paths[alpha as usize], Reverse(alpha)));
        }
    }
}
