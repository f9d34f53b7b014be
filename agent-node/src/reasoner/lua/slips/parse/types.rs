//! Skips Luau's type annotations.

use super::{Parser, Token};

impl Parser<'_> {
    /// `: TYPE`, if that comes next.
    pub(super) fn skip_annotation(&mut self) -> Option<()> {
        if self.accept(":") { self.skip_type() } else { Some(()) }
    }

    /// `NAME<…> = TYPE`.
    pub(super) fn skip_type_alias(&mut self) -> Option<()> {
        self.name()?;
        self.skip_generics()?;
        self.expect("=")?;
        self.skip_type()
    }

    pub(super) fn skip_generics(&mut self) -> Option<()> {
        if self.accept("<") { self.skip_to_closing("<", ">") } else { Some(()) }
    }

    pub(super) fn skip_type(&mut self) -> Option<()> {
        loop {
            while self.accept("|") || self.accept("&") || self.accept("->") || self.accept("...") {}
            self.skip_generics()?;
            self.skip_simple_type()?;
            while self.accept("?") {}
            if !matches!(self.peek(0), Token::Symbol("|" | "&" | "->")) {
                return Some(());
            }
        }
    }

    fn skip_simple_type(&mut self) -> Option<()> {
        match self.advance() {
            Token::Symbol("(") => self.skip_to_closing("(", ")"),
            Token::Symbol("{") => self.skip_to_closing("{", "}"),
            Token::Word("typeof") if self.accept("(") => self.skip_to_closing("(", ")"),
            Token::Word(_) => {
                if self.accept(".") {
                    self.name()?;
                }
                self.accept("...");
                self.skip_generics()
            }
            Token::Text(_) | Token::OtherLiteral => Some(()),
            Token::Symbol(_) | Token::End => None,
        }
    }

    /// The opening bracket has been taken.
    fn skip_to_closing(&mut self, opening: &str, closing: &str) -> Option<()> {
        let mut open = 1;
        while open > 0 {
            match self.advance() {
                Token::Symbol(symbol) if symbol == opening => open += 1,
                Token::Symbol(symbol) if symbol == closing => open -= 1,
                Token::End => return None,
                _ => {}
            }
        }
        Some(())
    }
}
