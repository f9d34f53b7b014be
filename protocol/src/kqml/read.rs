//! The reader of KQML, and of FIPA ACL, which has nearly the same syntax.

use super::{MAX_DEPTH, Message, Name, SyntaxError, Value, intern};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Kqml,
    /// It has no quotations and no bars, a backslash escapes only a quote, and a count is always of bytes.
    Fipa,
}

pub(super) fn message(text: &str, syntax: Syntax) -> Result<Message, SyntaxError> {
    let mut reader = Reader { text, rest: text, is_kqml: syntax == Syntax::Kqml };
    reader.skip_space();
    if !reader.eat('(') {
        return Err(reader.error("a message starts with \"(\""));
    }
    let Value::Word(performative) = reader.value(1)? else {
        return Err(reader.error("a message's first word is its performative, such as tell"));
    };
    if performative.starts_with(':') {
        return Err(reader.error("the performative is missing"));
    }
    let mut message = Message::without_parameters(&performative);
    while !reader.eat_closing_bracket() {
        let keyword = reader.keyword()?;
        if reader.eat_closing_bracket() {
            return Err(reader.error(format!(":{keyword} has no value")));
        }
        if message.get(&keyword).is_some() {
            return Err(reader.error(format!(":{keyword} is given twice")));
        }
        message.parameters.push((keyword, reader.value(1)?));
    }
    reader.skip_space();
    if reader.rest.is_empty() { Ok(message) } else { Err(reader.error("there is more after the message")) }
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    is_kqml: bool,
}

impl<'a> Reader<'a> {
    fn error(&self, reason: impl Into<String>) -> SyntaxError {
        SyntaxError { offset: self.text.len() - self.rest.len(), reason: reason.into() }
    }

    /// C programs often send their string's final NUL, so that counts as space.
    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '\0');
    }

    /// Skips the next character if it is the expected one, and returns whether it was.
    fn eat(&mut self, expected: char) -> bool {
        let Some(rest) = self.rest.strip_prefix(expected) else { return false };
        self.rest = rest;
        true
    }

    fn eat_closing_bracket(&mut self) -> bool {
        self.skip_space();
        self.eat(')')
    }

    fn keyword(&mut self) -> Result<Name, SyntaxError> {
        if self.rest.is_empty() {
            return Err(self.error("a \")\" is missing"));
        }
        if !self.eat(':') {
            return Err(self.error("expected a keyword, such as :content"));
        }
        Ok(intern(self.word()?))
    }

    fn value(&mut self, depth: usize) -> Result<Value, SyntaxError> {
        if depth > MAX_DEPTH {
            return Err(self.error(format!("values nest more than {MAX_DEPTH} deep")));
        }
        self.skip_space();
        match self.rest.chars().next() {
            None => Err(self.error("a \")\" is missing")),
            Some('(') => {
                self.eat('(');
                let mut values = Vec::new();
                while !self.eat_closing_bracket() {
                    values.push(self.value(depth + 1)?);
                }
                Ok(Value::List(values))
            }
            Some('"') => self.string().map(Value::String),
            Some(mark @ ('\'' | '`' | ',')) if self.is_kqml => {
                self.eat(mark);
                Ok(Value::Quoted(mark, Box::new(self.value(depth + 1)?)))
            }
            Some(_) => match self.counted_length() {
                Some(length) => self.counted_string(length).map(Value::String),
                None => self.word().map(|word| Value::Word(word.into())),
            },
        }
    }

    /// Between a pair of `|` bars, a word may hold any character.
    fn word(&mut self) -> Result<&'a str, SyntaxError> {
        let mut is_between_bars = false;
        let end = self.rest.bytes().position(|byte| {
            is_between_bars ^= byte == b'|' && self.is_kqml;
            !is_between_bars && (byte.is_ascii_whitespace() || matches!(byte, b'(' | b')' | b'"' | 0))
        });
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        if word.is_empty() || is_between_bars {
            return Err(self.error(if is_between_bars { "a \"|\" is not closed" } else { "expected a word" }));
        }
        self.rest = rest;
        Ok(word)
    }

    fn string(&mut self) -> Result<String, SyntaxError> {
        let mut string = String::new();
        let mut rest = &self.rest[1..];
        while let Some(stop) = rest.bytes().position(|byte| byte == b'"' || byte == b'\\') {
            string.push_str(&rest[..stop]);
            let mut after = rest[stop + 1..].chars();
            if rest.as_bytes()[stop] == b'"' {
                self.rest = after.as_str();
                return Ok(string);
            }
            if !self.is_kqml && !after.as_str().starts_with('"') {
                string.push('\\');
            } else if let Some(escaped) = after.next() {
                string.push(escaped);
            }
            rest = after.as_str();
        }
        Err(self.error("a string is not closed"))
    }

    /// Reads the `#3"` of `#3"abc`.
    fn counted_length(&mut self) -> Option<usize> {
        let after_mark = self.rest.strip_prefix('#')?;
        let (digits, rest) = after_mark.split_at(after_mark.bytes().take_while(u8::is_ascii_digit).count());
        let length = digits.parse().ok()?;
        self.rest = rest.strip_prefix('"')?;
        Some(length)
    }

    /// The standard counts bytes, but pykqml counts characters. This takes the count after which the message goes on.
    fn counted_string(&mut self, length: usize) -> Result<String, SyntaxError> {
        let in_bytes = self.rest.split_at_checked(length);
        let in_chars = self.rest.char_indices().nth(length).map(|(end, _)| self.rest.split_at(end));
        let in_chars = in_chars.filter(|_| self.is_kqml);
        let goes_on = |(_, rest): &(&str, &str)| rest.trim_start().starts_with([')', ':']);
        let fitting = [in_bytes, in_chars].into_iter().flatten().find(goes_on);
        let Some((string, rest)) = fitting.or(in_bytes).or(in_chars) else {
            return Err(self.error(format!("a string is shorter than its count of {length}")));
        };
        self.rest = rest;
        Ok(string.into())
    }
}
