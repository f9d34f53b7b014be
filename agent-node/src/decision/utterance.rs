//! What a brain may say on the radio.

use muss_clips::Value;
use muss_protocol::{AgentId, Society};

use super::{
    message::{Content, OwnMessage, Repeat},
    words::{choose, place, unquoted},
};
use crate::{
    memory::{Key, Order},
    terms,
};

/// What a report is about. The mind writes the message, and repeats it at intervals until the decision changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Topic {
    Enemy,
    /// The enemies on sight that no friend reports, apart from the speaker's target.
    OtherEnemies,
    Help,
    Position,
    AskPosition,
    Item,
    /// Every object, or those with this name or kind.
    Object(Option<Key>),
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
    Own(OwnMessage),
    /// Stands for a message that is too long to read.
    TooLong,
    /// Stands for this many messages beyond what one decision can send.
    TooMany(usize),
}

impl Utterance {
    /// Reads `TOPIC [REACH]`, `object NAME [REACH]`, `order ORDER… [REACH]` or `PERFORMATIVE RECEIVER CONTENT [:KEYWORD VALUE]…`.
    pub(crate) fn parse(words: &[Value], society: &Society) -> Result<Self, String> {
        Self::read(words, false, |name| society.agent_named(name))
    }

    /// Checks the words before a match, assuming that the agents they name will be in it.
    pub(crate) fn check(words: &[Value]) -> Result<(), String> {
        Self::read(words, false, |_| Some(AgentId(0))).map(drop)
    }

    /// Like `parse`, with `find` to look up the name of an agent. Content of several words is a term. Content of one is
    /// plain text in the formats that are older than terms.
    pub(crate) fn read(
        words: &[Value],
        one_word_is_term: bool,
        find: impl Fn(&str) -> Option<AgentId>,
    ) -> Result<Self, String> {
        const TOPICS: [(&str, Topic); 9] = [
            ("enemy", Topic::Enemy),
            ("other-enemies", Topic::OtherEnemies),
            ("help", Topic::Help),
            ("position", Topic::Position),
            ("ask-position", Topic::AskPosition),
            ("item", Topic::Item),
            ("object", Topic::Object(None)),
            ("rally", Topic::Rally),
            ("program", Topic::Skill),
        ];
        let reach = match words {
            [_, .., last] if last.as_text() == Some("side") => Reach::Side,
            [_, .., last] if last.as_text() == Some("allies") => Reach::Allies,
            _ => Reach::Association,
        };
        let before_reach = words.len() - usize::from(reach != Reach::Association);
        let topic = match words {
            [first, name, ..] if first.as_text() == Some("object") && before_reach == 2 => {
                Topic::Object(Some(Key::of(&unquoted(name))))
            }
            [first, order @ ..] if first.as_text() == Some("order") => Topic::Order(parse_order(order, find)?),
            [performative, receiver, _, ..] => {
                let (content, parameters) = split_content(&words[2..], one_word_is_term)?;
                return OwnMessage::new(performative, receiver, content, parameters).map(Self::Own);
            }
            _ => choose("thing to say", words, &TOPICS)?.0,
        };
        Ok(Self::Report { topic, reach })
    }
}

/// Splits the words after the receiver into the content and the parameters.
fn split_content(words: &[Value], one_word_is_term: bool) -> Result<(Content, &[Value]), String> {
    let is_keyword = |word: &Value| word.as_text().is_some_and(|text| text.starts_with(':'));
    let length = 1 + words[1..].iter().take_while(|word| !is_keyword(word) || matches!(word, Value::String(_))).count();
    let is_text = matches!(words[0], Value::String(_)) || unquoted(&words[0]).starts_with('<');
    let is_one_word = words.get(1).is_none_or(is_keyword);
    if is_text || is_one_word && !one_word_is_term {
        return Ok((Content::Text(unquoted(&words[0])), &words[1..]));
    }
    Ok((Content::Term(terms::from_words(&words[..length])?, Repeat::AfterHearing), &words[length..]))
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
