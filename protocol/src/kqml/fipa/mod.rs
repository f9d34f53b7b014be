//! FIPA ACL's string form, which guests may write. It is read into a [`Message`] that says the same in KQML's words,
//! and such a message can be written back in the form that JADE's parser takes.

mod read;
mod time;
mod write;

pub use read::{Translation, read, translate};
pub use time::{is_date, relative_seconds, relative_time};
pub use write::write;

/// The acts that KQML has under another name, each with that name.
const RENAMED_ACTS: [(&str, &str); 3] = [("inform", "tell"), ("query-ref", "ask-one"), ("request", "achieve")];

/// FIPA's own parameters. Any other has `X-` before its name.
const PARAMETERS: [&str; 12] = [
    "sender",
    "receiver",
    "reply-to",
    "content",
    "language",
    "encoding",
    "ontology",
    "protocol",
    "conversation-id",
    "reply-with",
    "in-reply-to",
    "reply-by",
];

/// The parameter, without its `X-`, that names a performative for which FIPA has no act.
const PERFORMATIVE: &str = "performative";

/// A name without its platform: `ada` for `ada@host:1099/JADE`.
pub fn local_name(name: &str) -> &str {
    name.rsplit_once('@').map_or(name, |(local, _)| local)
}
