//! Asserting, retracting and modifying facts.

use super::machine::Machine;
use super::slab::{BUCKET, Id, NONE};
use super::state::{Fact, OF_RELATION};
use super::support::Justification;
use crate::error::Fault;
use crate::limits::MAX_FACTS;
use crate::program::Relation;
use crate::program::template::Template;
use crate::text::mix;
use crate::value::{FactAddress, Value};

impl<'a> Machine<'a> {
    pub(super) fn template_of(&self, fact: Id) -> &'a Template {
        &self.program.templates[self.state.facts[fact].relation as usize]
    }

    /// Returns the fact's address, or FALSE when the rule has lost its logical support.
    pub(super) fn assert(&mut self, relation: Relation, values: Vec<Value>) -> Result<Value, Fault> {
        self.check_facts_may_change()?;
        if self.state.facts.len() >= MAX_FACTS {
            return Err(Fault::new(format!("there are more than {MAX_FACTS} facts")));
        }
        let facts = &mut self.state.facts;
        let relations = &mut self.state.relations;
        let index = self.state.last_index + 1;
        let fact =
            Fact { values: Vec::new(), index, relation: relation.0 as u32, hash: 0, entries: NONE, supports: NONE };
        let fact = facts.insert(fact);
        relations[relation.0] = facts.push_back(OF_RELATION, relations[relation.0], fact);
        self.fill_and_match(fact, values)
    }

    pub(super) fn retract(&mut self, address: FactAddress) -> Result<(), Fault> {
        self.check_facts_may_change()?;
        if self.state.is_live(address) {
            self.remove_from_network(address.id)?;
            self.discard(address.id);
        }
        self.retract_unsupported()
    }

    /// The fact keeps its index and its address, but rules match it as if it were new.
    pub(super) fn modify(&mut self, address: FactAddress, values: Vec<Value>) -> Result<Value, Fault> {
        self.check_facts_may_change()?;
        if self.state.facts[address.id].values == values {
            self.state.return_list(values);
            return Ok(Value::Fact(address));
        }
        self.remove_from_network(address.id)?;
        self.retract_unsupported()?;
        self.clear_values(address.id);
        self.fill_and_match(address.id, values)
    }

    fn check_facts_may_change(&self) -> Result<(), Fault> {
        if self.frozen { Err(Fault::new("facts cannot change inside a condition, or while loading")) } else { Ok(()) }
    }

    /// Gives an empty fact its values and matches it, unless an equal one exists.
    fn fill_and_match(&mut self, fact: Id, values: Vec<Value>) -> Result<Value, Fault> {
        let hash = values.iter().map(Value::fingerprint).fold(self.state.facts[fact].relation.into(), mix) as u32;
        let stored = self.charge_for_storage(&values).and_then(|()| self.check_constraints(fact, &values));
        self.state.facts[fact].values = values;
        self.state.facts[fact].hash = hash;
        let duplicate = stored.and_then(|()| self.find_duplicate(fact)).inspect_err(|_| self.discard(fact))?;
        if self.justification == Justification::Lost {
            self.discard(fact);
            return Ok(Value::FALSE);
        }
        if let Some(duplicate) = duplicate {
            self.discard(fact);
            self.renew_support(duplicate)?;
            return Ok(Value::Fact(self.state.address(duplicate)));
        }
        let address = self.state.address(fact);
        self.state.last_index = self.state.last_index.max(address.index);
        self.state.facts.grow_buckets();
        self.state.facts.index_first(fact);
        self.add_support(fact)?;
        self.trace_fact("==>", fact);
        self.match_fact(fact)?;
        self.retract_unsupported()?;
        Ok(Value::Fact(address))
    }

    fn check_constraints(&mut self, fact: Id, values: &[Value]) -> Result<(), Fault> {
        if self.state.settings.check_constraints {
            for (slot, value) in self.template_of(fact).slots().iter().zip(values) {
                self.spend(value.fields().len() * slot.constraint.allowed.len())?;
                slot.check(value.fields())?;
            }
        }
        Ok(())
    }

    fn find_duplicate(&mut self, fact: Id) -> Result<Option<Id>, Fault> {
        let mut other = self.state.facts.bucket(self.state.facts[fact].hash);
        while other != NONE && !self.state.settings.duplicate_facts {
            let new = &self.state.facts[fact];
            let old = &self.state.facts[other];
            if new.hash == old.hash && new.relation == old.relation && new.values == old.values {
                return Ok(Some(other));
            }
            self.spend(1)?;
            other = self.state.facts.next(BUCKET, other);
        }
        Ok(None)
    }

    /// Takes a fact out of the network. It keeps its values, which conditions may still read.
    pub(super) fn remove_from_network(&mut self, fact: Id) -> Result<(), Fault> {
        self.trace_fact("<==", fact);
        self.drop_supports(fact);
        self.state.facts.unindex(fact);
        self.unmatch_fact(fact)
    }

    fn clear_values(&mut self, fact: Id) {
        let values = std::mem::take(&mut self.state.facts[fact].values);
        self.state.stored_bytes -= Value::total_size(&values);
        self.state.return_list(values);
    }

    /// Frees a fact that is not in the network.
    pub(super) fn discard(&mut self, fact: Id) {
        self.clear_values(fact);
        let facts = &mut self.state.facts;
        let relations = &mut self.state.relations;
        let relation = facts[fact].relation as usize;
        relations[relation] = facts.unlink(OF_RELATION, relations[relation], fact);
        facts[fact].index = 0;
        facts.free(fact);
    }

    fn trace_fact(&mut self, arrow: &str, fact: Id) {
        if self.state.output.wants_trace() {
            let fact = &self.state.facts[fact];
            self.state.output.trace(format!("{arrow} f-{:<5} {}", fact.index, fact.describe(self.program)));
        }
    }
}
