//! The functions in `know` that ask the agent's map.

use muss_sandbox::{
    Sandbox,
    mlua::{self, ErrorContext, Function, IntoLua, Lua, MultiValue, Result, Table, Value},
};

use crate::{
    knowledge::Knowledge,
    navigation::{Navigator, QUESTIONS, Reply, steps_for},
};

const COST_HELP: &str = "questions to the map cost steps too, so keep their answers, or spread them over decisions";

/// A brain may keep one of the functions, but the map is lent to it for one decision at a time. So each function
/// passes its arguments on to the one that the present decision has put in `lent`.
pub(super) struct Questions {
    /// Each with its key in `know`.
    functions: Vec<(String, Function)>,
    lent: Table,
}

impl Questions {
    pub(super) fn new(lua: &Lua) -> Result<Self> {
        let lent = lua.create_table_with_capacity(1, 0)?;
        let mut functions = Vec::new();
        for (index, question) in QUESTIONS.iter().enumerate() {
            let lent = lent.clone();
            let ask =
                move |_: &Lua, arguments: MultiValue| lent.raw_get::<Function>(1)?.call::<Value>((index, arguments));
            functions.push((question.name.replace('-', "_"), lua.create_function(ask)?));
        }
        Ok(Self { functions, lent })
    }

    /// Puts the functions in `know`, and lets them be answered while `decide` runs.
    pub(super) fn lend<T>(
        &self,
        sandbox: &Sandbox,
        know: &Table,
        (map, knowledge): (&Navigator, &Knowledge),
        decide: impl FnOnce() -> T,
    ) -> Result<T> {
        for (key, function) in &self.functions {
            know.raw_set(key.as_str(), function)?;
        }
        let answer = |lua: &Lua, (index, arguments): (usize, MultiValue)| {
            let form = &QUESTIONS[index];
            let question = numbers(&arguments).and_then(|numbers| form.with(&numbers)).ok_or_else(|| {
                mlua::Error::runtime(format!(
                    "{} takes the numbers {}",
                    self.functions[index].0,
                    form.numbers.join(", ")
                ))
            })?;
            let (reply, work) = map.answer(question, knowledge);
            sandbox.spend(steps_for(work), work).context(COST_HELP)?;
            match reply {
                Reply::Truth(holds) => holds.into_lua(lua),
                Reply::Length(metres) => metres.into_lua(lua),
            }
        };
        sandbox.lua().scope(|scope| {
            self.lent.raw_set(1, scope.create_function(answer)?)?;
            Ok(decide())
        })
    }
}

/// A call with a colon passes `know` first.
fn numbers(arguments: &MultiValue) -> Option<Vec<f64>> {
    let is_method_call = arguments.front().is_some_and(Value::is_table);
    let number = |value: &Value| value.as_number().or(value.as_integer().map(|whole| whole as f64));
    arguments.iter().skip(is_method_call.into()).map(number).collect()
}
