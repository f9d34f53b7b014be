//! Splits text into words, strings and punctuation.

use crate::error::Fault;
use crate::value::Value;

pub(crate) enum Lexeme<'a> {
    /// One of `( ) & | ~`.
    Punctuation(char),
    String(String),
    /// A symbol, a number or a variable.
    Word(&'a str),
}

pub(crate) struct Lexer<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(text: &'a str) -> Lexer<'a> {
        Lexer::from_line(text, 1)
    }

    pub(crate) fn from_line(text: &'a str, line: u32) -> Self {
        Lexer { rest: text, line }
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count() as u32;
        self.rest = rest;
        taken
    }

    fn skip_blanks_and_comments(&mut self) {
        loop {
            self.advance(self.rest.find(|c| !is_blank(c)).unwrap_or(self.rest.len()));
            if !self.rest.starts_with(';') {
                return;
            }
            self.advance(self.rest.find(['\n', '\r']).unwrap_or(self.rest.len()));
        }
    }

    fn string(&mut self) -> Result<Lexeme<'a>, Fault> {
        let mut text = String::new();
        let mut characters = self.rest.char_indices().skip(1);
        while let Some((offset, character)) = characters.next() {
            match character {
                '"' => {
                    self.advance(offset + 1);
                    return Ok(Lexeme::String(text));
                }
                '\\' => text.extend(characters.next().map(|(_, escaped)| escaped)),
                _ => text.push(character),
            }
        }
        self.rest = "";
        Err(Fault::new("this string is never closed").at(self.line))
    }

    /// A `<` may start a word but ends any other, so that `?fact<-` is two words.
    fn word(&mut self) -> Lexeme<'a> {
        let end = self.rest.char_indices().skip(1).find(|&(_, c)| is_blank(c) || "()&|~\";<".contains(c));
        Lexeme::Word(self.advance(end.map_or(self.rest.len(), |(offset, _)| offset)))
    }
}

impl<'a> Iterator for Lexer<'a> {
    /// A lexeme with the line where it starts.
    type Item = Result<(Lexeme<'a>, u32), Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_blanks_and_comments();
        let line = self.line;
        let lexeme = match self.rest.chars().next()? {
            mark @ ('(' | ')' | '&' | '|' | '~') => {
                self.advance(1);
                Ok(Lexeme::Punctuation(mark))
            }
            '"' => self.string(),
            _ => Ok(self.word()),
        };
        Some(lexeme.map(|lexeme| (lexeme, line)))
    }
}

impl Lexeme<'_> {
    /// The lexeme as data, which is how `explode$` reads it.
    pub(crate) fn into_value(self) -> Value {
        match self {
            Lexeme::Punctuation(mark) => Value::symbol(&mark.to_string()),
            Lexeme::String(text) => Value::string(&text),
            Lexeme::Word(word) => number(word).unwrap_or_else(|| Value::symbol(word)),
        }
    }
}

fn is_blank(character: char) -> bool {
    const BYTE_ORDER_MARK: char = '\u{feff}';
    character == ' ' || character.is_ascii_control() || character == BYTE_ORDER_MARK
}

fn number(word: &str) -> Option<Value> {
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    if unsigned.bytes().all(|byte| byte.is_ascii_digit()) {
        let nearest = if word.starts_with('-') { i64::MIN } else { i64::MAX };
        return Some(Value::Integer(word.parse().unwrap_or(nearest)));
    }
    word.parse().ok().map(Value::Float)
}
