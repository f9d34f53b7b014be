//! Removes partial matches when facts are retracted.

use super::machine::Machine;
use super::slab::{Id, NONE};
use super::state::{OF_ENTRY, OF_WITNESS, SIBLINGS, Token};
use crate::error::Fault;
use crate::program::network::NodeKind;

impl Machine<'_> {
    pub(super) fn unmatch_fact(&mut self, fact: Id) -> Result<(), Fault> {
        self.retracting = fact;
        // Unindex the entries first. Removing their uses can open a `not` gate, and the tokens that pass it must not
        // match this fact again.
        self.each_entry(fact, |machine, entry| {
            machine.state.entries.unindex(entry);
            Ok(())
        })?;
        self.each_entry(fact, Self::remove_uses)?;
        self.each_entry(fact, |machine, entry| {
            machine.free_entry(entry);
            Ok(())
        })?;
        self.state.facts[fact].entries = NONE;
        self.retracting = NONE;
        Ok(())
    }

    fn each_entry(&mut self, fact: Id, visit: impl Fn(&mut Self, Id) -> Result<(), Fault>) -> Result<(), Fault> {
        let mut entry = self.state.facts[fact].entries;
        while entry != NONE {
            let older = self.state.entries[entry].older;
            visit(self, entry)?;
            entry = older;
        }
        Ok(())
    }

    fn remove_uses(&mut self, entry: Id) -> Result<(), Fault> {
        while self.state.entries[entry].tokens != NONE {
            self.remove_token(self.state.entries[entry].tokens)?;
        }
        while self.state.entries[entry].witnessed != NONE {
            let token = self.state.entries[entry].witnessed;
            let node = self.node_of(token);
            self.drop_witness(token);
            if let NodeKind::Gate { join, .. } = &node.kind
                && !self.find_witness(join, token).map_err(|fault| self.locate_in_rule(fault, node.origin))?
            {
                self.on_match_changed(token, false)?;
            }
        }
        Ok(())
    }

    fn drop_witness(&mut self, token: Id) {
        let tokens = &mut self.state.tokens;
        let entries = &mut self.state.entries;
        let witness = std::mem::replace(&mut tokens[token].status, NONE);
        if witness != NONE {
            entries[witness].witnessed = tokens.unlink(OF_WITNESS, entries[witness].witnessed, token);
        }
    }

    /// Whether the token includes the fact that is being retracted, and so is about to be removed too.
    pub(super) fn holds_retracted_fact(&self, mut token: Id) -> bool {
        while self.retracting != NONE && token != NONE {
            let Token { parent, entry, .. } = self.state.tokens[token];
            if entry != NONE && self.state.entries[entry].fact == self.retracting {
                return true;
            }
            token = parent;
        }
        false
    }

    /// Removes a token's children, except the one at the node `spared`. That is the start of a group's own branch, and
    /// is always the oldest child.
    pub(super) fn remove_children(&mut self, token: Id, spared: u32) -> Result<(), Fault> {
        loop {
            let child = self.state.tokens[token].children;
            if child == NONE || self.state.tokens[child].node == spared {
                return Ok(());
            }
            self.remove_token(child)?;
        }
    }

    fn remove_token(&mut self, token: Id) -> Result<(), Fault> {
        let kind = &self.node_of(token).kind;
        if let NodeKind::Group { .. } = kind {
            // Add one to the count, so that the group does not react while its matches are removed.
            self.state.tokens[token].status += 1;
        }
        self.remove_children(token, NONE)?;
        match kind {
            NodeKind::Join(_) | NodeKind::Gate { .. } => {
                self.drop_witness(token);
                self.state.tokens.unindex(token);
            }
            NodeKind::GroupEnd { back } => {
                let owner = self.state.ancestor(token, *back);
                self.free_token(token);
                self.state.tokens[owner].status -= 1;
                return if self.state.tokens[owner].status == 0 { self.on_match_changed(owner, false) } else { Ok(()) };
            }
            NodeKind::Support => self.withdraw_support(token),
            NodeKind::Terminal(_) => self.deactivate(token),
            NodeKind::Group { .. } | NodeKind::Tests => {}
        }
        self.free_token(token);
        Ok(())
    }

    fn free_token(&mut self, token: Id) {
        let tokens = &mut self.state.tokens;
        let entries = &mut self.state.entries;
        let Token { parent, entry, .. } = tokens[token];
        if parent != NONE {
            tokens[parent].children = tokens.unlink(SIBLINGS, tokens[parent].children, token);
        }
        if entry != NONE {
            entries[entry].tokens = tokens.unlink(OF_ENTRY, entries[entry].tokens, token);
        }
        tokens.free(token);
    }
}
