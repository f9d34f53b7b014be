//! Parses Luau into a [`Graph`]. Each method gives `None` for syntax that it does not know.

mod expressions;
mod library;
mod statements;
mod types;

use std::collections::BTreeMap;

use super::{
    graph::{Graph, Key, Node, NodeId},
    tokens::{Token, tokens},
};

/// A file whose blocks and expressions nest deeper than this is not checked.
const MAX_NESTING: usize = 100;

pub(super) fn parse(source: &str) -> Option<Graph<'_>> {
    let mut parser = Parser { tokens: tokens(source)?, ..Parser::default() };
    parser.result = parser.add(Node::Variable);
    parser.block()?;
    parser.close_globals();
    (parser.peek(0) == Token::End).then_some(Graph {
        nodes: parser.nodes,
        result: parser.result,
        parameters: parser.parameters,
    })
}

#[derive(Default)]
struct Parser<'a> {
    tokens: Vec<(Token<'a>, usize)>,
    next: usize,
    nodes: Vec<Node<'a>>,
    /// Those in scope, innermost last.
    locals: Vec<(&'a str, NodeId)>,
    parameters: Vec<(&'a str, NodeId)>,
    globals: BTreeMap<&'a str, NodeId>,
    /// The variable for what the function that is being parsed returns.
    result: NodeId,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens.get(self.next + ahead).map_or(Token::End, |&(token, _)| token)
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek(0);
        self.next += 1;
        token
    }

    /// The line of the token that was taken last.
    fn line(&self) -> usize {
        self.tokens.get(self.next.saturating_sub(1)).map_or(1, |&(_, line)| line)
    }

    /// Takes a keyword or a symbol, if it comes next.
    fn accept(&mut self, wanted: &str) -> bool {
        let is_next = matches!(self.peek(0), Token::Word(text) | Token::Symbol(text) if text == wanted);
        self.next += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, wanted: &str) -> Option<()> {
        self.accept(wanted).then_some(())
    }

    fn name(&mut self) -> Option<&'a str> {
        if let Token::Word(name) = self.advance() { Some(name) } else { None }
    }

    /// Parses one level further in. The locals that are declared there end with it.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == MAX_NESTING {
            return None;
        }
        let outer_locals = self.locals.len();
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        self.locals.truncate(outer_locals);
        parsed
    }

    fn add(&mut self, node: Node<'a>) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn unknown(&mut self) -> NodeId {
        self.add(Node::Opaque(Vec::new()))
    }

    fn read(&mut self, table: NodeId, key: Key<'a>) -> NodeId {
        self.add(Node::Read { table, key, line: self.line() })
    }

    fn declare(&mut self, name: &'a str) -> NodeId {
        let variable = self.add(Node::Variable);
        self.locals.push((name, variable));
        variable
    }

    fn variable(&mut self, name: &'a str) -> NodeId {
        let local = self.locals.iter().rfind(|&&(known, _)| known == name).map(|&(_, variable)| variable);
        local.or(self.globals.get(name).copied()).unwrap_or_else(|| {
            let global = self.add(Node::Variable);
            self.globals.insert(name, global);
            global
        })
    }

    /// The target is a variable, or what was parsed as the reading of a field.
    fn assign(&mut self, target: NodeId, value: NodeId) {
        match self.nodes[target] {
            Node::Read { table, key, line } => self.nodes[target] = Node::Write { table, key, value, line },
            _ => _ = self.add(Node::Assign { variable: target, value }),
        }
    }
}
