//! One agent's Lua state: calling into it within its limits, and placing its errors at a line.

use std::sync::Arc;

use muss_files::{Diagnostic, Span};
use muss_protocol::{Brain, Society};
use muss_sandbox::{
    Error, Field, Limits, Sandbox, Usage,
    mlua::{self, Function, Lua, StdLib, Table, Thread, Value},
};

use super::{
    answer::Answer,
    questions::Questions,
    require::{blame_caller, find_module, is_library},
    view::view,
};
use crate::{
    decision::Decision,
    facts::{Facts, Interest},
    knowledge::Knowledge,
    navigation::Navigator,
};

/// The limit on steps is for one decision, and is hundreds of times what the starter brains need.
pub(super) const LIMITS: Limits = Limits { steps: 100_000, seconds: 5.0, memory_bytes: 8 << 20 };
/// How far up the stack to look for a line of the brain's own.
const MAX_STACK_LEVELS: u32 = 32;

pub(crate) struct Interpreter {
    brain: Arc<Brain>,
    pub interest: Interest,
    sandbox: Sandbox,
    /// Calls run in a Lua thread, whose stack can still be read after an error. That gives the line of an error which
    /// has none, such as running out of memory.
    thread: Thread,
    /// Luau's `debug.info`, which the brain does not get.
    debug_info: Function,
    questions: Questions,
    /// The most that the next decision may use, if that is less than its limits.
    pub cap: Usage,
}

impl Interpreter {
    /// Runs the file, and also gives what it returns.
    pub(super) fn start(brain: Arc<Brain>, seed: u64) -> Result<(Self, Value), Diagnostic> {
        let start = || {
            let sandbox = Sandbox::new(&brain.name, seed, LIMITS)?;
            let requirer = brain.clone();
            sandbox.allow_require(move |name| find_module(name, &requirer.source))?;
            let (thread, debug_info) = thread_and_debug_info(sandbox.lua()).map_err(|error| sandbox.explain(&error))?;
            let questions = Questions::new(sandbox.lua()).map_err(|error| sandbox.explain(&error))?;
            let returned = sandbox.run(&brain.source)?;
            let mut interest = Interest::of_know();
            interest.reads_long_roster = ["roster", "require"].iter().any(|word| brain.source.contains(word));
            interest.drop_unnamed_parts_of_game(&brain.source);
            interest.serves_requests = brain.source.contains("muss.request");
            Ok((
                Self { brain: brain.clone(), interest, sandbox, thread, debug_info, questions, cap: Usage::UNLIMITED },
                returned,
            ))
        };
        start().map_err(|error: Error| {
            let line = first_line_with("require", &brain.source).unwrap_or(1);
            blame_caller(error.into_diagnostic(&brain.name), &brain.name, line)
        })
    }

    /// Makes one decision, whose steps are counted afresh. `decide` gets the table of what the agent knows.
    pub(crate) fn with_know(
        &self,
        facts: &Facts,
        knowledge: &Knowledge,
        map: &Navigator,
        decide: impl FnOnce(&Table) -> Result<Decision, Diagnostic>,
    ) -> Result<Decision, Diagnostic> {
        let decided = self.sandbox.build(|lua| view(lua, facts, knowledge, &self.interest)).and_then(|know| {
            self.questions.lend(&self.sandbox, &know, (map, knowledge), || {
                self.sandbox.refill_up_to(self.cap);
                decide(&know)
            })
        });
        decided.map_err(|error| self.locate(self.sandbox.explain(&error)))?
    }

    pub(crate) fn usage(&self) -> Usage {
        self.sandbox.usage()
    }

    /// Calls a function of the brain's, and reads its result.
    pub(crate) fn ask<T>(
        &self,
        function: &Function,
        know: &Table,
        read: impl FnOnce(&Field) -> Result<T, Error>,
    ) -> Result<T, Diagnostic> {
        let place = |error, line: Option<usize>| locate(&self.brain, error, line.or(function.info().line_defined));
        let result = self.thread.reset(function.clone()).and_then(|()| self.thread.resume(know));
        let value = result.map_err(|error| place(self.sandbox.explain(&error), self.failed_line()))?;
        read(&Field::root(&self.brain.name, value)).map_err(|error| place(error, None))
    }

    /// Makes an answer into a decision, which looks up the names in it.
    pub(crate) fn decide(&self, answer: &Answer, society: &Society) -> Result<Decision, Error> {
        answer.decide(society).map_err(|reason| Error::new(format!("{}: {reason}", self.brain.name)))
    }

    pub(crate) fn locate(&self, error: Error) -> Diagnostic {
        locate(&self.brain, error, Some(1))
    }

    fn failed_line(&self) -> Option<usize> {
        // Reading the stack takes a little memory. The limit can go, because the brain will not run again.
        self.sandbox.lua().set_memory_limit(0).ok()?;
        let own_line_at = |level: u32| {
            let (file, line): (String, i64) = self.debug_info.call((&self.thread, level, "sl")).ok()?;
            usize::try_from(line).ok().filter(|_| file == self.brain.name || !is_library(&file))
        };
        (0..MAX_STACK_LEVELS).find_map(own_line_at)
    }
}

fn thread_and_debug_info(lua: &Lua) -> mlua::Result<(Thread, Function)> {
    lua.load_std_libs(StdLib::DEBUG)?;
    let debug_info: Function = lua.globals().get::<Table>("debug")?.get("info")?;
    lua.globals().set("debug", Value::Nil)?;
    Ok((lua.create_thread(debug_info.clone())?, debug_info))
}

/// Gives a line to an error that has none. Lua does not record where a value was written, so this takes the first line
/// that has the word which the error quotes, or else `fallback`.
pub(super) fn locate(brain: &Brain, error: Error, fallback: Option<usize>) -> Diagnostic {
    let mut error = blame_caller(error.into_diagnostic(&brain.name), &brain.name, fallback.unwrap_or(1));
    if error.span != Span::WholeFile || error.file != brain.name {
        return error;
    }
    let quoted = error.reason.split('"').nth(1).filter(|_| !error.reason.ends_with("is missing"));
    if let Some(line) = quoted.and_then(|word| first_line_with(word, &brain.source)).or(fallback) {
        error.span = Span::Line(line);
    }
    error
}

/// Comments are skipped.
fn first_line_with(word: &str, source: &str) -> Option<usize> {
    if word.is_empty() {
        return None;
    }
    let is_in_word = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let has_word = |code: &str| code.split(|c| !is_in_word(c)).any(|found| found == word);
    let index = source.lines().position(|line| line.split("--").next().is_some_and(has_word))?;
    Some(index + 1)
}
