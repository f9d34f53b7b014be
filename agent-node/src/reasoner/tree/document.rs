//! An XML file as elements that know their lines.

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};

/// How deep nodes may nest, in a file and through subtrees.
pub(super) const MAX_DEPTH: usize = 64;
const MAX_ATTRIBUTES: usize = 64;

/// What is wrong, and at which line.
pub(super) struct Flaw {
    pub line: usize,
    pub reason: String,
    pub help: Option<String>,
}

#[derive(Default)]
pub(super) struct Tag {
    pub name: String,
    pub line: usize,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Tag>,
}

impl Tag {
    /// Groot writes a port that is not set as an empty attribute.
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(known, _)| known == name);
        found.map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }

    pub(super) fn flaw(&self, reason: impl Into<String>) -> Flaw {
        Flaw { line: self.line, reason: reason.into(), help: None }
    }

    /// The flaw of a name that is none of the `known`.
    pub(super) fn unknown<'a>(&self, what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Flaw {
        let help = Some(muss_files::suggest(name, known));
        Flaw { help, ..self.flaw(format!("there is no {what} \"{name}\"")) }
    }
}

/// The file's outermost element.
pub(super) fn parse(xml: &str) -> Result<Tag, Flaw> {
    let mut reader = Reader::from_str(xml);
    let (mut open, mut current) = (Vec::new(), Tag::default());
    let (mut line, mut counted) = (1, 0);
    loop {
        let position = (reader.buffer_position() as usize).clamp(counted, xml.len());
        line += xml.as_bytes()[counted..position].iter().filter(|&&byte| byte == b'\n').count();
        counted = position;
        let flaw = |reason: String| Flaw { line, reason, help: None };
        match reader.read_event().map_err(|error| flaw(root_cause(&error)))? {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err(flaw(format!("nodes nest more than {MAX_DEPTH} deep")));
            }
            Event::Start(tag) => open.push(std::mem::replace(&mut current, read_tag(&tag, line).map_err(flaw)?)),
            Event::Empty(tag) => current.children.push(read_tag(&tag, line).map_err(flaw)?),
            Event::End(_) => {
                let parent = open.pop().ok_or_else(|| flaw("a tag is closed twice".into()))?;
                let child = std::mem::replace(&mut current, parent);
                current.children.push(child);
            }
            Event::Eof if !open.is_empty() => return Err(current.flaw(format!("<{}> is not closed", current.name))),
            Event::Eof => {
                let root = current.children.pop().filter(|root| root.name == "root" && current.children.is_empty());
                return root.ok_or(Flaw { line: 1, ..flaw("a tree's file is one <root> element".into()) });
            }
            _ => {}
        }
    }
}

/// The reader's own message only says what kind of mistake it is.
fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

fn read_tag(tag: &BytesStart, line: usize) -> Result<Tag, String> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes() {
        if attributes.len() == MAX_ATTRIBUTES {
            return Err(format!("a node may have at most {MAX_ATTRIBUTES} ports"));
        }
        let attribute = attribute.map_err(|error| root_cause(&error))?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| root_cause(&error))?;
        attributes.push((attribute.key.as_ref().to_owned(), value.into_owned()));
    }
    Ok(Tag { name: tag.name().as_ref().to_owned(), line, attributes, children: Vec::new() })
}
