//! A* over states of the world, in slices.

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
pub(super) struct Partial {
    pub mask: State,
    pub values: State,
}

impl Partial {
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
pub(super) struct Move {
    pub needs: Partial,
    pub gives: Partial,
    pub cost: u64,
}

#[derive(Debug, PartialEq)]
pub(super) enum Outcome {
    /// The cheapest moves, by their numbers.
    Found(Vec<usize>),
    Unreachable,
    Unfinished,
}

pub(super) struct Search {
    moves: Vec<Move>,
    wanted: Partial,
    /// The least that any move pays for each symbol that it sets, which keeps the estimate from overshooting.
    cost_per_symbol: u64,
    /// The estimated total, the cost so far, and the state.
    open: BinaryHeap<Reverse<(u64, u64, State)>>,
    /// The cheapest cost to each state, with the state and move before it.
    reached: BTreeMap<State, (u64, Option<(State, usize)>)>,
}

impl Search {
    pub(super) fn new(start: State, wanted: Partial, moves: Vec<Move>) -> Self {
        let rate = |step: &Move| step.cost.checked_div((step.gives.mask & wanted.mask).count_ones().into());
        Self {
            cost_per_symbol: moves.iter().filter_map(rate).min().unwrap_or(0),
            moves,
            wanted,
            open: [Reverse((0, 0, start))].into(),
            reached: [(start, (0, None))].into(),
        }
    }

    /// Takes up states until the search ends or `budget` is spent.
    pub(super) fn advance(&mut self, budget: &mut u32) -> Outcome {
        while *budget > 0 {
            *budget -= 1;
            match self.open.pop() {
                Some(Reverse((.., state))) if self.wanted.holds_in(state) => return Outcome::Found(self.way_to(state)),
                Some(Reverse((_, cost, state))) if cost > self.reached[&state].0 => {}
                Some(Reverse((_, cost, state))) if self.reached.len() < MAX_STATES => self.expand(state, cost),
                _ => return Outcome::Unreachable,
            }
        }
        Outcome::Unfinished
    }

    fn expand(&mut self, state: State, cost: u64) {
        for (number, step) in self.moves.iter().enumerate().filter(|(_, step)| step.needs.holds_in(state)) {
            let (next, cost) = (step.gives.applied_to(state), cost + step.cost);
            if self.reached.get(&next).is_none_or(|&(known, _)| cost < known) {
                self.reached.insert(next, (cost, Some((state, number))));
                let estimate = cost + self.cost_per_symbol * u64::from(self.wanted.unmet_in(next));
                self.open.push(Reverse((estimate, cost, next)));
            }
        }
    }

    fn way_to(&self, end: State) -> Vec<usize> {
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

    fn partial(random: &mut Random) -> Partial {
        let mask = (random.below(STATES) & random.below(STATES)) as State;
        Partial { mask, values: random.below(STATES) as State & mask }
    }

    fn cheapest_by_relaxation(wanted: Partial, moves: &[Move]) -> Option<u64> {
        let mut costs = [None; STATES];
        costs[0] = Some(0);
        for state in (0..STATES * STATES).map(|round| round % STATES) {
            let Some(cost) = costs[state] else { continue };
            for step in moves.iter().filter(|step| step.needs.holds_in(state as State)) {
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
            let mut step = |_| Move { needs: partial(random), gives: partial(random), cost: random.below(9) as u64 };
            let (moves, wanted) = ((0..12).map(&mut step).collect::<Vec<_>>(), partial(random));
            let mut search = Search::new(0, wanted, moves.clone());
            let outcome = std::iter::repeat_with(|| search.advance(&mut 2)).find(|end| *end != Outcome::Unfinished);
            let cost = match outcome {
                Some(Outcome::Found(plan)) => Some(plan.iter().map(|&number| moves[number].cost).sum()),
                _ => None,
            };
            assert_eq!(cost, cheapest_by_relaxation(wanted, &moves), "{wanted:?} {moves:?}");
        }
    }
}
