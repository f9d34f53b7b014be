//! Expressions, by precedence climbing.

use super::{Key, Node, NodeId, Parser, Token};

/// Operators whose results are not followed need not be told apart, so all arithmetic binds alike.
const ARITHMETIC: u8 = 5;

fn precedence(operator: Token) -> Option<u8> {
    match operator {
        Token::Word("or") => Some(1),
        Token::Word("and") => Some(2),
        Token::Symbol("==" | "~=" | "<" | "<=" | ">" | ">=") => Some(3),
        Token::Symbol("..") => Some(4),
        Token::Symbol("+" | "-" | "*" | "/" | "//" | "%" | "^") => Some(ARITHMETIC),
        _ => None,
    }
}

impl<'a> Parser<'a> {
    /// One or more.
    pub(super) fn expressions(&mut self) -> Option<Vec<NodeId>> {
        let mut values = vec![self.expression()?];
        while self.accept(",") {
            values.push(self.expression()?);
        }
        Some(values)
    }

    pub(super) fn expression(&mut self) -> Option<NodeId> {
        self.operators_above(0)
    }

    fn operators_above(&mut self, weakest: u8) -> Option<NodeId> {
        let mut left = self.nested(Self::operand)?;
        while let Some(strength) = precedence(self.peek(0)).filter(|&strength| strength > weakest) {
            let operator = self.advance();
            let right = self.operators_above(strength)?;
            left = match operator {
                Token::Word("or") => self.add(Node::Either(left, right)),
                Token::Word("and") => right,
                Token::Symbol("==" | "~=") => self.add(Node::Comparison(left, right)),
                Token::Symbol("..") => self.text_that_starts_with(left, vec![left, right], |text| text),
                _ => self.add(Node::Opaque(vec![left, right])),
            };
        }
        Some(left)
    }

    /// A text that is computed from `operands`. If `start` is a literal, the text starts with its `fixed_part`.
    pub(super) fn text_that_starts_with(
        &mut self,
        start: NodeId,
        operands: Vec<NodeId>,
        fixed_part: fn(&str) -> &str,
    ) -> NodeId {
        let computed = self.add(Node::Opaque(operands));
        match self.nodes[start] {
            Node::Text { text, line, .. } => self.add(Node::Text { text: fixed_part(text), is_whole: false, line }),
            _ => computed,
        }
    }

    fn operand(&mut self) -> Option<NodeId> {
        let value = match self.advance() {
            Token::Word("nil" | "true" | "false") => self.add(Node::Nothing),
            Token::OtherLiteral | Token::Symbol("...") => self.unknown(),
            Token::Text(text) => self.add(Node::Text { text, is_whole: true, line: self.line() }),
            Token::Word("not") | Token::Symbol("-" | "#") => {
                self.operators_above(ARITHMETIC)?;
                self.unknown()
            }
            Token::Symbol("{") => self.table()?,
            Token::Word("function") => self.function(false)?,
            Token::Word("if") => self.choice()?,
            _ => {
                self.next -= 1;
                self.suffixed()?
            }
        };
        if self.accept("::") {
            self.skip_type()?;
        }
        Some(value)
    }

    /// `if … then … else …`, from after the `if`.
    fn choice(&mut self) -> Option<NodeId> {
        let mut chosen = self.add(Node::Nothing);
        loop {
            self.expression()?;
            self.expect("then")?;
            let value = self.expression()?;
            chosen = self.add(Node::Either(chosen, value));
            if !self.accept("elseif") {
                break;
            }
        }
        self.expect("else")?;
        let otherwise = self.expression()?;
        Some(self.add(Node::Either(chosen, otherwise)))
    }

    /// From after the opening brace.
    fn table(&mut self) -> Option<NodeId> {
        let table = self.add(Node::Table);
        let mut position = 0;
        while !self.accept("}") {
            let key = match (self.peek(0), self.peek(1)) {
                (Token::Word(_), Token::Symbol("=")) => Key::Name(self.name()?),
                (Token::Symbol("["), _) => self.key_in_brackets()?,
                _ => {
                    position += 1;
                    Key::Position(position)
                }
            };
            self.accept("=");
            let line = self.line();
            let value = self.expression()?;
            self.add(Node::Write { table, key, value, line });
            if !self.accept(",") {
                self.accept(";");
            }
        }
        Some(table)
    }

    fn key_in_brackets(&mut self) -> Option<Key<'a>> {
        self.expect("[")?;
        let key = self.expression()?;
        self.expect("]")?;
        if let Node::Text { text, is_whole: true, .. } = self.nodes[key] {
            return Some(Key::Name(text));
        }
        self.add(Node::Opaque(vec![key]));
        Some(Key::Any)
    }

    /// A name or an expression in parentheses, with any fields and calls after it.
    pub(super) fn suffixed(&mut self) -> Option<NodeId> {
        let mut value = if self.accept("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            inner
        } else {
            let name = self.name()?;
            self.variable(name)
        };
        loop {
            value = match self.peek(0) {
                Token::Symbol("[") => {
                    let key = self.key_in_brackets()?;
                    self.read(value, key)
                }
                Token::Symbol(separator @ ("." | ":")) => {
                    self.advance();
                    let key = Key::Name(self.name()?);
                    let field = self.read(value, key);
                    if separator == ":" { self.call_with(field, vec![value])? } else { field }
                }
                Token::Symbol("(" | "{") | Token::Text(_) => self.call_with(value, Vec::new())?,
                _ => return Some(value),
            };
        }
    }

    /// Parses a call's arguments, which come after those that it has already.
    fn call_with(&mut self, function: NodeId, mut arguments: Vec<NodeId>) -> Option<NodeId> {
        if !self.accept("(") {
            arguments.push(self.nested(Self::operand)?);
        } else if !self.accept(")") {
            arguments.extend(self.expressions()?);
            self.expect(")")?;
        }
        Some(self.call(function, arguments))
    }
}
