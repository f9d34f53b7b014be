//! A fast path for the standard form of a message, which built-in agents write thousands of times a second.
//!
//! It is written and recognised here without building a [`Message`](crate::kqml::Message) or an
//! [`Element`](crate::kqml::Element). Those define what is correct, and they read any message that is not in this form.

use std::{
    fmt::{self, Display, Formatter, Write},
    ops::Range,
};

use glam::Vec2;

use crate::kqml::{Escaped, Value, is_plain};

/// The text before each of the performative, the sender, the receiver and the association.
const WORD_PREFIXES: [&str; 4] = ["(", " :sender ", " :receiver ", " :association "];
const CONTENT_PREFIX: &str = " :language XML :ontology muss :content \"";
const END: &str = "\")";

/// Where the values are in the text of a message that has the standard form.
#[derive(Debug)]
pub(super) struct Spans {
    pub performative: Range<usize>,
    pub sender: Range<usize>,
    pub receiver: Range<usize>,
    pub association: Range<usize>,
    pub content: Range<usize>,
}

impl Spans {
    /// Returns `None` if the text does not have the standard form.
    pub(super) fn find(text: &str) -> Option<Self> {
        let mut at = 0;
        // A backslash also ends a value. What must follow is then missing, so the general reader gets the message.
        let mut value_after = |prefix: &str, terminator: u8| {
            let rest = text[at..].strip_prefix(prefix)?;
            let start = at + prefix.len();
            at = start + rest.bytes().position(|byte| byte == terminator || byte == b'\\')?;
            Some(start..at)
        };
        let spans = Self {
            performative: value_after(WORD_PREFIXES[0], b' ')?,
            sender: value_after(WORD_PREFIXES[1], b' ')?,
            receiver: value_after(WORD_PREFIXES[2], b' ')?,
            association: value_after(WORD_PREFIXES[3], b' ')?,
            content: value_after(CONTENT_PREFIX, b'"')?,
        };
        let words = [&spans.performative, &spans.sender, &spans.receiver, &spans.association];
        let are_plain = words.into_iter().all(|word| is_plain(&text[word.clone()]));
        let has_capitals = text[spans.performative.clone()].bytes().any(|byte| byte.is_ascii_uppercase());
        (&text[at..] == END && are_plain && !has_capitals).then_some(spans)
    }
}

/// An element that says where something is, as `<enemy name='ada' pos_x='1.5' pos_z='-3.0'/>` does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Located<'a> {
    pub element: &'a str,
    /// An attribute before the place, and its value.
    pub detail: Option<(&'a str, &'a str)>,
    pub place: Vec2,
}

impl<'a> Located<'a> {
    /// Returns `None` for any content that is not written exactly in the form that `Display` writes.
    pub(super) fn read(content: &'a str) -> Option<Self> {
        let mut pieces = content.strip_prefix('<')?.strip_suffix("'/>")?.split('\'');
        let (element, first) = pieces.next()?.split_once(' ')?;
        let mut detail = None;
        if first != "pos_x=" {
            let name = first.strip_suffix('=')?;
            let value = pieces.next()?;
            if !["name", "kind"].contains(&name) || !is_plain(value) || pieces.next()? != " pos_x=" {
                return None;
            }
            detail = Some((name, value));
        }
        let x = pieces.next()?.parse().ok()?;
        if pieces.next()? != " pos_z=" {
            return None;
        }
        let place = Vec2::new(x, pieces.next()?.parse().ok()?);
        let is_standard = pieces.next().is_none() && is_plain(element) && place.is_finite();
        is_standard.then_some(Self { element, detail, place })
    }

    /// Writes the whole message that tells this to everyone on an association's group.
    pub fn tell(&self, sender: &str, association: &str) -> String {
        const TYPICAL_BYTES: usize = 192;
        let mut text = String::with_capacity(TYPICAL_BYTES);
        for (prefix, word) in WORD_PREFIXES.into_iter().zip(["tell", sender, "all", association]) {
            text.push_str(prefix);
            if is_plain(word) { text.push_str(word) } else { text.push_str(&Value::name(word).to_string()) }
        }
        write!(text, "{CONTENT_PREFIX}{self}{END}").expect("a string grows to fit");
        text
    }
}

impl Display for Located<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "<{}", self.element)?;
        match self.detail {
            Some((name, value)) if is_plain(value) => write!(out, " {name}='{value}'")?,
            Some((name, value)) => write!(out, " {name}='{}'", Escaped(value))?,
            None => {}
        }
        for (prefix, metres) in [(" pos_x='", self.place.x), ("' pos_z='", self.place.y)] {
            let tenths = (f64::from(metres.abs()) * 10.0).round_ties_even() as u64;
            write!(out, "{prefix}{}{}.{}", if metres.is_sign_negative() { "-" } else { "" }, tenths / 10, tenths % 10)?;
        }
        out.write_str("'/>")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        kqml::{Element, Message},
        radio::Datagram,
    };

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 4000, ..ProptestConfig::default() })]

        #[test]
        fn it_writes_and_reads_as_the_general_code_does(
            [sender, group, name] in [0; 3].map(|_| "[a-zA-Z1.-]{1,4}|[a é'\"\\\\&|]{1,3}"),
            quarters in -40_000..40_000,
            z in -5000f32..5000.0,
            (typo_at, typo) in (0..400usize, "[ '\"\\\\A:)|<=&]?"),
        ) {
            let place = Vec2::new(quarters as f32 / 4.0, z);
            let mut text = Located { element: "enemy", detail: Some(("name", &name)), place }.tell(&sender, &group);
            let content = Element::new("enemy").with("name", &name).at(place).to_string();
            prop_assert_eq!(&text, &Message::new("tell", &sender, "all", &group, content).to_string());
            if let Some((at, old)) = text.char_indices().nth(typo_at) {
                text.replace_range(at..at + old.len_utf8(), &typo);
            }
            let datagram = Datagram::parse(text.as_bytes());
            let message = Message::parse(&text);
            prop_assert_eq!(datagram.is_ok(), message.is_ok());
            let (Ok(datagram), Ok(message)) = (datagram, message) else { return Ok(()) };
            prop_assert_eq!(datagram.sender(), message.sender());
            prop_assert_eq!(datagram.association(), message.text("association"));
            prop_assert_eq!(datagram.is_for("ada"), message.is_for("ada"));
            let element = datagram.content().filter(|_| message.performative() == "tell");
            let general = element.and_then(|element| Some((&*element.name, element.attribute("name"), element.place()?)));
            prop_assert_eq!(datagram.tells(|_| "name"), general);
        }
    }
}
