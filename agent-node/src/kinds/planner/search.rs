//! A* over states of the world. A search can stop when its budget is spent, and continue later.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

/// A search that has met this many states gives up.
const MAX_STATES: usize = 8192;

/// A bit for each symbol.
pub(super) type State = u64;

/// Some symbols, and the value of each.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PartialState {
    pub mask: State,
    pub values: State,
}

impl PartialState {
    pub(super) fn holds_in(self, state: State) -> bool {
        self.unmet_in(state) == 0
    }

    pub(super) fn applied_to(self, state: State) -> State {
        state & !self.mask | self.values
    }

    fn unmet_in(self, state: State) -> u32 {
        ((state ^ self.values) & self.mask).count_ones()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PricedAction {
    pub needs: PartialState,
    pub gives: PartialState,
    pub cost: u64,
}

#[derive(Debug, PartialEq)]
pub(super) enum Outcome {
    /// The cheapest plan, as indices of actions.
    Found(Vec<usize>),
    Unreachable,
    Unfinished,
}

pub(super) struct Search {
    actions: Vec<PricedAction>,
    wanted: PartialState,
    /// The lowest cost of any action for each wanted symbol that it sets. An estimate made from it is never too high.
    cost_per_symbol: u64,
    /// The estimated total, the cost so far, and the state.
    open: BinaryHeap<Reverse<(u64, u64, State)>>,
    /// The cheapest cost to each state, with the state and action before it.
    reached: BTreeMap<State, (u64, Option<(State, usize)>)>,
}

impl Search {
    pub(super) fn new(start: State, wanted: PartialState, actions: Vec<PricedAction>) -> Self {
        let rate = |step: &PricedAction| step.cost.checked_div((step.gives.mask & wanted.mask).count_ones().into());
        Self {
            cost_per_symbol: actions.iter().filter_map(rate).min().unwrap_or(0),
            actions,
            wanted,
            open: [Reverse((0, 0, start))].into(),
            reached: [(start, (0, None))].into(),
        }
    }

    /// Expands states until the search ends or `budget` is spent.
    pub(super) fn advance(&mut self, budget: &mut u32) -> Outcome {
        while *budget > 0 {
            *budget -= 1;
            match self.open.pop() {
                Some(Reverse((.., state))) if self.wanted.holds_in(state) => {
                    return Outcome::Found(self.path_to(state));
                }
                Some(Reverse((_, cost, state))) if cost > self.reached[&state].0 => {}
                Some(Reverse((_, cost, state))) if self.reached.len() < MAX_STATES => self.expand(state, cost),
                _ => return Outcome::Unreachable,
            }
        }
        Outcome::Unfinished
    }

    fn expand(&mut self, state: State, cost: u64) {
        for (number, step) in self.actions.iter().enumerate().filter(|(_, step)| step.needs.holds_in(state)) {
            let next = step.gives.applied_to(state);
            let cost = cost + step.cost;
            if self.reached.get(&next).is_none_or(|&(known, _)| cost < known) {
                self.reached.insert(next, (cost, Some((state, number))));
                let estimate = cost + self.cost_per_symbol * u64::from(self.wanted.unmet_in(next));
                self.open.push(Reverse((estimate, cost, next)));
            }
        }
    }

    fn path_to(&self, end: State) -> Vec<usize> {
        let backwards = std::iter::successors(self.reached[&end].1, |(state, _)| self.reached[state].1);
        let mut way: Vec<_> = backwards.map(|(_, number)| number).collect();
        way.reverse();
        way
    }
}

#[cfg(test)]
mod tests {
    use muss_protocol::Random;

    use super::*;

    const STATES: usize = 64;

    fn partial(random: &mut Random) -> PartialState {
        let mask = (random.below(STATES) & random.below(STATES)) as State;
        PartialState { mask, values: random.below(STATES) as State & mask }
    }

    fn cheapest_by_relaxation(wanted: PartialState, actions: &[PricedAction]) -> Option<u64> {
        let mut costs = [None; STATES];
        costs[0] = Some(0);
        for state in (0..STATES * STATES).map(|round| round % STATES) {
            let Some(cost) = costs[state] else { continue };
            for step in actions.iter().filter(|step| step.needs.holds_in(state as State)) {
                let next = &mut costs[step.gives.applied_to(state as State) as usize];
                *next = Some(next.unwrap_or(u64::MAX).min(cost + step.cost));
            }
        }
        (0..STATES).filter(|&state| wanted.holds_in(state as State)).filter_map(|state| costs[state]).min()
    }

    #[test]
    fn a_search_in_slices_finds_the_cheapest_plan() {
        let random = &mut Random::new(1);
        for _ in 0..500 {
            let mut step =
                |_| PricedAction { needs: partial(random), gives: partial(random), cost: random.below(9) as u64 };
            let actions: Vec<_> = (0..12).map(&mut step).collect();
            let wanted = partial(random);
            let mut search = Search::new(0, wanted, actions.clone());
            let outcome = std::iter::repeat_with(|| search.advance(&mut 2)).find(|end| *end != Outcome::Unfinished);
            let cost = match outcome {
                Some(Outcome::Found(plan)) => Some(plan.iter().map(|&number| actions[number].cost).sum()),
                _ => None,
            };
            assert_eq!(cost, cheapest_by_relaxation(wanted, &actions), "{wanted:?} {actions:?}");
        }
    }
}
