//! A request for one of the game's actions.

use muss_clips::Value;
use muss_protocol::{
    AgentId,
    game::{self, Act},
};

use super::words::unquoted;

/// Reads `NAME ARGUMENT…`. The mind fills in the agent when it sends the act.
pub(crate) fn read_act(words: &[Value]) -> Result<Box<Act>, String> {
    let (name, arguments) = words.split_first().ok_or("an action starts with its name, as in heal bob")?;
    let argument = |word: &Value| match (word, word.as_number(), word.as_text()) {
        (_, Some(number), _) => game::Value::Number(number),
        (Value::Symbol(_), _, Some("TRUE")) => game::Value::Truth(true),
        (Value::Symbol(_), _, Some("FALSE")) => game::Value::Truth(false),
        _ => game::Value::Text(unquoted(word)),
    };
    Act::new(AgentId(0), &unquoted(name), arguments.iter().map(argument).collect()).map(Box::new)
}
