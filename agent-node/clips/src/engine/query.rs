//! Fact queries, such as `find-all-facts` and `do-for-fact`.

use super::evaluate::Evaluation;
use super::machine::{Machine, check_value_size};
use super::slab::NONE;
use super::state::OF_RELATION;
use crate::error::Fault;
use crate::program::Relation;
use crate::program::expression::{Query, QueryKind};
use crate::value::{FactAddress, Value};

struct Search<'q> {
    query: &'q Query,
    /// A fact for each member so far.
    chosen: Vec<FactAddress>,
    found: Vec<Value>,
    result: Value,
    finished: bool,
}

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn query(&mut self, query: &Query) -> Evaluation {
        let mut search = Search { query, chosen: Vec::new(), found: Vec::new(), result: Value::FALSE, finished: false };
        self.choose(&mut search)?;
        match query.kind {
            QueryKind::FindFirst | QueryKind::FindAll => Ok(Value::flatten(&search.found)),
            QueryKind::DoAllDelayed => self.act_on_found(query, &search.found),
            QueryKind::Any | QueryKind::DoFirst | QueryKind::DoAll => Ok(search.result),
        }
    }

    /// Tries every fact for the next member, including any that the actions assert meanwhile.
    fn choose(&mut self, search: &mut Search) -> Evaluation<()> {
        let Some((variable, relations)) = search.query.members.get(search.chosen.len()) else {
            return self.test_chosen_set(search);
        };
        for &relation in relations {
            let mut current = FactAddress::DUMMY;
            while !search.finished
                && search.chosen.iter().all(|&outer| self.state.is_live(outer))
                && let Some(next) = self.fact_after(relation, current)?
            {
                current = next;
                self.set_local(*variable, Value::Fact(current));
                search.chosen.push(current);
                let outcome = self.enter_call().map_err(Into::into).and_then(|()| self.choose(search));
                self.depth -= 1;
                outcome?;
                search.chosen.pop();
            }
        }
        Ok(())
    }

    fn fact_after(&mut self, relation: Relation, current: FactAddress) -> Result<Option<FactAddress>, Fault> {
        let state = &self.state;
        let (next, skipped) = if state.is_live(current) {
            (Some(state.facts.next(OF_RELATION, current.id)).filter(|&next| next != NONE), 0)
        } else {
            let older = state.facts_of(relation).take_while(|&fact| state.facts[fact].index <= current.index).count();
            (state.facts_of(relation).nth(older), older)
        };
        self.spend(1 + skipped)?;
        Ok(next.map(|fact| self.state.address(fact)))
    }

    fn test_chosen_set(&mut self, search: &mut Search) -> Evaluation<()> {
        let Query { kind, test, action, .. } = search.query;
        if !self.holds(test)? {
            return Ok(());
        }
        search.finished = matches!(kind, QueryKind::Any | QueryKind::FindFirst | QueryKind::DoFirst);
        match kind {
            QueryKind::Any => search.result = Value::TRUE,
            QueryKind::FindFirst | QueryKind::FindAll | QueryKind::DoAllDelayed => {
                self.spend(search.chosen.len())?;
                search.found.extend(search.chosen.iter().copied().map(Value::Fact));
                check_value_size(search.found.len() * Value::Void.size())?;
            }
            QueryKind::DoFirst | QueryKind::DoAll => {
                let result = self.run_loop_body(action)?;
                search.finished |= result.is_none();
                search.result = result.unwrap_or(Value::Void);
            }
        }
        Ok(())
    }

    fn act_on_found(&mut self, query: &Query, found: &[Value]) -> Evaluation {
        let mut last = Value::FALSE;
        for set in found.chunks(query.members.len()) {
            if set.iter().all(|fact| matches!(fact, Value::Fact(address) if self.state.is_live(*address))) {
                for ((variable, _), fact) in query.members.iter().zip(set) {
                    self.set_local(*variable, fact.clone());
                }
                let Some(value) = self.run_loop_body(&query.action)? else { return Ok(Value::Void) };
                last = value;
            }
        }
        Ok(last)
    }
}
