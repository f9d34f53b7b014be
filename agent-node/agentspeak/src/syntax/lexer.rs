//! Splits text into tokens.

use winnow::{
    Parser, Result,
    ascii::digit1,
    combinator::{alt, delimited, opt, repeat},
    token::{any, literal, none_of, one_of, take_till, take_until, take_while},
};

use super::Mistake;
use crate::{dialect::Dialect, term::KEYWORDS};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A word that starts in lower case, or has dots.
    Name,
    QuotedName,
    Variable,
    Number,
    String,
    /// An operator, a bracket or a keyword.
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// Without its quotes.
    pub text: &'a str,
    pub line: u32,
}

/// A symbol comes before any other that it starts with.
const SYMBOLS: &[&str] = &[
    "|&|", "|||", "\\==", "=..", "<-", "<:", "<=", ">=", "==", ":-", "::", "**", "!!", "(", ")", "[", "]", "{", "}",
    ",", ";", ":", ".", "!", "?", "+", "-", "*", "/", "<", ">", "=", "&", "|", "~", "@", "^", "#",
];

/// The last token is an `End`.
pub(super) fn tokens(mut rest: &str, mut line: u32, dialect: Dialect) -> std::result::Result<Vec<Token<'_>>, Mistake> {
    let mut tokens: Vec<Token> = Vec::new();
    let lines_in = |text: &str| text.matches('\n').count() as u32;
    loop {
        line += lines_in(blank(&mut rest, dialect).unwrap_or_default());
        if rest.is_empty() {
            tokens.push(Token { kind: Kind::End, text: "", line: tokens.last().map_or(line, |last| last.line) });
            return Ok(tokens);
        }
        let start = rest;
        match token.parse_next(&mut rest) {
            Ok((kind, text)) if !start.starts_with("/*") => {
                tokens.push(Token { kind, text, line });
                line += lines_in(text);
            }
            _ => return Err(stray(start, line)),
        }
    }
}

fn stray(rest: &str, line: u32) -> Mistake {
    match rest.chars().next().unwrap_or_default() {
        '/' => Mistake::new(line, "this comment has no */ to end it"),
        quote @ ('"' | '\'') => Mistake::new(line, format!("this {quote} has no other to close it")),
        '%' => Mistake::new(line, "% means nothing here").help("a comment starts with //, and the remainder is mod"),
        '\\' => Mistake::new(line, "\\ means nothing here").help("\"differs from\" is written \\=="),
        other => Mistake::new(line, format!("the character {other:?} means nothing here")),
    }
}

fn blank<'a>(input: &mut &'a str, dialect: Dialect) -> Result<&'a str> {
    let space = take_while(1.., |c: char| c.is_whitespace() || c == '\u{feff}').void();
    let to_line_end = alt(("//", "#".verify(|_: &str| dialect == Dialect::Python)));
    let line_comment = (to_line_end, take_till(0.., '\n')).void();
    let block_comment = ("/*", take_until(0.., "*/"), "*/").void();
    repeat::<_, _, (), _, _>(0.., alt((space, line_comment, block_comment))).take().parse_next(input)
}

fn token<'a>(input: &mut &'a str) -> Result<(Kind, &'a str)> {
    let in_string = repeat::<_, _, (), _, _>(0.., alt((('\\', any).void(), none_of(['"']).void()))).take();
    alt((
        number.map(|text| (Kind::Number, text)),
        name.map(|text| (if KEYWORDS.contains(&text) { Kind::Symbol } else { Kind::Name }, text)),
        word(|first| first.is_uppercase() || first == '_').map(|text| (Kind::Variable, text)),
        delimited('"', in_string, '"').map(|text| (Kind::String, text)),
        delimited('\'', take_till(0.., ['\'', '\n']), '\'').map(|text| (Kind::QuotedName, text)),
        symbol.map(|text| (Kind::Symbol, text)),
    ))
    .parse_next(input)
}

fn word<'a>(starts: fn(char) -> bool) -> impl Parser<&'a str, &'a str, winnow::error::ContextError> {
    (one_of(starts), take_while(0.., |c: char| c.is_alphanumeric() || c == '_')).take()
}

fn name<'a>(input: &mut &'a str) -> Result<&'a str> {
    let more = repeat::<_, _, (), _, _>(0.., ('.', word(char::is_alphabetic)));
    (opt('.'), word(char::is_lowercase), more).take().parse_next(input)
}

fn number<'a>(input: &mut &'a str) -> Result<&'a str> {
    let digits = alt(((digit1, opt(('.', digit1))).void(), ('.', digit1).void()));
    (digits, opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1))).take().parse_next(input)
}

fn symbol<'a>(input: &mut &'a str) -> Result<&'a str> {
    let found = SYMBOLS.iter().find(|symbol| input.starts_with(**symbol));
    literal(*found.unwrap_or(&SYMBOLS[0])).parse_next(input)
}

/// Jason knows only `\n` and `\"`, and keeps any other backslash.
pub(super) fn unescape(text: &str, dialect: Dialect) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, if character == '\\' { characters.next() } else { None }, dialect) {
            (_, None, _) => plain.push(character),
            (_, Some('n'), _) => plain.push('\n'),
            (_, Some('"'), _) => plain.push('"'),
            (_, Some('t'), Dialect::Python) => plain.push('\t'),
            (_, Some(escaped @ ('\\' | '\'')), Dialect::Python) => plain.push(escaped),
            (_, Some(other), _) => plain.extend(['\\', other]),
        }
    }
    plain
}
