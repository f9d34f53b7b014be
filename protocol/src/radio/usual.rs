//! The usual form of a message, which built-in agents write thousands of times a second.
//!
//! It is written and recognised here without building a [`Message`](crate::kqml::Message) or an
//! [`Element`](crate::kqml::Element). Those say what is right, and read whatever is not recognised.

use std::{
    fmt::{self, Display, Formatter, Write},
    ops::Range,
};

use glam::Vec2;

use crate::kqml::{Escaped, Value, is_plain};

/// What comes before each of the performative, sender, receiver, association and content.
const LEADS: [&str; 5] =
    ["(", " :sender ", " :receiver ", " :association ", " :language XML :ontology muss :content \""];
const END: &str = "\")";

/// Where those five are in a message's text.
#[derive(Debug)]
pub(super) struct Parts(pub [Range<usize>; 5]);

impl Parts {
    pub(super) fn find(text: &str) -> Option<Self> {
        let (mut parts, mut at) = (<[Range<usize>; 5]>::default(), 0);
        for (part, lead) in parts.iter_mut().zip(LEADS) {
            let rest = text[at..].strip_prefix(lead)?;
            let stop = if lead.ends_with('"') { b'"' } else { b' ' };
            let start = at + lead.len();
            at = start + rest.bytes().position(|byte| byte == stop || byte == b'\\')?;
            *part = start..at;
        }
        let has_capitals = text[parts[0].clone()].bytes().any(|byte| byte.is_ascii_uppercase());
        let are_plain = parts[..4].iter().all(|word| is_plain(&text[word.clone()]));
        (&text[at..] == END && are_plain && !has_capitals).then_some(Self(parts))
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
    pub(super) fn read(content: &'a str) -> Option<Self> {
        let mut pieces = content.strip_prefix('<')?.strip_suffix("'/>")?.split('\'');
        let (element, first) = pieces.next()?.split_once(' ')?;
        let mut detail = None;
        if first != "pos_x=" {
            let (name, value) = (first.strip_suffix('=')?, pieces.next()?);
            let is_usual = ["name", "kind"].contains(&name) && is_plain(value) && pieces.next()? == " pos_x=";
            detail = Some(is_usual.then_some((name, value))?);
        }
        let (x, label, z) = (pieces.next()?, pieces.next()?, pieces.next()?);
        let place = Vec2::new(x.parse().ok()?, z.parse().ok()?);
        let is_usual = label == " pos_z=" && pieces.next().is_none() && is_plain(element) && place.is_finite();
        is_usual.then_some(Self { element, detail, place })
    }

    /// The whole message that tells it to all on an association's group.
    pub fn tell(&self, sender: &str, association: &str) -> String {
        const USUAL_BYTES: usize = 192;
        let mut text = String::with_capacity(USUAL_BYTES);
        for (lead, word) in LEADS.into_iter().zip(["tell", sender, "all", association]) {
            text.push_str(lead);
            if is_plain(word) { text.push_str(word) } else { text.push_str(&Value::name(word).to_string()) }
        }
        write!(text, "{}{self}{END}", LEADS[4]).expect("a string grows to fit");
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
        for (lead, metres) in [(" pos_x='", self.place.x), ("' pos_z='", self.place.y)] {
            let tenths = (f64::from(metres.abs()) * 10.0).round_ties_even() as u64;
            write!(out, "{lead}{}{}.{}", if metres.is_sign_negative() { "-" } else { "" }, tenths / 10, tenths % 10)?;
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
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 4000, ..<_>::default() })]

        #[test]
        fn it_writes_and_reads_as_the_general_code_does(
            [sender, group, name] in [0; 3].map(|_| "[a-zA-Z1.-]{1,4}|[a é'\"\\\\&|]{1,3}"),
            quarters in -40_000..40_000,
            z in -5000f32..5000.0,
            (spot, slip) in (0..400usize, "[ '\"\\\\A:)|<=&]?"),
        ) {
            let place = Vec2::new(quarters as f32 / 4.0, z);
            let mut text = Located { element: "enemy", detail: Some(("name", &name)), place }.tell(&sender, &group);
            let content = Element::new("enemy").with("name", &name).at(place).to_string();
            prop_assert_eq!(&text, &Message::new("tell", &sender, "all", &group, content).to_string());
            if let Some((at, old)) = text.char_indices().nth(spot) {
                text.replace_range(at..at + old.len_utf8(), &slip);
            }
            let (datagram, message) = (Datagram::parse(text.as_bytes()), Message::parse(&text));
            prop_assert_eq!(datagram.is_ok(), message.is_ok());
            let (Ok(datagram), Ok(message)) = (datagram, message) else { return Ok(()) };
            prop_assert_eq!((datagram.sender(), datagram.association()), (message.sender(), message.text("association")));
            prop_assert_eq!(datagram.is_for("ada"), message.is_for("ada"));
            let element = datagram.content().filter(|_| message.performative() == "tell");
            let general = element.and_then(|element| Some((&*element.name, element.attribute("name"), element.place()?)));
            prop_assert_eq!(datagram.tells(|_| "name"), general);
        }
    }
}
