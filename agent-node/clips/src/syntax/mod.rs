//! Reads text into nested forms, each of which knows its line.

pub(crate) mod lexer;
pub(crate) mod typos;

use crate::error::Fault;
use crate::limits::{MAX_NESTING, MAX_SOURCE_BYTES};
use crate::text::Text;
use crate::value::Value;
use lexer::{Lexeme, Lexer};

pub(crate) struct Form {
    pub(crate) kind: FormKind,
    pub(crate) line: u32,
}

pub(crate) enum FormKind {
    List(Vec<Form>),
    Constant(Value),
    /// `?name` or `$?name`. A wildcard has an empty name.
    Variable {
        name: Text,
        multiple: bool,
    },
    /// `?*name*`.
    Global(Text),
    /// One of `& | ~`.
    Connective(char),
}

pub(crate) fn read(text: &str) -> Result<Vec<Form>, Fault> {
    read_from_line(text, 1)
}

pub(crate) fn read_from_line(text: &str, first_line: u32) -> Result<Vec<Form>, Fault> {
    if text.len() > MAX_SOURCE_BYTES {
        return Err(Fault::new(format!("the text is longer than {MAX_SOURCE_BYTES} bytes")));
    }
    let mut forms = Vec::new();
    let mut enclosing: Vec<(Vec<Form>, u32)> = Vec::new();
    for lexeme in Lexer::from_line(text, first_line) {
        match lexeme? {
            (Lexeme::Punctuation('('), line) if enclosing.len() == MAX_NESTING => {
                return Err(Fault::new(format!("parentheses are nested more than {MAX_NESTING} deep")).at(line));
            }
            (Lexeme::Punctuation('('), line) => enclosing.push((std::mem::take(&mut forms), line)),
            (Lexeme::Punctuation(')'), line) => {
                let (outer, line) = enclosing.pop().ok_or_else(|| Fault::new("this \")\" closes nothing").at(line))?;
                let items = std::mem::replace(&mut forms, outer);
                forms.push(Form { kind: FormKind::List(items), line });
            }
            (lexeme, line) => forms.push(Form { kind: atom(lexeme), line }),
        }
    }
    match enclosing.first() {
        Some(&(_, line)) => Err(Fault::new("this \"(\" is never closed").at(line).help("add the missing \")\"")),
        None => Ok(forms),
    }
}

fn atom(lexeme: Lexeme) -> FormKind {
    match lexeme {
        Lexeme::Punctuation(mark) => FormKind::Connective(mark),
        Lexeme::Word(word) if word.starts_with('?') => variable(&word[1..], false),
        Lexeme::Word(word) if word.starts_with("$?") => variable(&word[2..], true),
        constant => FormKind::Constant(constant.into_value()),
    }
}

fn variable(name: &str, multiple: bool) -> FormKind {
    match name.strip_prefix('*').and_then(|name| name.strip_suffix('*')) {
        Some(global) => FormKind::Global(global.into()),
        None => FormKind::Variable { name: name.into(), multiple },
    }
}

impl Form {
    pub(crate) fn symbol(&self) -> Option<&str> {
        match &self.kind {
            FormKind::Constant(Value::Symbol(text)) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn is(&self, symbol: &str) -> bool {
        self.symbol() == Some(symbol)
    }

    pub(crate) fn is_string(&self) -> bool {
        matches!(self.kind, FormKind::Constant(Value::String(_)))
    }

    /// The name of a variable that is not a wildcard.
    pub(crate) fn variable(&self) -> Option<&Text> {
        match &self.kind {
            FormKind::Variable { name, .. } if !name.is_empty() => Some(name),
            _ => None,
        }
    }

    /// Whether this is a keyword that is written like a variable, such as `?NONE`.
    pub(crate) fn is_marker(&self, marker: &str) -> bool {
        self.variable().is_some_and(|name| &**name == marker)
    }

    pub(crate) fn list(&self) -> Option<&[Form]> {
        match &self.kind {
            FormKind::List(items) => Some(items),
            _ => None,
        }
    }

    /// Splits a list that starts with a symbol into that symbol and the rest.
    pub(crate) fn split_head(&self) -> Option<(&str, &[Form])> {
        let (head, rest) = self.list()?.split_first()?;
        Some((head.symbol()?, rest))
    }

    pub(crate) fn expect_head(&self, what: &str) -> Result<(&str, &[Form]), Fault> {
        self.split_head().ok_or_else(|| self.expected(what))
    }

    pub(crate) fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(message).at(self.line)
    }

    pub(crate) fn expected(&self, what: &str) -> Fault {
        let found = match &self.kind {
            FormKind::List(_) => self.split_head().map_or("(...)".to_owned(), |(head, _)| format!("({head} ...)")),
            FormKind::Constant(value) => value.to_string(),
            FormKind::Variable { name, multiple } => format!("{}?{name}", if *multiple { "$" } else { "" }),
            FormKind::Global(name) => format!("?*{name}*"),
            FormKind::Connective(mark) => mark.to_string(),
        };
        self.fault(format!("expected {what}, but found {found}"))
    }
}
