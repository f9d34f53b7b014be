//! `game:after` and `game:every`.

use std::collections::BTreeMap;

use muss_sandbox::mlua::{Function, Value};

use super::call::{Call, Outcome};
use crate::{
    scenario::{MAX_SECONDS, read_function},
    state_hash::{State, StateHash},
};

const MAX_TIMERS: usize = 100_000;

pub(in crate::game) struct Timer {
    pub function: Function,
    /// The ticks from one call to the next, if it repeats.
    pub period: Option<u32>,
}

#[derive(Default)]
pub(in crate::game) struct Timers {
    /// By the tick at which each is due, and then by when it was set.
    pending: BTreeMap<(u32, u64), Timer>,
    serial: u64,
}

impl Timers {
    pub(in crate::game) fn set(&mut self, due_tick: u32, timer: Timer) {
        self.serial += 1;
        self.pending.insert((due_tick, self.serial), timer);
    }

    /// Those that these set in turn wait for a later tick.
    pub(in crate::game) fn take_due(&mut self, tick: u32) -> impl Iterator<Item = Timer> + use<> {
        let later = self.pending.split_off(&(tick + 1, 0));
        std::mem::replace(&mut self.pending, later).into_values()
    }
}

impl State for Timers {
    fn add_to(&self, hash: &mut StateHash) {
        hash.add_all(self.pending.keys().map(|(tick, _)| tick));
    }
}

pub(super) fn after(call: &mut Call) -> Outcome {
    start(call, false)
}

pub(super) fn every(call: &mut Call) -> Outcome {
    start(call, true)
}

fn start(call: &mut Call, repeats: bool) -> Outcome {
    let ticks = call.board.setting.ticks(call.argument(0, "seconds").number(0.0..=MAX_SECONDS)?);
    let function = read_function(&call.argument(1, "function"))?;
    let period = repeats.then_some(ticks.max(1));
    let mut timers = call.shared.timers();
    if timers.pending.len() >= MAX_TIMERS {
        return call.refuse(format!("more than {MAX_TIMERS} timers are waiting"));
    }
    timers.set(call.board.tick + period.unwrap_or(ticks), Timer { function, period });
    Ok(Value::Nil)
}
