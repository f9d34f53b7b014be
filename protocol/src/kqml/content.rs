//! The one XML element that a message carries.

use std::fmt::{self, Display, Formatter, Write};

use glam::Vec2;
use quick_xml::{
    Reader, XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};

use super::{MAX_DEPTH, SyntaxError};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn with(mut self, attribute: &str, value: impl Display) -> Self {
        self.attributes.push((attribute.into(), value.to_string()));
        self
    }

    /// Adds `pos_x` and `pos_z`, to a tenth of a metre.
    pub fn at(self, place: Vec2) -> Self {
        self.with("pos_x", format_args!("{:.1}", place.x)).with("pos_z", format_args!("{:.1}", place.y))
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn number(&self, attribute: &str) -> Option<f32> {
        self.attribute(attribute)?.trim().parse().ok().filter(|number: &f32| number.is_finite())
    }

    pub fn place(&self) -> Option<Vec2> {
        Some(Vec2::new(self.number("pos_x")?, self.number("pos_z")?))
    }

    /// Reads one element. Its attributes may be unquoted, as in `<help pos_x=12.5 pos_z=-3.0 />`.
    pub fn parse(xml: &str) -> Result<Self, SyntaxError> {
        let mut reader = Reader::from_str(xml);
        read_document(&mut reader).map_err(|reason| SyntaxError { offset: reader.buffer_position() as usize, reason })
    }
}

fn read_document(reader: &mut Reader<&[u8]>) -> Result<Element, String> {
    // The outermost element is a nameless one that stands for the document.
    let mut ancestors = Vec::new();
    let mut current = Element::default();
    loop {
        match reader.read_event().map_err(|error| error.to_string())? {
            Event::Start(_) if ancestors.len() == MAX_DEPTH => {
                return Err(format!("XML nests more than {MAX_DEPTH} deep"));
            }
            Event::Start(tag) => ancestors.push(std::mem::replace(&mut current, read_tag(&tag)?)),
            Event::Empty(tag) => current.children.push(read_tag(&tag)?),
            Event::End(_) => {
                let parent = ancestors.pop().ok_or("a tag is closed twice")?;
                let child = std::mem::replace(&mut current, parent);
                current.children.push(child);
            }
            Event::Text(text) => current.text.push_str(&text.xml10_content()),
            Event::CData(text) => current.text.push_str(&text.xml10_content()),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", name.xml10_content());
                current.text.push_str(&unescape(&reference).map_err(|error| error.to_string())?);
            }
            Event::Eof => break,
            Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
        }
    }
    if !ancestors.is_empty() {
        return Err(format!("<{}> is not closed", current.name));
    }
    let has_stray_text = !current.text.trim_matches([' ', '\t', '\n', '\0']).is_empty();
    if current.children.len() != 1 || has_stray_text {
        return Err("expected one XML element".into());
    }
    Ok(current.children.remove(0))
}

fn read_tag(tag: &BytesStart) -> Result<Element, String> {
    let mut element = Element::new(tag.name().as_ref());
    for attribute in tag.html_attributes() {
        let attribute = attribute.map_err(|error| error.to_string())?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| error.to_string())?;
        element.attributes.push((attribute.key.as_ref().to_owned(), value.into_owned()));
    }
    Ok(element)
}

impl Display for Element {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "<{}", self.name)?;
        for (name, value) in &self.attributes {
            write!(out, " {name}='{}'", Escaped(value))?;
        }
        if self.children.is_empty() && self.text.is_empty() {
            return out.write_str("/>");
        }
        write!(out, ">{}", Escaped(&self.text))?;
        for child in &self.children {
            child.fmt(out)?;
        }
        write!(out, "</{}>", self.name)
    }
}

/// Text escaped for XML. Quotes and backslashes become entities too, so that KQML has nothing left to escape: its
/// libraries disagree about backslashes.
pub(crate) struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for c in self.0.chars() {
            match c {
                '<' => out.write_str("&lt;")?,
                '>' => out.write_str("&gt;")?,
                '&' => out.write_str("&amp;")?,
                '\'' | '"' | '\\' | '\t' | '\n' | '\r' => write!(out, "&#{};", u32::from(c))?,
                '\0'..' ' => out.write_char(char::REPLACEMENT_CHARACTER)?,
                _ => out.write_char(c)?,
            }
        }
        Ok(())
    }
}
