//! What a Lua brain answers: a goal, or a table with a goal or sticks, tactics, reports and messages.

use muss_clips::Value;
use muss_protocol::{Command, Society};
use muss_sandbox::{Error, Field};

use crate::{
    decision::{Decision, Goal, MAX_PER_DECISION, Tactics, Utterance},
    reasoner::phrase,
};

const MAX_WORDS: usize = 64;
const MAX_WHY_CHARS: usize = 200;
const ANY_NUMBER: std::ops::RangeInclusive<f32> = f32::MIN..=f32::MAX;

/// Its words have been checked, except for agents' names, which differ from match to match.
#[derive(Clone, Default)]
pub(crate) struct Answer {
    goal: Option<Vec<Value>>,
    sticks: Option<Command>,
    tactics: Tactics,
    reports: Vec<Vec<Value>>,
    messages: Vec<Utterance>,
    /// The brain's own explanation, for the inspector.
    pub why: Option<String>,
}

impl Answer {
    pub(crate) fn read(field: &Field) -> Result<Self, Error> {
        if field.value().is_nil() {
            return Ok(Self::default());
        }
        if field.value().as_table().is_none_or(|table| table.raw_len() > 0) {
            return Ok(Self { goal: Some(read_goal(field)?), ..Self::default() });
        }
        let table = field.table(&["goal", "sticks", "tactics", "say", "send", "why"])?;
        if table.get("goal").is_some() && table.get("sticks").is_some() {
            return Err(field.error("an answer has a goal or sticks, but not both"));
        }
        let mut tactics = Tactics::default();
        if let Some(names) = table.get("tactics") {
            tactics.add(&read_phrase(names)?).map_err(|reason| names.error(reason))?;
        }
        Ok(Self {
            goal: table.get("goal").map(read_goal).transpose()?,
            sticks: table.get("sticks").map(read_sticks).transpose()?,
            tactics,
            reports: table.list("say", MAX_PER_DECISION)?.iter().map(read_report).collect::<Result<_, _>>()?,
            messages: table.list("send", MAX_PER_DECISION)?.iter().map(read_message).collect::<Result<_, _>>()?,
            why: table.text("why")?.map(|why| why.chars().take(MAX_WHY_CHARS).collect()),
        })
    }

    pub(super) fn decide(&self, society: &Society) -> Result<Decision, String> {
        let reports = self.reports.iter().map(|words| Utterance::parse(words, society));
        Ok(Decision {
            goal: self.goal.as_ref().map(|words| Goal::parse(words, society)).transpose()?,
            sticks: self.sticks,
            tactics: self.tactics,
            says: reports.chain(self.messages.iter().cloned().map(Ok)).collect::<Result<_, _>>()?,
            ..Decision::default()
        })
    }
}

/// `"go-to 10 -5"`, or `{ "go-to", 10, -5 }`.
fn read_phrase(field: &Field) -> Result<Vec<Value>, Error> {
    if field.value().is_table() {
        field.list(MAX_WORDS)?.iter().map(read_word).collect()
    } else {
        Ok(phrase::words(&field.text()?))
    }
}

fn read_word(field: &Field) -> Result<Value, Error> {
    if field.value().is_number() || field.value().is_integer() {
        Ok(phrase::number(field.number(ANY_NUMBER)?.into()))
    } else {
        Ok(Value::symbol(&field.text()?))
    }
}

fn read_goal(field: &Field) -> Result<Vec<Value>, Error> {
    let words = read_phrase(field)?;
    Goal::check(&words).map_err(|reason| field.error(reason))?;
    Ok(words)
}

fn read_report(field: &Field) -> Result<Vec<Value>, Error> {
    let words = read_phrase(field)?;
    Utterance::check(&words).map_err(|reason| field.error(reason))?;
    Ok(words)
}

/// Any key besides `performative`, `receiver` and `content` is a parameter of the message.
fn read_message(field: &Field) -> Result<Utterance, Error> {
    let [mut performative, mut receiver, mut content] = ["tell", "all", ""].map(Value::symbol);
    let mut parameters = Vec::new();
    let entries = field.entries()?;
    if entries.len() > MAX_WORDS {
        return Err(field.error(format!("a message may have at most {MAX_WORDS} parameters")));
    }
    for (key, value) in entries {
        let value = read_word(&value)?;
        match key.as_str() {
            "performative" => performative = value,
            "receiver" => receiver = value,
            "content" => content = value,
            _ => parameters.extend([Value::symbol(&format!(":{}", key.replace('_', "-"))), value]),
        }
    }
    Utterance::custom([&performative, &receiver, &content], &parameters).map_err(|reason| field.error(reason))
}

fn read_sticks(field: &Field) -> Result<Command, Error> {
    let table = field.table(&["forward", "right", "look", "pitch", "jump", "crouch", "shoot", "strike"])?;
    let stick = |key| table.number(key, ANY_NUMBER, 0.0);
    let button = |key| table.get(key).map_or(Ok(false), Field::boolean);
    Ok(Command {
        forward: stick("forward")?,
        right: stick("right")?,
        look: table.get("look").map(|look| look.number(ANY_NUMBER)).transpose()?,
        pitch: stick("pitch")?,
        jump: button("jump")?,
        crouch: button("crouch")?,
        shoot: button("shoot")?,
        strike: button("strike")?,
    })
}
