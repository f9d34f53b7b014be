//! The KQML reader.

use super::{MAX_DEPTH, Message, Name, SyntaxError, Value, name};

pub(super) fn message(text: &str) -> Result<Message, SyntaxError> {
    let mut reader = Reader { text, rest: text };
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
    let mut message = Message::bare(&performative);
    while !reader.closes() {
        let keyword = reader.keyword()?;
        if reader.closes() {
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
}

impl<'a> Reader<'a> {
    fn error(&self, reason: impl Into<String>) -> SyntaxError {
        SyntaxError { offset: self.text.len() - self.rest.len(), reason: reason.into() }
    }

    /// C programs often send their string's final NUL, so that counts as space.
    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '\0');
    }

    fn eat(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn closes(&mut self) -> bool {
        self.skip_space();
        self.eat(')')
    }

    fn keyword(&mut self) -> Result<Name, SyntaxError> {
        if self.rest.is_empty() {
            return Err(self.error("a \")\" is missing"));
        }
        match self.eat(':').then(|| self.word()).transpose()? {
            Some(keyword) => Ok(name(keyword)),
            None => Err(self.error("expected a keyword, such as :content")),
        }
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
                while !self.closes() {
                    values.push(self.value(depth + 1)?);
                }
                Ok(Value::List(values))
            }
            Some('"') => self.string().map(Value::String),
            Some(mark @ ('\'' | '`' | ',')) => {
                self.eat(mark);
                Ok(Value::Quoted(mark, Box::new(self.value(depth + 1)?)))
            }
            Some(_) => match self.counted_length() {
                Some(length) => self.counted_string(length).map(Value::String),
                None => self.word().map(|word| Value::Word(word.into())),
            },
        }
    }

    /// Anything goes between a pair of bars.
    fn word(&mut self) -> Result<&'a str, SyntaxError> {
        let mut barred = false;
        let end = self.rest.bytes().position(|byte| {
            barred ^= byte == b'|';
            !barred && (byte.is_ascii_whitespace() || matches!(byte, b'(' | b')' | b'"' | 0))
        });
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        if word.is_empty() || barred {
            return Err(self.error(if barred { "a \"|\" is not closed" } else { "expected a word" }));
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
            string.extend(after.next());
            rest = after.as_str();
        }
        Err(self.error("a string is not closed"))
    }

    /// Reads the `#3"` of `#3"abc`.
    fn counted_length(&mut self) -> Option<usize> {
        let after_mark = self.rest.strip_prefix('#')?;
        let (digits, rest) = after_mark.split_at(after_mark.bytes().take_while(u8::is_ascii_digit).count());
        let (length, rest) = (digits.parse().ok()?, rest.strip_prefix('"')?);
        self.rest = rest;
        Some(length)
    }

    /// The standard counts bytes and pykqml counts characters: take whichever ends where a value can.
    fn counted_string(&mut self, length: usize) -> Result<String, SyntaxError> {
        let in_bytes = self.rest.split_at_checked(length);
        let in_chars = self.rest.char_indices().nth(length).map(|(end, _)| self.rest.split_at(end));
        let goes_on = |(_, rest): &(&str, &str)| rest.trim_start().starts_with([')', ':']);
        let (string, rest) = (in_bytes.filter(goes_on).or(in_chars.filter(goes_on)).or(in_bytes).or(in_chars))
            .ok_or_else(|| self.error(format!("a string is shorter than its count of {length}")))?;
        self.rest = rest;
        Ok(string.into())
    }
}
