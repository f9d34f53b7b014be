//! Splits Luau into tokens. The file has already compiled, so mistakes need no errors here.

/// The longer come first.
const LONG_SYMBOLS: [&str; 17] =
    ["...", "..=", "//=", "..", "//", "::", "->", "==", "~=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "^="];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A name or a keyword.
    Word(&'a str),
    Symbol(&'a str),
    /// What is between the quotes.
    Text(&'a str),
    /// A number, or a text with escapes.
    OtherLiteral,
    End,
}

/// Each token with its line. An interpolated string comes as the concatenation that it stands for.
pub(super) fn tokens(source: &str) -> Option<Vec<(Token<'_>, usize)>> {
    let mut lexer = Lexer { rest: source, line: 1, tokens: Vec::new(), braces: Vec::new() };
    while !lexer.rest.is_empty() {
        lexer.step()?;
    }
    Some(lexer.tokens)
}

#[derive(PartialEq)]
enum Brace {
    Table,
    Interpolation,
}

struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    tokens: Vec<(Token<'a>, usize)>,
    /// Those that are open.
    braces: Vec<Brace>,
}

impl<'a> Lexer<'a> {
    fn step(&mut self) -> Option<()> {
        let first = self.rest.chars().next()?;
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let starts_number = self.rest.strip_prefix('.').unwrap_or(self.rest).starts_with(|c: char| c.is_ascii_digit());
        if first.is_whitespace() {
            self.take(first.len_utf8());
        } else if self.rest.starts_with("--") {
            self.take(2);
            if self.long_text().is_none() {
                self.take_while(|c| c != '\n');
            }
        } else if starts_number {
            // The sign of an exponent then reads as arithmetic, which is as good.
            self.take_while(|c| is_in_word(c) || c == '.');
            self.push([Token::OtherLiteral]);
        } else if is_in_word(first) {
            let word = self.take_while(is_in_word);
            self.push([Token::Word(word)]);
        } else if let Some(text) = self.long_text() {
            self.push([Token::Text(text)]);
        } else {
            self.punctuation(first)?;
        }
        Some(())
    }

    fn punctuation(&mut self, first: char) -> Option<()> {
        let long = LONG_SYMBOLS.into_iter().find(|symbol| self.rest.starts_with(symbol));
        match self.take(long.map_or(first.len_utf8(), str::len)) {
            "\"" | "'" => _ = self.text_up_to(&[first])?,
            "`" => {
                self.push([Token::Symbol("(")]);
                self.interpolated_text()?;
            }
            "{" => {
                self.braces.push(Brace::Table);
                self.push([Token::Symbol("{")]);
            }
            "}" if self.braces.pop()? == Brace::Interpolation => {
                self.push([")", ".."].map(Token::Symbol));
                self.interpolated_text()?;
            }
            symbol => self.push([Token::Symbol(symbol)]),
        }
        Some(())
    }

    /// Reads up to the next expression of an interpolated string, or to its end.
    fn interpolated_text(&mut self) -> Option<()> {
        if self.text_up_to(&['`', '{'])? == "{" {
            self.braces.push(Brace::Interpolation);
            self.push(["..", "("].map(Token::Symbol));
        } else {
            self.push([Token::Symbol(")")]);
        }
        Some(())
    }

    /// Reads a text, and gives the one of `ends` that closes it.
    fn text_up_to(&mut self, ends: &[char]) -> Option<&'a str> {
        let mut characters = self.rest.char_indices();
        let length = loop {
            match characters.next()? {
                (_, '\\') if characters.as_str().starts_with("u{") => _ = characters.nth(1),
                (_, '\\') => _ = characters.next(),
                (index, c) if ends.contains(&c) => break index,
                _ => {}
            }
        };
        let text = self.take(length);
        self.push([if text.contains('\\') { Token::OtherLiteral } else { Token::Text(text) }]);
        Some(self.take(1))
    }

    /// Reads `[[TEXT]]` or `[==[TEXT]==]`, if that comes next.
    fn long_text(&mut self) -> Option<&'a str> {
        let opened = self.rest.strip_prefix('[')?;
        let equals = &opened[..opened.find(|c| c != '=')?];
        let (text, after) = opened[equals.len()..].strip_prefix('[')?.split_once(&format!("]{equals}]"))?;
        self.take(self.rest.len() - after.len());
        Some(text)
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !is_wanted(c)).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        self.line += taken.matches('\n').count();
        taken
    }

    fn push<const COUNT: usize>(&mut self, tokens: [Token<'a>; COUNT]) {
        self.tokens.extend(tokens.map(|token| (token, self.line)));
    }
}
