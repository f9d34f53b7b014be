//! Reads the message that a user typed.

use muss_files::typography_advice;
use muss_laboratory::{Error, Notice, Observer};
use muss_protocol::{
    kqml::{Element, Message, Term, Value, fipa},
    radio::MAX_MESSAGE_BYTES,
};

use super::compose::Options;

pub(super) struct Typed {
    /// In KQML's words, whatever its form.
    pub message: Message,
    pub is_fipa: bool,
}

pub(super) fn read(options: &Options, observer: &dyn Observer) -> Result<Typed, Error> {
    let text = options.message.as_str();
    // Parsing drops spaces and shortens entities, so only a text that is far too long is refused before that.
    if text.len() > 10 * MAX_MESSAGE_BYTES {
        return Err(Error::bad_input(format!("MESSAGE: a message may have at most {MAX_MESSAGE_BYTES} bytes")));
    }
    let mut typed = match fipa::read(text) {
        Some(translation) => Typed { message: translation.message, is_fipa: true },
        None if options.is_fipa => Typed { message: fipa::translate(&parse(text, observer)?), is_fipa: true },
        None => Typed { message: parse(text, observer)?, is_fipa: false },
    };
    if typed.message.performative() == "query-ref" {
        observer.notice(Notice::warning("MESSAGE: minds answer query-ref only in FIPA's form; add --fipa"));
    }
    if let Some(term) = &options.term {
        if typed.message.get("content").is_some() {
            return Err(Error::bad_input("--term: the message already has a :content"));
        }
        typed.message = typed.message.with("content", term_as_content("--term", term)?);
    }
    Ok(typed)
}

fn parse(text: &str, observer: &dyn Observer) -> Result<Message, Error> {
    if Element::parse(text).is_ok_and(|element| element.name != "msg") {
        return Ok(parse("(tell)", observer)?.with("content", Value::String(text.trim().into())));
    }
    if looks_like_a_term(text.trim()) {
        return Ok(parse("(tell)", observer)?.with("content", term_as_content("MESSAGE", text)?));
    }
    let message = Message::parse(text).map_err(|reason| {
        let help = typography_advice(text).unwrap_or("write KQML, as in '(ask-all :content \"<position/>\")'");
        Error::bad_input(format!("MESSAGE: {reason}")).help(help)
    })?;
    if let Some(Value::Word(word)) = message.get("content")
        && let Some(advice) = typography_advice(word)
    {
        observer.notice(Notice::warning(format!("MESSAGE: :content is no string; {advice}")));
    }
    Ok(message)
}

/// A list or a structure. A lone word is more likely a mistake than a term.
fn looks_like_a_term(text: &str) -> bool {
    text.starts_with('[') || text.starts_with(char::is_alphabetic) && text.contains('(')
}

/// `argument` is the name that an error gives to the text.
fn term_as_content(argument: &str, text: &str) -> Result<Value, Error> {
    let term: Term = text.parse().map_err(|reason| {
        let help = typography_advice(text).unwrap_or("write a term, as in 'job(t1, \"north gate\", [3, 4])'");
        Error::bad_input(format!("{argument}: {reason}")).help(help)
    })?;
    // A brain's term of one word is a structure with no arguments.
    let term = if let Term::Symbol(name) = term { Term::Structure(name, Vec::new()) } else { term };
    Ok(Value::String(term.to_element().to_string()))
}
