//! The items of `muss_clips`.

use std::{fmt::Debug, ops::Deref, sync::Arc};

use muss_clips::{Engine, Error, FactAddress, Program, Relation, Source, Text, Value};

fields! {
    Error { file: String, line: u32, message: String, help: Option<String> }
    Source<'static> { name: &'static str, text: &'static str }
}

variants! {
    Value {
        Symbol { 0: Text }, String { 0: Text }, Integer { 0: i64 }, Float { 0: f64 },
        Multifield { 0: Arc<[Value]> }, Fact { 0: FactAddress }, Void,
    }
}

implements! {
    Error: Clone, std::error::Error;
    Source<'static>: Copy, Debug;
    Relation: Copy, Eq, std::hash::Hash, Debug;
    Program: Default;
    Program: Debug;
    Text: Clone, Eq;
    Text: From<&'static str>;
    Text: Deref;
    Text: std::hash::Hash;
    Text: Ord;
    Text: PartialOrd;
    Text: std::fmt::Display;
    Text: Debug;
    Value: Clone, Debug;
    FactAddress: Copy, Debug, Eq;
    Value: PartialEq;
    Value: std::hash::Hash;
    Value: std::fmt::Display;
}

items! {
    Engine::new: fn(Arc<Program>, u64) -> Engine;
    Engine::reset: fn(&mut Engine, u64) -> Result<(), Error>;
    Engine::assert: fn(&mut Engine, Relation, &[Value]) -> Result<(), Error>;
    Engine::assert_text: fn(&mut Engine, &str) -> Result<(), Error>;
    Engine::run: fn(&mut Engine) -> Result<(), Error>;
    Engine::describe_facts: fn(&Engine) -> Vec<String>;
    Engine::steps_left: fn(&Engine) -> u64;
    Engine::take_printed: fn(&mut Engine) -> String;
    Engine::set_tracing: fn(&mut Engine, bool);
    Engine::take_trace: fn(&mut Engine) -> Vec<String>;
    Program::compile: fn(Source, Option<Source>) -> Result<Program, Error>;
    Program::relation: fn(&Program, &str) -> Option<Relation>;
    Program::is_from_prelude: fn(&Program, Relation) -> bool;
    Program::reads_slot: fn(&Program, Relation, usize) -> bool;
    Program::asks_only_whether_any: fn(&Program, Relation) -> bool;
    Program::is_qualitative: fn(&Program) -> bool;
    Program::warnings: fn(&Program, &[&str]) -> Vec<Error>;
    Value::symbol: fn(&str) -> Value;
    Value::string: fn(&str) -> Value;
    Value::as_text: fn(&Value) -> Option<&str>;
    Value::as_number: fn(&Value) -> Option<f64>;
}

fn _engine_facts(this: &Engine, relation: Relation) -> impl Iterator<Item = &[Value]> {
    Engine::facts(this, relation)
}

fn _engine_fired(this: &Engine) -> impl Iterator<Item = &str> {
    Engine::fired(this)
}

fn _program_outline<'a>(
    this: &Program,
    facts: impl Iterator<Item = (Relation, &'a [Value])> + Clone,
    outline: &mut Vec<u64>,
) -> Option<()> {
    Program::outline(this, facts, outline)
}
