//! A Lua file, reduced to where its values come from and go to. The order of statements is left out.

/// The index of a node.
pub(super) type NodeId = usize;

pub(super) struct Graph<'a> {
    pub nodes: Vec<Node<'a>>,
    /// The variable that holds what the file returns.
    pub result: NodeId,
    /// Of every function, each with its name.
    pub parameters: Vec<(&'a str, NodeId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key<'a> {
    Name(&'a str),
    /// An entry without a name in a table's braces, from 1.
    Position(usize),
    /// A number, or whatever is computed.
    Any,
}

/// An expression, a variable or an assignment.
pub(super) enum Node<'a> {
    /// `nil`, `true` or `false`.
    Nothing,
    /// Something whose value is not followed, such as a sum. It is computed from these operands.
    Opaque(Vec<NodeId>),
    /// If it is not whole, something that is computed follows these words.
    Text {
        text: &'a str,
        is_whole: bool,
        line: usize,
    },
    /// A variable, a parameter or a function's result.
    Variable,
    Either(NodeId, NodeId),
    /// `==` or `~=`.
    Comparison(NodeId, NodeId),
    Table,
    Read {
        table: NodeId,
        key: Key<'a>,
        line: usize,
    },
    Function {
        parameters: Vec<NodeId>,
        result: NodeId,
    },
    Call {
        function: NodeId,
        arguments: Vec<NodeId>,
    },
    Assign {
        variable: NodeId,
        value: NodeId,
    },
    Write {
        table: NodeId,
        key: Key<'a>,
        value: NodeId,
        line: usize,
    },
}
