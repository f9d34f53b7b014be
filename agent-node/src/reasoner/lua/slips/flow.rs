//! Finds every value that each expression of a file may have, by passing values along until nothing changes.

use std::{
    cell::Cell,
    collections::{BTreeMap, BTreeSet},
};

use super::{
    graph::{Graph, Key, Node, NodeId},
    shape::Shape,
};

/// A file that takes more steps than this is not checked. The built-in brains take a few thousand.
const MAX_STEPS: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    /// The text, table or function that is written at this node.
    Literal(NodeId),
    Known(Shape),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Value {
    pub origin: Origin,
    /// It is false once the value has passed through a parameter or a computed key. Those merge values that may never
    /// meet in play.
    pub is_certain: bool,
}

impl Value {
    fn of(origin: Origin) -> Self {
        Self { origin, is_certain: matches!(origin, Origin::Literal(_)) }
    }

    pub(super) fn certain_if(self, is_certain: bool) -> Self {
        Self { is_certain: self.is_certain && is_certain, ..self }
    }
}

pub(super) type Values = BTreeSet<Value>;

pub(super) struct Flow<'a> {
    pub graph: &'a Graph<'a>,
    values: Vec<Values>,
    /// For each table: the keys that the file writes, each with its nodes of kind `Write`.
    writes: BTreeMap<Origin, BTreeSet<(Key<'a>, NodeId)>>,
    has_changed: bool,
    steps: Cell<usize>,
}

impl<'a> Flow<'a> {
    pub(super) fn new(graph: &'a Graph<'a>) -> Self {
        let values = vec![Values::new(); graph.nodes.len()];
        Self { graph, values, writes: BTreeMap::new(), has_changed: false, steps: Cell::new(0) }
    }

    /// `None` if that takes too long.
    pub(super) fn settle(&mut self) -> Option<()> {
        loop {
            for node in 0..self.graph.nodes.len() {
                self.update(node);
                if self.spend(1) > MAX_STEPS {
                    return None;
                }
            }
            if !std::mem::take(&mut self.has_changed) {
                return Some(());
            }
        }
    }

    /// Records that the mind calls these functions with `know`.
    pub(super) fn call_with_know(&mut self, functions: &Values) {
        for function in functions {
            if let Some(Node::Function { parameters, .. }) = self.literal(function)
                && let Some(&know) = parameters.first()
            {
                self.add(know, [Value::of(Origin::Known(Shape::Know))]);
            }
        }
    }

    pub(super) fn values(&self, node: NodeId) -> &Values {
        self.spend(self.values[node].len());
        &self.values[node]
    }

    pub(super) fn literal(&self, value: &Value) -> Option<&'a Node<'a>> {
        if let Origin::Literal(node) = value.origin { Some(&self.graph.nodes[node]) } else { None }
    }

    /// The keys that the file gives a table, each with the node of its value and its line.
    pub(super) fn entries(&self, table: Origin) -> impl Iterator<Item = (Key<'a>, NodeId, usize)> {
        let writes = self.writes.get(&table).into_iter().flatten();
        writes.take_while(|_| self.spend(1) <= MAX_STEPS).filter_map(|&(key, write)| match self.graph.nodes[write] {
            Node::Write { value, line, .. } => Some((key, value, line)),
            _ => None,
        })
    }

    /// What these tables may hold under a key.
    pub(super) fn read(&self, tables: &Values, key: Key) -> Values {
        let mut found = Values::new();
        for table in tables {
            for (written, value, _) in self.entries(table.origin) {
                if written == key || written == Key::Any || key == Key::Any {
                    let is_certain = table.is_certain && written == key && key != Key::Any;
                    found.extend(self.values(value).iter().map(|value| value.certain_if(is_certain)));
                }
            }
            let given = match (table.origin, key) {
                (Origin::Literal(node), _) if matches!(self.graph.nodes[node], Node::Table) => continue,
                (Origin::Known(shape), Key::Name(name)) => shape.field(name).map_or(Origin::Unknown, Origin::Known),
                (Origin::Known(Shape::List(record)), _) => Origin::Known(Shape::Record(record)),
                _ => Origin::Unknown,
            };
            found.insert(Value::of(given));
        }
        found
    }

    /// What these functions may return.
    pub(super) fn results(&self, functions: &Values) -> Values {
        let mut results = Values::new();
        for function in functions {
            match self.literal(function) {
                Some(&Node::Function { result, .. }) => {
                    results.extend(self.values(result).iter().map(|value| value.certain_if(function.is_certain)));
                }
                _ => _ = results.insert(Value::of(Origin::Unknown)),
            }
        }
        results
    }

    fn update(&mut self, node: NodeId) {
        match self.graph.nodes[node] {
            Node::Nothing | Node::Variable => {}
            Node::Opaque(_) | Node::Comparison(..) => self.add(node, [Value::of(Origin::Unknown)]),
            Node::Text { .. } | Node::Table | Node::Function { .. } => {
                self.add(node, [Value::of(Origin::Literal(node))]);
            }
            Node::Either(one, other) => self.add(node, self.values(one) | self.values(other)),
            Node::Assign { variable, value } => self.add(variable, self.values(value).clone()),
            Node::Read { table, key, .. } => self.add(node, self.read(self.values(table), key)),
            Node::Write { table, key, .. } => {
                for table in self.values(table).clone().into_iter().filter(|table| table.origin != Origin::Unknown) {
                    self.has_changed |= self.writes.entry(table.origin).or_default().insert((key, node));
                }
            }
            Node::Call { function, ref arguments } => {
                let functions = self.values(function).clone();
                for function in &functions {
                    self.pass(arguments, function);
                }
                self.add(node, self.results(&functions));
            }
        }
    }

    fn pass(&mut self, arguments: &[NodeId], function: &Value) {
        let Some(Node::Function { parameters, .. }) = self.literal(function) else { return };
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            let passed: Vec<_> = self.values(argument).iter().map(|value| value.certain_if(false)).collect();
            self.add(parameter, passed);
        }
    }

    fn add(&mut self, node: NodeId, values: impl IntoIterator<Item = Value>) {
        for value in values {
            self.has_changed |= self.values[node].insert(value);
        }
    }

    /// Whether it has taken too many steps, so that what it has given since is incomplete.
    pub(super) fn is_exhausted(&self) -> bool {
        self.steps.get() > MAX_STEPS
    }

    /// Gives the steps taken so far.
    fn spend(&self, steps: usize) -> usize {
        self.steps.set(self.steps.get() + steps);
        self.steps.get()
    }
}
