//! Brains in Lua files. What a file returns says whether it is a script, a planner's goals and actions, or a matrix.

mod answer;
mod interpreter;
mod view;

use std::sync::Arc;

pub(super) use answer::Answer;
pub(super) use interpreter::Interpreter;
use muss_protocol::Brain;
use muss_sandbox::{Error, Field, Limits, Sandbox, mlua::Value};
pub(super) use view::{INTEREST, lua_name};

use super::{Blueprint, BrainError, Reasoner, matrix::Matrix, planner::Planner, script::Script};
use crate::{
    decision::Decision,
    facts::{Facts, Interest},
    knowledge::Knowledge,
};

pub(super) const KIND: &str = "lua";
/// The newest form of script, GOAP file and matrix that this release reads.
const VERSION: u32 = 1;
/// More than a brain gets, so that one which needs too much is still known for a brain.
const TRIAL_LIMITS: Limits = Limits { steps: 2_000_000, seconds: 10.0, memory_bytes: 64 << 20 };

impl From<Error> for BrainError {
    fn from(error: Error) -> Self {
        Self { message: error.message, help: error.help }
    }
}

#[derive(Clone, Copy)]
enum Shape {
    Script,
    Planner,
    Matrix,
}

impl Shape {
    fn of(returned: &Value) -> Option<Self> {
        let has = |key| returned.as_table().is_some_and(|table| table.raw_get(key).is_ok_and(|v: Value| !v.is_nil()));
        if returned.is_function() || has("think") {
            Some(Self::Script)
        } else if has("matrix") {
            Some(Self::Matrix)
        } else {
            (has("goals") || has("actions")).then_some(Self::Planner)
        }
    }
}

/// Runs a Lua file to see which kind of brain it is: `lua`, `goap`, `matrix`, or none, as a scenario is.
pub fn kind_of_lua(source: &str) -> Option<&'static str> {
    let sandbox = Sandbox::new("", 0, TRIAL_LIMITS).ok()?;
    sandbox.allow_require(|name| Ok((name.into(), "return {}".into()))).ok()?;
    let quiet = sandbox.lua().create_function(|_, ()| Ok(())).ok()?;
    sandbox.lua().globals().set("print", quiet).ok()?;
    Shape::of(&sandbox.run(source).ok()?).map(|shape| match shape {
        Shape::Script => KIND,
        Shape::Planner => "goap",
        Shape::Matrix => "matrix",
    })
}

/// A matrix is read once, and anything else is run by each agent.
pub(super) fn load(brain: &Brain) -> Result<Arc<dyn Blueprint>, BrainError> {
    let file = LuaFile(Arc::new(brain.clone()));
    let (interpreter, returned) = Interpreter::start(file.0.clone(), 0)?;
    if matches!(Shape::of(&returned), Some(Shape::Matrix)) {
        let root = Field::root(&brain.name, returned);
        check_version(&root)?;
        return Ok(Arc::new(Matrix::read(&brain.name, &root)?));
    }
    file.shape(interpreter, returned)?;
    Ok(Arc::new(file))
}

/// Each agent runs the file in a state of its own, so agents share nothing.
struct LuaFile(Arc<Brain>);

impl LuaFile {
    fn start(&self, seed: u64) -> Result<Box<dyn Reasoner>, BrainError> {
        let (interpreter, returned) = Interpreter::start(self.0.clone(), seed)?;
        self.shape(interpreter, returned)
    }

    fn shape(&self, interpreter: Interpreter, returned: Value) -> Result<Box<dyn Reasoner>, BrainError> {
        let shape = Shape::of(&returned);
        let root = Field::root(&self.0.name, returned);
        let reasoner = check_version(&root).and_then(|()| match shape {
            Some(Shape::Script) => Ok(Box::new(Script::new(interpreter, &root)?) as Box<dyn Reasoner>),
            Some(Shape::Planner) => Ok(Box::new(Planner::new(interpreter, &root)?)),
            Some(Shape::Matrix) | None => Err(root
                .error("this file does not return a brain")
                .help("end it with: return function(know) … end, or return { goals = { … }, actions = { … } }")),
        });
        reasoner.map_err(|error| interpreter::locate(&self.0, error, None))
    }
}

/// Comes before any other check, because a newer form may have keys that are unknown here.
fn check_version(root: &Field) -> Result<(), Error> {
    let entries = root.entries().unwrap_or_default();
    let Some((_, field)) = entries.iter().find(|(key, _)| key == "version") else { return Ok(()) };
    match field.whole(1..=1_000_000)? {
        ..=VERSION => Ok(()),
        newer => Err(field
            .error(format!("this brain is of version {newer}, and this muss reads up to {VERSION}"))
            .help("use a newer muss")),
    }
}

impl Blueprint for LuaFile {
    fn reasoner(self: Arc<Self>, seed: u64) -> Box<dyn Reasoner> {
        self.start(seed).unwrap_or_else(|error| Box::new(Unstarted(error)))
    }

    fn warnings(&self, _: &[&str]) -> Vec<BrainError> {
        Vec::new()
    }
}

/// A file that loads with one seed may fail with another. That stops only the agent that drew it.
struct Unstarted(BrainError);

impl Reasoner for Unstarted {
    fn interest(&self) -> &Interest {
        &INTEREST
    }

    fn decide(&mut self, _: &Facts, _: &Knowledge) -> Result<Decision, BrainError> {
        Err(self.0.clone())
    }

    fn explain(&self) -> Vec<String> {
        Vec::new()
    }
}
