//! What the functions of Lua's library do with the values that they are given.

use std::collections::BTreeSet;

use super::{Key, Node, NodeId, Parser};

impl<'a> Parser<'a> {
    pub(super) fn call(&mut self, function: NodeId, arguments: Vec<NodeId>) -> NodeId {
        let line = self.line();
        match (self.library_name(function), &arguments[..]) {
            (Some("format"), &[pattern, ..]) if matches!(self.nodes[pattern], Node::Text { .. }) => {
                return self.text_that_starts_with(pattern, arguments, |text| text.split('%').next().unwrap_or(text));
            }
            (Some("insert"), &[table, .., value]) => _ = self.add(Node::Write { table, key: Key::Any, value, line }),
            (Some("rawset" | "setmetatable"), &[table, ..]) => {
                let value = self.unknown();
                self.add(Node::Write { table, key: Key::Any, value, line });
            }
            (Some("sort"), &[table, function]) => {
                let element = self.read(table, Key::Any);
                self.add(Node::Call { function, arguments: vec![element; 2] });
            }
            (Some("pcall"), [function, arguments @ ..]) => {
                self.add(Node::Call { function: *function, arguments: arguments.to_vec() });
            }
            _ => {}
        }
        self.add(Node::Call { function, arguments })
    }

    /// The table that `for … in RANGE` goes through.
    pub(super) fn iterated_table(&self, range: &[NodeId]) -> NodeId {
        match (&self.nodes[range[0]], range) {
            (Node::Call { function, arguments }, _)
                if matches!(self.library_name(*function), Some("ipairs" | "pairs")) =>
            {
                arguments.first().copied().unwrap_or(range[0])
            }
            (_, &[next, table, ..]) if self.library_name(next) == Some("next") => table,
            _ => range[0],
        }
    }

    /// The last word of what may be a function of the library, such as `insert` of `table.insert`.
    fn library_name(&self, function: NodeId) -> Option<&'a str> {
        const GLOBALS: [&str; 6] = ["ipairs", "pairs", "next", "pcall", "rawset", "setmetatable"];
        match self.nodes[function] {
            Node::Read { key: Key::Name(name), .. } => Some(name),
            _ => GLOBALS.into_iter().find(|name| self.globals.get(name) == Some(&function)),
        }
    }

    /// A global that the file never assigns is the library's, and may be anything.
    pub(super) fn close_globals(&mut self) {
        let assigned = |node: &Node| if let Node::Assign { variable, .. } = *node { Some(variable) } else { None };
        let assigned: BTreeSet<_> = self.nodes.iter().filter_map(assigned).collect();
        for &global in self.globals.values().filter(|global| !assigned.contains(global)) {
            self.nodes[global] = Node::Opaque(Vec::new());
        }
    }
}
