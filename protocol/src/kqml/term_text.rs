//! Reads a term as it is shown, such as `job(t1, "north gate", [3, 4])`.

use std::str::FromStr;

use super::{SyntaxError, Term};

/// Reads what `Display` writes, if its symbols have no spaces or punctuation.
impl FromStr for Term {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let mut reader = Reader { text, rest: text };
        let term = reader.term(0)?;
        if reader.rest.trim().is_empty() { Ok(term) } else { Err(reader.error("there is more after the term")) }
    }
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

impl Reader<'_> {
    fn error(&self, reason: impl Into<String>) -> SyntaxError {
        SyntaxError { offset: self.text.len() - self.rest.len(), reason: reason.into() }
    }

    /// Skips spaces, and then the expected character if that is next. Returns whether it was.
    fn eat(&mut self, expected: char) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(expected) else { return false };
        self.rest = rest;
        true
    }

    fn term(&mut self, depth: usize) -> Result<Term, SyntaxError> {
        if self.eat('[') {
            return self.parts(']', depth).map(Term::List);
        }
        if self.eat('"') {
            return self.string().map(Term::String);
        }
        let end = self.rest.find(|c: char| c.is_whitespace() || "()[],\"".contains(c));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        if word.is_empty() {
            return Err(self.error("expected a symbol, a number, a string or a list"));
        }
        self.rest = rest;
        match word.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Term::Number(number)),
            _ if self.eat('(') => Ok(Term::Structure(word.into(), self.parts(')', depth)?)),
            _ => Ok(Term::Symbol(word.into())),
        }
    }

    fn parts(&mut self, closing: char, depth: usize) -> Result<Vec<Term>, SyntaxError> {
        if depth == Term::MAX_DEPTH {
            return Err(self.error(format!("a term nests more than {} deep", Term::MAX_DEPTH)));
        }
        let mut parts = Vec::new();
        while !self.eat(closing) {
            if !parts.is_empty() && !self.eat(',') {
                return Err(self.error(format!("expected \",\" or \"{closing}\"")));
            }
            parts.push(self.term(depth + 1)?);
        }
        Ok(parts)
    }

    fn string(&mut self) -> Result<String, SyntaxError> {
        let mut string = String::new();
        let mut chars = self.rest.chars();
        while let Some(c) = chars.next() {
            match c {
                '"' => {
                    self.rest = chars.as_str();
                    return Ok(string);
                }
                '\\' => string.extend(chars.next()),
                _ => string.push(c),
            }
        }
        Err(self.error("a string is not closed"))
    }
}
