//! Extends partial matches as facts arrive.
//!
//! A node's tokens are tried newest first and its entries oldest first, which gives CLIPS's order of activations.

use super::alpha::key_of;
use super::machine::{Machine, check_matches};
use super::slab::{BUCKET, Id, NONE};
use super::state::{OF_ENTRY, OF_WITNESS, SIBLINGS, Token, bucket_hash};
use crate::error::Fault;
use crate::program::expression::Expr;
use crate::program::network::{Join, Node, NodeKind};

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn node_of(&self, token: Id) -> &'a Node {
        &self.program.network.nodes[self.state.tokens[token].node as usize]
    }

    /// Creates a token for a partial match that has reached a node, and matches it there.
    pub(super) fn add_token(&mut self, node_id: u32, parent: Id, entry: Id) -> Result<(), Fault> {
        let node = &self.program.network.nodes[node_id as usize];
        let token = self.new_token(node_id, parent, entry);
        self.left_activate(node, token).map_err(|fault| self.locate_in_rule(fault, node.origin))
    }

    fn new_token(&mut self, node: u32, parent: Id, entry: Id) -> Id {
        let tokens = &mut self.state.tokens;
        let entries = &mut self.state.entries;
        let token = tokens.insert(Token { node, key: 0, parent, entry, children: NONE, status: NONE });
        if parent != NONE {
            tokens[parent].children = tokens.push_front(SIBLINGS, tokens[parent].children, token);
        }
        if entry != NONE {
            entries[entry].tokens = tokens.push_front(OF_ENTRY, entries[entry].tokens, token);
        }
        token
    }

    fn left_activate(&mut self, node: &Node, token: Id) -> Result<(), Fault> {
        self.spend(1)?;
        check_matches(self.state.tokens.len())?;
        match &node.kind {
            NodeKind::Join(join) => {
                self.index_token(join, token)?;
                let mut entry = self.first_candidate(join, token);
                while let Some(fitting) = self.next_fit(join, token, entry)? {
                    self.propagate(node, token, fitting)?;
                    entry = self.state.entries.next(BUCKET, fitting);
                }
                Ok(())
            }
            NodeKind::Gate { join, exists } => {
                self.index_token(join, token)?;
                if self.find_witness(join, token)? == *exists { self.propagate(node, token, NONE) } else { Ok(()) }
            }
            NodeKind::Group { first, exists } => {
                // Start the count at one, so that the group does not react before all its matches are counted.
                self.state.tokens[token].status = 1;
                self.add_token(*first, token, NONE)?;
                self.state.tokens[token].status -= 1;
                if (self.state.tokens[token].status > 0) == *exists {
                    self.propagate(node, token, NONE)
                } else {
                    Ok(())
                }
            }
            NodeKind::GroupEnd { back } => {
                let owner = self.state.ancestor(token, *back);
                self.state.tokens[owner].status += 1;
                if self.state.tokens[owner].status == 1 { self.on_match_changed(owner, true) } else { Ok(()) }
            }
            NodeKind::Tests | NodeKind::Support => self.propagate(node, token, NONE),
            NodeKind::Terminal(terminal) => self.activate(terminal.rule, token),
        }
    }

    fn index_token(&mut self, join: &Join, token: Id) -> Result<(), Fault> {
        let (key, bytes) = key_of(join.keys.iter().map(|&place| self.state.matched(token, NONE, place)));
        self.state.tokens[token].key = key;
        self.state.tokens.index_first(token);
        self.spend_bytes(bytes)
    }

    /// Joins a new entry with the tokens that wait at a node. In Rete's terms this is a right activation.
    pub(super) fn right_activate(&mut self, node_id: u32, entry: Id) -> Result<(), Fault> {
        let node = &self.program.network.nodes[node_id as usize];
        self.join_waiting_tokens(node_id, node, entry).map_err(|fault| self.locate_in_rule(fault, node.origin))
    }

    fn join_waiting_tokens(&mut self, node_id: u32, node: &Node, entry: Id) -> Result<(), Fault> {
        self.spend(1)?;
        let key = self.state.entries[entry].key;
        let mut token = self.state.tokens.bucket(bucket_hash(node_id, key));
        while token != NONE {
            self.spend(1)?;
            let waiting = &self.state.tokens[token];
            if waiting.node == node_id && waiting.key == key && waiting.status == NONE {
                match &node.kind {
                    NodeKind::Join(join) if self.fits(join, token, entry)? => self.propagate(node, token, entry)?,
                    NodeKind::Gate { join, .. } if self.fits(join, token, entry)? => {
                        self.set_witness(token, entry);
                        self.on_match_changed(token, true)?;
                    }
                    _ => {}
                }
            }
            // Read the next token only now, because the work above may have removed the one that was next.
            token = self.state.tokens.next(BUCKET, token);
        }
        Ok(())
    }

    fn first_candidate(&self, join: &Join, token: Id) -> Id {
        self.state.entries.bucket(bucket_hash(join.alpha, self.state.tokens[token].key))
    }

    /// The first entry that fits the token, from `entry` on in its bucket.
    fn next_fit(&mut self, join: &Join, token: Id, mut entry: Id) -> Result<Option<Id>, Fault> {
        let key = self.state.tokens[token].key;
        while entry != NONE {
            self.spend(1)?;
            let candidate = &self.state.entries[entry];
            if candidate.alpha == join.alpha && candidate.key == key && self.fits(join, token, entry)? {
                return Ok(Some(entry));
            }
            entry = self.state.entries.next(BUCKET, entry);
        }
        Ok(None)
    }

    fn fits(&mut self, join: &Join, token: Id, entry: Id) -> Result<bool, Fault> {
        let fields = &self.program.network.alphas[join.alpha as usize].pattern.keys;
        for (&place, &field) in join.keys.iter().zip(fields) {
            let value = self.state.field(entry, field);
            if self.state.matched(token, entry, place) != value {
                return Ok(false);
            }
            self.spend_bytes(value.size())?;
        }
        self.passes(&join.tests, token, entry)
    }

    #[inline]
    pub(super) fn passes(&mut self, tests: &[Expr], token: Id, entry: Id) -> Result<bool, Fault> {
        self.token = token;
        self.entry = entry;
        for test in tests {
            self.frozen = true;
            let outcome = self.value(test)?;
            self.frozen = false;
            if !outcome.is_true() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn propagate(&mut self, node: &Node, token: Id, entry: Id) -> Result<(), Fault> {
        if self.passes(&node.tests, token, entry)? {
            for &successor in node.successors.iter().rev() {
                self.add_token(successor, token, entry)?;
            }
        }
        Ok(())
    }

    pub(super) fn find_witness(&mut self, join: &Join, token: Id) -> Result<bool, Fault> {
        let witness = self.next_fit(join, token, self.first_candidate(join, token))?;
        if let Some(entry) = witness {
            self.set_witness(token, entry);
        }
        Ok(witness.is_some())
    }

    fn set_witness(&mut self, token: Id, entry: Id) {
        let tokens = &mut self.state.tokens;
        let entries = &mut self.state.entries;
        tokens[token].status = entry;
        entries[entry].witnessed = tokens.push_front(OF_WITNESS, entries[entry].witnessed, token);
    }

    /// Reacts when the conditions inside a gate or a group start or stop being matched.
    pub(super) fn on_match_changed(&mut self, token: Id, matched: bool) -> Result<(), Fault> {
        let node = self.node_of(token);
        let (exists, inner) = match node.kind {
            NodeKind::Group { first, exists } => (exists, first),
            _ => (matches!(node.kind, NodeKind::Gate { exists: true, .. }), NONE),
        };
        if matched != exists {
            self.remove_children(token, inner)
        } else if self.holds_retracted_fact(token) {
            Ok(())
        } else {
            self.propagate(node, token, NONE).map_err(|fault| self.locate_in_rule(fault, node.origin))
        }
    }
}
