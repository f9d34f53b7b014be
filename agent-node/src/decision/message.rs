//! A message that a brain wrote.

use muss_clips::Value;
use muss_protocol::kqml::Term;

use super::words::unquoted;

/// The most messages that wait to be sent, and so the most that one decision can send.
pub(crate) const MAX_QUEUED: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OwnMessage {
    pub performative: String,
    pub receiver: String,
    pub content: String,
    /// Each is a keyword, without its colon, and a value.
    pub parameters: Vec<(String, String)>,
    pub repeat: Repeat,
}

/// Whether a message is sent if the same one was sent in the last second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Repeat {
    Never,
    /// For a brain that concludes the same at each decision, but may also be answering the same question again.
    AfterHearing,
    Always,
}

pub(crate) enum Content {
    /// Usually XML.
    Text(String),
    Term(Term, Repeat),
}

impl OwnMessage {
    /// `parameters` are pairs of words, such as `:reply-with q1`.
    pub(crate) fn new(
        performative: &Value,
        receiver: &Value,
        content: Content,
        parameters: &[Value],
    ) -> Result<Self, String> {
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let parameter = |pair: &[Value]| match (unquoted(&pair[0]).strip_prefix(':'), pair.get(1)) {
            (Some(keyword), Some(value)) if is_word(keyword) => Ok((keyword.to_ascii_lowercase(), unquoted(value))),
            _ => Err("after a message's content come pairs, such as :reply-with q1"),
        };
        let performative = unquoted(performative);
        if !is_word(&performative) {
            return Err(format!("\"{performative}\" cannot be a performative, which is a word such as tell"));
        }
        let (content, repeat) = match content {
            Content::Text(text) => (text, Repeat::Never),
            Content::Term(term, repeat) => (term.to_element().to_string(), repeat),
        };
        let parameters = parameters.chunks(2).map(parameter).collect::<Result<_, _>>()?;
        Ok(Self { performative, receiver: unquoted(receiver), content, parameters, repeat })
    }
}
