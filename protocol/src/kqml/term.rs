//! Terms, such as `job(t1, 3, 4)`, and their one form in XML.

use std::fmt::{self, Display, Formatter};

use super::Element;

/// Structured content that every kind of brain can write and read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Term {
    Symbol(String),
    /// Always finite.
    Number(f64),
    String(String),
    List(Vec<Term>),
    /// A name and its arguments.
    Structure(String, Vec<Term>),
}

impl Term {
    /// How deep lists and structures may nest.
    pub const MAX_DEPTH: usize = 16;

    /// `job(t1, 3)` is `<term name='job'><symbol>t1</symbol><number>3</number></term>`. The other elements are `<string>`
    /// and `<list>`.
    pub fn to_element(&self) -> Element {
        let with_text = |name, text: String| Element { text, ..Element::new(name) };
        let elements = |terms: &[Self]| terms.iter().map(Self::to_element).collect();
        match self {
            Self::Symbol(symbol) => with_text("symbol", symbol.clone()),
            // Adding 0 drops the sign of a zero.
            Self::Number(number) => with_text("number", (number + 0.0).to_string()),
            Self::String(string) => with_text("string", string.clone()),
            Self::List(items) => Element { children: elements(items), ..Element::new("list") },
            Self::Structure(name, arguments) => {
                Element { children: elements(arguments), ..Element::new("term").with("name", name) }
            }
        }
    }

    /// `None` for any other XML. White space between elements, and around a symbol or a number, is ignored.
    pub fn from_element(element: &Element) -> Option<Self> {
        Self::read(element, 0)
    }

    fn read(element: &Element, depth: usize) -> Option<Self> {
        let Element { name, attributes, children, text } = element;
        let trimmed = text.trim();
        let parts = || {
            let may_hold_parts = depth < Self::MAX_DEPTH && trimmed.is_empty();
            may_hold_parts.then(|| children.iter().map(|child| Self::read(child, depth + 1)).collect()).flatten()
        };
        match (name.as_str(), &attributes[..]) {
            ("term", [(key, name)]) if key == "name" && !name.is_empty() => {
                Some(Self::Structure(name.clone(), parts()?))
            }
            ("list", []) => Some(Self::List(parts()?)),
            _ if !children.is_empty() => None,
            ("symbol", []) if !trimmed.is_empty() => Some(Self::Symbol(trimmed.into())),
            ("number", []) => trimmed.parse().ok().filter(|number: &f64| number.is_finite()).map(Self::Number),
            ("string", []) => Some(Self::String(text.clone())),
            _ => None,
        }
    }
}

/// As in Prolog: `job(t1, "north gate", [3, 4])`.
impl Display for Term {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let joined = |terms: &[Self]| terms.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Self::Symbol(symbol) => out.write_str(symbol),
            Self::Number(number) => write!(out, "{number}"),
            Self::String(string) => write!(out, "\"{}\"", string.replace('\\', "\\\\").replace('"', "\\\"")),
            Self::List(items) => write!(out, "[{}]", joined(items)),
            Self::Structure(name, arguments) if arguments.is_empty() => out.write_str(name),
            Self::Structure(name, arguments) => write!(out, "{name}({})", joined(arguments)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Random, kqml::Message};

    fn parse(xml: &str) -> Option<Term> {
        Term::from_element(&Element::parse(xml).unwrap())
    }

    fn random_term(random: &mut Random, depth: usize) -> Term {
        let texts = ["t1", "a<b>&'\"\\", "é中", "3", "a \n\tb"];
        let text = texts[random.below(texts.len())].to_owned();
        let kind = random.below(if depth == 0 { 3 } else { 5 });
        let number = f64::from(random.between(-1e6, 1e6)) / 7.0;
        let parts = (0..random.below(4) * usize::from(kind > 2)).map(|_| random_term(random, depth - 1)).collect();
        match kind {
            0 => Term::Symbol(text),
            1 => Term::Number(number),
            2 => Term::String(format!(" {text} ")),
            3 => Term::List(parts),
            _ => Term::Structure(text, parts),
        }
    }

    #[test]
    fn any_term_survives_xml_inside_kqml() {
        let mut random = Random::new(1);
        for _ in 0..2000 {
            let term = random_term(&mut random, 4);
            let text = Message::new("tell", "ada", "all", "blue", term.to_element().to_string()).to_string();
            assert_eq!(parse(Message::parse(&text).unwrap().text("content").unwrap()), Some(term), "{text}");
        }
    }

    #[test]
    fn a_term_has_its_documented_form_and_may_be_indented() {
        let job = parse("<term name=\"job\">\n  <symbol> t1 </symbol>\n  <list><number>3.0</number></list>\n</term>")
            .unwrap();
        assert_eq!(job.to_string(), "job(t1, [3])");
        assert_eq!(
            job.to_element().to_string(),
            "<term name='job'><symbol>t1</symbol><list><number>3</number></list></term>"
        );
    }

    #[test]
    fn other_xml_is_no_term() {
        let too_deep = "<list>".repeat(17) + &"</list>".repeat(17);
        for xml in [
            "<help/>",
            "<term/>",
            "<number>inf</number>",
            "<list><a/></list>",
            "<list id='1'/>",
            "<symbol/>",
            &too_deep,
        ] {
            assert_eq!(parse(xml), None, "{xml}");
        }
    }
}
