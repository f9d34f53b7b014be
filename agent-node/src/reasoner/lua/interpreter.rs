//! One agent's Lua state: calling into it within its limits, and placing its errors at a line.

use std::sync::Arc;

use muss_protocol::{Brain, Society};
use muss_sandbox::{
    Error, Field, Limits, Sandbox,
    mlua::{self, Function, Lua, StdLib, Table, Thread, Value},
};

use super::{Answer, view::view};
use crate::{decision::Decision, facts::Facts, knowledge::Knowledge, reasoner::BrainError};

/// The steps are for one decision: hundreds of times what the starters need.
const LIMITS: Limits = Limits { steps: 100_000, seconds: 3.0, memory_bytes: 8 << 20 };
/// How far up the stack to look for a line of the brain's own.
const MAX_BLAMED_LEVELS: u32 = 8;

pub(crate) struct Interpreter {
    brain: Arc<Brain>,
    sandbox: Sandbox,
    /// Calls run in a thread, because its stack outlives an error, and running out of memory names no line.
    thread: Thread,
    /// Luau's `debug.info`, which the brain does not get.
    inspect: Function,
}

impl Interpreter {
    /// Runs the file, and also gives what it returns.
    pub(super) fn start(brain: Arc<Brain>, seed: u64) -> Result<(Self, Value), Error> {
        let sandbox = Sandbox::new(&brain.name, seed, LIMITS)?;
        sandbox.allow_require(|_| Err("a brain is one file, and cannot require another".into()))?;
        let (thread, inspect) = equip(sandbox.lua()).map_err(|error| sandbox.explain(&error))?;
        let returned = sandbox.run(&brain.source)?;
        Ok((Self { brain, sandbox, thread, inspect }, returned))
    }

    /// Starts a decision's budget, and gives the table of what the agent knows.
    pub(crate) fn begin(&self, facts: &Facts, knowledge: &Knowledge) -> Result<Table, BrainError> {
        self.sandbox.refill();
        view(self.sandbox.lua(), facts, knowledge)
            .map_err(|error| locate(&self.brain, self.sandbox.explain(&error), Some(1)))
    }

    /// Calls a function of the brain's, and reads its result.
    pub(crate) fn ask<T>(
        &self,
        function: &Function,
        know: &Table,
        read: impl FnOnce(&Field) -> Result<T, Error>,
    ) -> Result<T, BrainError> {
        let blame = |error, line: Option<usize>| locate(&self.brain, error, line.or(function.info().line_defined));
        let result = self.thread.reset(function.clone()).and_then(|()| self.thread.resume(know));
        let value = result.map_err(|error| blame(self.sandbox.explain(&error), self.failed_line()))?;
        read(&Field::root(&self.brain.name, value)).map_err(|error| blame(error, None))
    }

    /// Makes an answer into a decision, which looks up the names in it.
    pub(crate) fn decide(&self, answer: &Answer, society: &Society) -> Result<Decision, Error> {
        answer.decide(society).map_err(|reason| Error::new(format!("{}: {reason}", self.brain.name)))
    }

    pub(crate) fn locate(&self, error: Error) -> BrainError {
        locate(&self.brain, error, Some(1))
    }

    fn failed_line(&self) -> Option<usize> {
        // The brain runs no more, and looking takes a little memory.
        self.sandbox.lua().set_memory_limit(0).ok()?;
        let line_at = |level: u32| self.inspect.call::<Option<i64>>((&self.thread, level, "l")).ok().flatten();
        (0..MAX_BLAMED_LEVELS).find_map(|level| usize::try_from(line_at(level)?).ok())
    }
}

fn equip(lua: &Lua) -> mlua::Result<(Thread, Function)> {
    use_portable_maths(lua)?;
    lua.load_std_libs(StdLib::DEBUG)?;
    let inspect: Function = lua.globals().get::<Table>("debug")?.get("info")?;
    lua.globals().set("debug", Value::Nil)?;
    Ok((lua.create_thread(inspect.clone())?, inspect))
}

/// The system's functions differ in the last digit from one machine to another, and libm's do not.
fn use_portable_maths(lua: &Lua) -> mlua::Result<()> {
    let math: Table = lua.globals().get("math")?;
    for (name, function) in [
        ("sin", libm::sin as fn(f64) -> f64),
        ("cos", libm::cos),
        ("tan", libm::tan),
        ("asin", libm::asin),
        ("acos", libm::acos),
        ("atan", libm::atan),
        ("sinh", libm::sinh),
        ("cosh", libm::cosh),
        ("tanh", libm::tanh),
        ("exp", libm::exp),
        ("log10", libm::log10),
    ] {
        math.set(name, lua.create_function(move |_, x: f64| Ok(function(x)))?)?;
    }
    let log = |_: &Lua, (x, base): (f64, Option<f64>)| {
        Ok(match base {
            None => libm::log(x),
            Some(10.0) => libm::log10(x),
            Some(base) => libm::log2(x) / libm::log2(base),
        })
    };
    math.set("log", lua.create_function(log)?)?;
    math.set("atan2", lua.create_function(|_, (y, x): (f64, f64)| Ok(libm::atan2(y, x)))?)?;
    math.set("pow", lua.create_function(|_, (x, power): (f64, f64)| Ok(libm::pow(x, power)))?)
}

/// Gives a line to an error that has none: the first with the word that it quotes, or else `fallback`.
pub(super) fn locate(brain: &Brain, error: Error, fallback: Option<usize>) -> BrainError {
    let Some(reason) = error.message.strip_prefix(&format!("{}: ", brain.name)) else { return error.into() };
    let line_with = |word: &str| {
        let is_in_word = |c: char| c.is_alphanumeric() || "_-".contains(c);
        let has_it = |code: &str| code.split(|c| !is_in_word(c)).any(|found| !word.is_empty() && found == word);
        brain.source.lines().position(|line| line.split("--").next().is_some_and(has_it)).map(|index| index + 1)
    };
    let quoted = reason.split('"').nth(1).filter(|_| !reason.ends_with("is missing"));
    match quoted.and_then(line_with).or(fallback) {
        Some(line) => BrainError { message: format!("{}:{line}: {reason}", brain.name), help: error.help },
        None => error.into(),
    }
}
