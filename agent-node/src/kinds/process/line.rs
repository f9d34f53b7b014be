//! Reads a line from a program. It is made into a Lua value, so that the code that reads Lua's answers reads it too.

use std::collections::BTreeMap;

use muss_sandbox::{
    Error, Field,
    mlua::{self, IntoLua, Lua, LuaOptions, StdLib, Value},
};
use serde_json::value::RawValue;

use crate::{
    facts::key_for,
    navigation::{QUESTIONS, Question},
    reasoner::lua::{Answer, has_key},
};

/// Deeper than any answer, whose terms have a limit of their own.
const MAX_DEPTH: usize = 24;
const MAX_QUOTED_CHARS: usize = 80;
/// The key of a line that is a question, and not the answer.
const ASK: &str = "ask";
const TEXT: &str = "text";

pub(super) enum Line {
    Answer(Box<Answer>),
    Ask(Question),
    AskForText,
}

/// It holds a Lua state in which nothing ever runs.
pub(super) struct LineReader(mlua::Result<Lua>);

impl LineReader {
    pub(super) fn new() -> Self {
        Self(Lua::new_with(StdLib::NONE, LuaOptions::default()))
    }

    pub(super) fn read(&self, line: &[u8]) -> Result<Line, String> {
        let lua = self.0.as_ref().map_err(ToString::to_string)?;
        let json: &RawValue = serde_json::from_slice(line).map_err(|_| {
            let start: String = String::from_utf8_lossy(line).trim_end().chars().take(MAX_QUOTED_CHARS).collect();
            format!("the program wrote \"{start}\", which is not one line of JSON (a log goes to standard error)")
        })?;
        let value = to_lua(lua, json, 0).map_err(|error| format!("its answer cannot be read: {error}"))?;
        read_line(&Field::root("its answer", value)).map_err(in_words_of_json)
    }
}

fn read_line(field: &Field) -> Result<Line, Error> {
    if !has_key(field.value(), ASK) {
        return Answer::read(field).map(|answer| Line::Answer(Box::new(answer)));
    }
    let table = field.table(&[ASK])?;
    let question = table.require(ASK)?;
    let words = if question.value().is_table() { question.list(usize::MAX)? } else { vec![question.clone()] };
    let (name, arguments) = words.split_first().ok_or_else(|| question.error("a question starts with its name"))?;
    let name = key_for(&name.text()?);
    if name == TEXT {
        return Ok(Line::AskForText);
    }
    let names = QUESTIONS.map(|form| key_for(form.name));
    let Some(form) = names.iter().position(|known| *known == name).map(|index| &QUESTIONS[index]) else {
        return Err(question.unknown("question", &name, names.iter().map(String::as_str).chain([TEXT])));
    };
    let number = |field: &Field| field.value().as_number().or(field.value().as_integer().map(|whole| whole as f64));
    let asked = arguments.iter().map(number).collect::<Option<Vec<_>>>().and_then(|numbers| form.with(&numbers));
    asked.map(Line::Ask).ok_or_else(|| question.error(format!("{name} takes the numbers {}", form.numbers.join(", "))))
}

/// The reader's errors are written for Lua.
fn in_words_of_json(Error { message, help }: Error) -> String {
    let message = message.replace("a table in braces", "an object").replace(" in braces", "");
    let message =
        message.replace("a table with keys or gaps", "an object or a null").replace("a table", "a list or object");
    match help.filter(|help| !help.contains('{') && !help.contains("key = value")) {
        Some(help) => format!("{message} ({help})"),
        None => message,
    }
}

/// It goes by the raw text, because serde_json's own reading of a number may differ in the last bit.
fn to_lua(lua: &Lua, json: &RawValue, depth: usize) -> Result<Value, Box<dyn std::error::Error>> {
    let text = json.get();
    Ok(match text.as_bytes().first() {
        Some(b'{' | b'[') if depth == MAX_DEPTH => return Err(format!("it nests more than {MAX_DEPTH} deep").into()),
        Some(b'{') => {
            let table = lua.create_table()?;
            for (key, value) in serde_json::from_str::<BTreeMap<String, &RawValue>>(text)? {
                table.raw_set(key, to_lua(lua, value, depth + 1)?)?;
            }
            Value::Table(table)
        }
        Some(b'[') => {
            let table = lua.create_table()?;
            for (item, number) in serde_json::from_str::<Vec<&RawValue>>(text)?.into_iter().zip(1_u32..) {
                table.raw_set(number, to_lua(lua, item, depth + 1)?)?;
            }
            Value::Table(table)
        }
        Some(b'"') => serde_json::from_str::<String>(text)?.into_lua(lua)?,
        Some(b't' | b'f') => Value::Boolean(text.parse()?),
        Some(b'n') => Value::Nil,
        _ => Value::Number(text.parse()?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(line: &str) -> String {
        LineReader::new().read(line.as_bytes()).err().unwrap()
    }

    #[test]
    fn nonsense_is_named_in_the_words_of_json() {
        assert!(error("hello\n").starts_with("the program wrote \"hello\", which is not one line of JSON"));
        assert_eq!(error(r#"{"gaol": "flee"}"#), "its answer: gaol: there is no key \"gaol\" (did you mean \"goal\"?)");
        assert_eq!(error(r#"{"send": 3}"#), "its answer: send: expected a list, found a number");
        assert_eq!(error(r#"{"ask": ["can_stand", 3]}"#), "its answer: ask: can_stand takes the numbers x, z");
        assert!(error(&format!("{}{}", "[".repeat(100_000), "]".repeat(100_000))).contains("nests more than"));
    }

    #[test]
    fn a_number_keeps_its_last_bit() {
        let lua = Lua::new();
        for number in (1..2000).map(|n| f64::from(n).sqrt() / 7.0) {
            let json = RawValue::from_string(number.to_string()).unwrap();
            assert_eq!(to_lua(&lua, &json, 0).unwrap().as_number(), Some(number));
        }
    }
}
