//! Blocks, statements and functions.

use super::{Key, Node, NodeId, Parser, Token};

impl<'a> Parser<'a> {
    pub(super) fn block(&mut self) -> Option<()> {
        self.nested(Self::statements)
    }

    fn statements(&mut self) -> Option<()> {
        while !self.is_at_end_of_block() {
            self.statement()?;
        }
        Some(())
    }

    fn is_at_end_of_block(&self) -> bool {
        matches!(self.peek(0), Token::End | Token::Word("end" | "else" | "elseif" | "until"))
    }

    fn statement(&mut self) -> Option<()> {
        let starts_declaration = matches!((self.peek(0), self.peek(1)), (Token::Word(_), Token::Word(_)));
        match self.advance() {
            Token::Symbol(";") | Token::Word("break") => Some(()),
            Token::Symbol("@") => self.name().map(drop),
            Token::Word("do") => self.block_and_end(),
            Token::Word("while") => {
                self.expression()?;
                self.expect("do")?;
                self.block_and_end()
            }
            Token::Word("repeat") => self.nested(|parser| {
                parser.statements()?;
                parser.expect("until")?;
                parser.expression().map(drop)
            }),
            Token::Word("if") => self.branches(),
            Token::Word("for") => self.nested(Self::for_loop),
            Token::Word("function") => self.named_function(),
            Token::Word("local") => self.declaration(),
            Token::Word("return") => self.returned_values(),
            Token::Word("const") if starts_declaration => self.declaration(),
            Token::Word("export") if starts_declaration => Some(()),
            Token::Word("type") if starts_declaration => self.skip_type_alias(),
            _ => {
                self.next -= 1;
                self.assignment_or_call()
            }
        }
    }

    fn block_and_end(&mut self) -> Option<()> {
        self.block()?;
        self.expect("end")
    }

    fn branches(&mut self) -> Option<()> {
        loop {
            self.expression()?;
            self.expect("then")?;
            self.block()?;
            if !self.accept("elseif") {
                return if self.accept("else") { self.block_and_end() } else { self.expect("end") };
            }
        }
    }

    fn for_loop(&mut self) -> Option<()> {
        let names = self.typed_names()?;
        let is_numeric = self.advance() == Token::Symbol("=");
        let range = self.expressions()?;
        let mut values = vec![self.unknown()];
        if !is_numeric {
            let table = self.iterated_table(&range);
            values.push(self.read(table, Key::Any));
        }
        let variables: Vec<_> = names.into_iter().map(|name| self.declare(name)).collect();
        self.assign_all(&variables, &values);
        self.expect("do")?;
        self.block_and_end()
    }

    fn declaration(&mut self) -> Option<()> {
        if self.accept("function") {
            let name = self.name()?;
            let variable = self.declare(name);
            let function = self.function(false)?;
            self.assign(variable, function);
            return Some(());
        }
        let names = self.typed_names()?;
        let values = if self.accept("=") { Some(self.expressions()?) } else { None };
        let variables: Vec<_> = names.into_iter().map(|name| self.declare(name)).collect();
        if let Some(values) = values {
            self.assign_all(&variables, &values);
        }
        Some(())
    }

    fn named_function(&mut self) -> Option<()> {
        let name = self.name()?;
        let mut target = self.variable(name);
        let mut is_method = false;
        while let Token::Symbol(separator @ ("." | ":")) = self.peek(0) {
            self.advance();
            is_method = separator == ":";
            let key = Key::Name(self.name()?);
            target = self.read(target, key);
        }
        let function = self.function(is_method)?;
        self.assign(target, function);
        Some(())
    }

    /// Parses a function from after its name.
    pub(super) fn function(&mut self, is_method: bool) -> Option<NodeId> {
        self.nested(|parser| {
            parser.skip_generics()?;
            parser.expect("(")?;
            let mut names = if is_method { vec!["self"] } else { Vec::new() };
            while !parser.accept(")") {
                if !parser.accept("...") {
                    names.push(parser.name()?);
                }
                parser.skip_annotation()?;
                parser.accept(",");
            }
            parser.skip_annotation()?;
            let parameters: Vec<_> = names.iter().map(|name| parser.declare(name)).collect();
            parser.parameters.extend(names.into_iter().zip(parameters.iter().copied()));
            let result = parser.add(Node::Variable);
            let outer_result = std::mem::replace(&mut parser.result, result);
            parser.block_and_end()?;
            parser.result = outer_result;
            Some(parser.add(Node::Function { parameters, result }))
        })
    }

    /// Only a function's first result is followed.
    fn returned_values(&mut self) -> Option<()> {
        if !self.is_at_end_of_block() && !self.accept(";") {
            let values = self.expressions()?;
            self.assign(self.result, values[0]);
        }
        Some(())
    }

    /// `continue` passes as an expression too.
    fn assignment_or_call(&mut self) -> Option<()> {
        let mut targets = vec![self.suffixed()?];
        while self.accept(",") {
            targets.push(self.suffixed()?);
        }
        if self.accept("=") {
            let values = self.expressions()?;
            self.assign_all(&targets, &values);
        } else if matches!(self.peek(0), Token::Symbol(symbol) if symbol.ends_with('=')) {
            self.advance();
            let operand = self.expression()?;
            let value = self.add(Node::Opaque(vec![targets[0], operand]));
            self.add(Node::Assign { variable: targets[0], value });
        }
        Some(())
    }

    fn assign_all(&mut self, targets: &[NodeId], values: &[NodeId]) {
        for (index, &target) in targets.iter().enumerate() {
            let value = values.get(index).copied().unwrap_or_else(|| self.unknown());
            self.assign(target, value);
        }
    }

    fn typed_names(&mut self) -> Option<Vec<&'a str>> {
        let mut names = Vec::new();
        loop {
            names.push(self.name()?);
            self.skip_annotation()?;
            if !self.accept(",") {
                return Some(names);
            }
        }
    }
}
