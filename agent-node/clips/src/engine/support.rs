//! `logical`: facts that last only while the matches that led to them do.

use super::machine::{Machine, check_matches};
use super::slab::{Id, NONE};
use super::state::Support;
use crate::error::Fault;

/// The chains of supports.
const OF_TOKEN: usize = 0;
const OF_FACT: usize = 1;

/// What the facts that the firing rule asserts depend on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Justification {
    Unconditional,
    Token(Id),
    /// The rule has undone its own logical conditions, so it can assert nothing more.
    Lost,
}

impl Machine<'_> {
    pub(super) fn add_support(&mut self, fact: Id) -> Result<(), Fault> {
        let Justification::Token(token) = self.justification else { return Ok(()) };
        check_matches(self.state.supports.len())?;
        let supports = &mut self.state.supports;
        let tokens = &mut self.state.tokens;
        let facts = &mut self.state.facts;
        let support = supports.insert(Support { fact, token });
        tokens[token].status = supports.push_front(OF_TOKEN, tokens[token].status, support);
        facts[fact].supports = supports.push_front(OF_FACT, facts[fact].supports, support);
        Ok(())
    }

    /// Updates the supports of a fact that is asserted again. A fact that was once asserted unconditionally stays
    /// unconditional.
    pub(super) fn renew_support(&mut self, fact: Id) -> Result<(), Fault> {
        if self.justification == Justification::Unconditional {
            self.drop_supports(fact);
        }
        if self.state.facts[fact].supports == NONE { Ok(()) } else { self.add_support(fact) }
    }

    pub(super) fn drop_supports(&mut self, fact: Id) {
        while self.state.facts[fact].supports != NONE {
            self.remove_support(self.state.facts[fact].supports);
        }
    }

    pub(super) fn withdraw_support(&mut self, token: Id) {
        if self.justification == Justification::Token(token) {
            self.justification = Justification::Lost;
        }
        while self.state.tokens[token].status != NONE {
            let fact = self.remove_support(self.state.tokens[token].status);
            if self.state.facts[fact].supports == NONE {
                self.state.unsupported.push(self.state.address(fact));
            }
        }
    }

    /// Returns the fact that it supported.
    fn remove_support(&mut self, support: Id) -> Id {
        let supports = &mut self.state.supports;
        let tokens = &mut self.state.tokens;
        let facts = &mut self.state.facts;
        let Support { fact, token } = supports[support];
        tokens[token].status = supports.unlink(OF_TOKEN, tokens[token].status, support);
        facts[fact].supports = supports.unlink(OF_FACT, facts[fact].supports, support);
        supports.free(support);
        fact
    }

    pub(super) fn retract_unsupported(&mut self) -> Result<(), Fault> {
        while let Some(address) = self.state.unsupported.pop() {
            if self.state.is_live(address) {
                self.remove_from_network(address.id)?;
                self.discard(address.id);
            }
        }
        Ok(())
    }
}
