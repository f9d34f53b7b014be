//! Builds the chain of nodes for one alternative of a rule, sharing those that earlier rules have built.

use super::Compiler;
use super::conditions::Condition;
use super::scope::{Bindings, Scope};
use crate::error::Fault;
use crate::limits::MAX_NODES;
use crate::program::expression::{Expr, Operation};
use crate::program::network::{Node, NodeKind, Origin};

/// A chain of nodes that is being built, with the variables that it has bound so far.
#[derive(Clone)]
pub(super) struct Branch {
    tip: Tip,
    /// The number of nodes so far.
    pub(super) level: usize,
    pub(super) bindings: Bindings,
    /// The level of the `Support` node.
    pub(super) support: Option<usize>,
    /// The line of the latest pattern.
    pub(super) line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tip {
    Root,
    /// The next node is the first of a group, and only the group's own node leads to it.
    GroupStart,
    Node(u32),
}

impl Branch {
    pub(super) fn at_root(line: u32) -> Branch {
        Branch { tip: Tip::Root, level: 0, bindings: Bindings::new(), support: None, line }
    }
}

impl Compiler {
    pub(super) fn extend_branch(&mut self, branch: &mut Branch, conditions: &[Condition]) -> Result<(), Fault> {
        for run in conditions.chunk_by(|_, next| next.is_test()) {
            let (kind, tests) = match &run[0] {
                first if first.is_test() => (NodeKind::Tests, run),
                first => (self.node_kind(branch, first)?, &run[1..]),
            };
            let tests = self.tests(branch, tests)?;
            self.add_node(branch, kind, tests)?;
        }
        Ok(())
    }

    fn node_kind(&mut self, branch: &mut Branch, condition: &Condition) -> Result<NodeKind, Fault> {
        match condition {
            Condition::Pattern { form, address } => Ok(NodeKind::Join(self.join(branch, form, *address)?)),
            Condition::Group { exists, conditions } => self.group(branch, *exists, conditions),
            Condition::Test(_) => Ok(NodeKind::Tests),
            Condition::Support => {
                branch.support = Some(branch.level);
                Ok(NodeKind::Support)
            }
        }
    }

    /// Compiles a `not` or an `exists`. Variables that are first bound inside it are not visible outside.
    fn group(&mut self, outer: &Branch, exists: bool, conditions: &[Condition]) -> Result<NodeKind, Fault> {
        self.count_expressions(outer.bindings.len())?;
        let mut inner = outer.clone();
        if let [Condition::Pattern { form, .. }, tests @ ..] = conditions
            && tests.iter().all(Condition::is_test)
        {
            let mut join = self.join(&mut inner, form, None)?;
            join.tests.extend(self.tests(&inner, tests)?);
            return Ok(NodeKind::Gate { join, exists });
        }
        inner.tip = Tip::GroupStart;
        inner.level += 1;
        let first_run = 1 + conditions[1..].iter().take_while(|condition| condition.is_test()).count();
        self.extend_branch(&mut inner, &conditions[..first_run])?;
        let first = self.program.network.nodes.len() as u32 - 1;
        self.extend_branch(&mut inner, &conditions[first_run..])?;
        let back = inner.level - outer.level;
        self.add_node(&mut inner, NodeKind::GroupEnd { back }, Vec::new())?;
        Ok(NodeKind::Group { first, exists })
    }

    fn tests(&mut self, branch: &Branch, conditions: &[Condition]) -> Result<Vec<Expr>, Fault> {
        let mut tests = Vec::new();
        for condition in conditions {
            if let Condition::Test(form) = condition {
                let mut scope = Scope::in_condition(&branch.bindings, branch.level);
                let test = self.expression(form, &mut scope)?;
                tests.push(scope.frame(form.line, test));
            } else if let Condition::Group { exists, conditions } = condition {
                let all = Expr::call(branch.line, Operation::And(self.tests(branch, conditions)?));
                tests.push(if *exists { all } else { Expr::call(branch.line, Operation::Not(all)) });
            }
        }
        Ok(tests)
    }

    pub(super) fn add_node(&mut self, branch: &mut Branch, kind: NodeKind, tests: Vec<Expr>) -> Result<(), Fault> {
        let nodes = &self.program.network.nodes;
        let mut same = None;
        if branch.tip != Tip::GroupStart && !matches!(kind, NodeKind::Terminal(_)) {
            let siblings = self.siblings.candidates(branch.tip, (&kind, &tests));
            same = siblings.iter().copied().find(|&sibling| {
                let node = &nodes[sibling as usize];
                node.kind == kind && node.tests == tests
            });
            if same.is_none() {
                siblings.push(nodes.len() as u32);
            }
        }
        let node = match same {
            Some(node) => node,
            None => self.new_node(branch, kind, tests)?,
        };
        branch.tip = Tip::Node(node);
        branch.level += 1;
        Ok(())
    }

    fn new_node(&mut self, branch: &Branch, kind: NodeKind, tests: Vec<Expr>) -> Result<u32, Fault> {
        let network = &mut self.program.network;
        if network.nodes.len() == MAX_NODES {
            return Err(Fault::new(format!("the rules compile to more than {MAX_NODES} conditions")));
        }
        let node = network.nodes.len() as u32;
        if let NodeKind::Join(join) | NodeKind::Gate { join, .. } = &kind {
            network.alphas[join.alpha as usize].joins.push(node);
        }
        match branch.tip {
            Tip::Root => network.roots.push(node),
            Tip::GroupStart => {}
            Tip::Node(parent) => network.nodes[parent as usize].successors.push(node),
        }
        let origin = Origin { rule: self.program.rules.len(), line: branch.line };
        network.nodes.push(Node { kind, tests, successors: Vec::new(), origin });
        Ok(node)
    }

    /// Orders the root nodes as CLIPS does, newest first. Rules that start with `not` or `exists` come after the
    /// others.
    pub(super) fn order_roots(&mut self) {
        let network = &mut self.program.network;
        network.roots.reverse();
        network.roots.sort_by_key(|&root| {
            matches!(network.nodes[root as usize].kind, NodeKind::Gate { .. } | NodeKind::Group { .. })
        });
    }
}
