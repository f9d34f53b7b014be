//! What a brain may say on the radio.

use muss_clips::Value;
use muss_protocol::{AgentId, Society};

use super::words::{choose, place, unquoted};
use crate::memory::Order;

/// What a report is about. The mind writes the message, and repeats it at intervals until the decision changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Topic {
    Enemy,
    Help,
    Position,
    AskPosition,
    Item,
    /// An order to go where the speaker is going, or else to where it is.
    Rally,
    Order(Order),
    /// The speaker's skill, for friends to adopt.
    Skill,
}

/// Which of its radio groups an agent sends a report to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reach {
    Association,
    /// The largest of its groups that has no more than a few dozen members.
    Allies,
    Side,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Utterance {
    Report {
        topic: Topic,
        reach: Reach,
    },
    /// A message that the brain wrote, which is sent once. Each parameter is a keyword, without its colon, and a value.
    Custom {
        performative: String,
        receiver: String,
        content: String,
        parameters: Vec<(String, String)>,
    },
}

impl Utterance {
    /// Reads `TOPIC [REACH]`, `order ORDER… [REACH]` or `PERFORMATIVE RECEIVER CONTENT [:KEYWORD VALUE]…`.
    pub(crate) fn parse(words: &[Value], society: &Society) -> Result<Self, String> {
        Self::read(words, |name| society.agent_named(name))
    }

    /// Checks the words before a match, assuming that the agents they name will be in it.
    pub(crate) fn check(words: &[Value]) -> Result<(), String> {
        Self::read(words, |_| Some(AgentId(0))).map(drop)
    }

    /// Like `parse`, with `find` to look up the name of an agent.
    pub(crate) fn read(words: &[Value], find: impl Fn(&str) -> Option<AgentId>) -> Result<Self, String> {
        const TOPICS: [(&str, Topic); 7] = [
            ("enemy", Topic::Enemy),
            ("help", Topic::Help),
            ("position", Topic::Position),
            ("ask-position", Topic::AskPosition),
            ("item", Topic::Item),
            ("rally", Topic::Rally),
            ("program", Topic::Skill),
        ];
        let reach = match words {
            [_, .., last] if last.as_text() == Some("side") => Reach::Side,
            [_, .., last] if last.as_text() == Some("allies") => Reach::Allies,
            _ => Reach::Association,
        };
        let topic = match words {
            [first, order @ ..] if first.as_text() == Some("order") => Topic::Order(parse_order(order, find)?),
            [performative, receiver, content, parameters @ ..] => {
                return Self::custom([performative, receiver, content], parameters);
            }
            _ => choose("thing to say", words, &TOPICS)?.0,
        };
        Ok(Self::Report { topic, reach })
    }

    /// The envelope is the performative, the receiver and the content.
    pub(crate) fn custom(envelope: [&Value; 3], parameters: &[Value]) -> Result<Self, String> {
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let parameter = |pair: &[Value]| match (unquoted(&pair[0]).strip_prefix(':'), pair.get(1)) {
            (Some(keyword), Some(value)) if is_word(keyword) => Ok((keyword.to_ascii_lowercase(), unquoted(value))),
            _ => Err("after a message's content come pairs, such as :reply-with q1"),
        };
        let [performative, receiver, content] = envelope.map(unquoted);
        if !is_word(&performative) {
            return Err(format!("\"{performative}\" cannot be a performative, which is a word such as tell"));
        }
        let parameters = parameters.chunks(2).map(parameter).collect::<Result<_, _>>()?;
        Ok(Self::Custom { performative, receiver, content, parameters })
    }
}

fn parse_order(words: &[Value], find: impl Fn(&str) -> Option<AgentId>) -> Result<Order, String> {
    let order = match words.first().and_then(Value::as_text) {
        Some("go-to") => place(&words[1..]).map(Order::GoTo),
        Some("attack") => words.get(1).and_then(|name| find(&unquoted(name))).map(Order::Attack),
        Some("hold") => Some(Order::Hold),
        _ => None,
    };
    order.ok_or_else(|| "an order is go-to X Z, attack NAME or hold".into())
}
