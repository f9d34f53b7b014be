//! Slips in a scenario's hooks: a field or a method that `game` does not have.

use std::collections::BTreeSet;

use muss_files::{Diagnostic, Span, suggest};

use super::{
    MAX_CHECKED_BYTES,
    graph::{Key, Node},
    parse::parse,
};
use crate::reasoner::MAX_SLIPS;

/// Finds each `game:NAME` and `game.NAME` whose name is not `known`, in order of line. Only a function's parameter
/// counts as `game`, and only if nothing is assigned to it. A file that cannot be parsed has no slips.
pub fn game_slips(file: &str, source: &str, known: &[&str]) -> Vec<Diagnostic> {
    let Some(graph) = Some(source).filter(|source| source.len() <= MAX_CHECKED_BYTES).and_then(parse) else {
        return Vec::new();
    };
    let mut games: BTreeSet<_> =
        graph.parameters.iter().filter(|(name, _)| *name == "game").map(|&(_, id)| id).collect();
    for node in &graph.nodes {
        // A function that writes to its `game` has a table of the scenario's own, such as the one of hooks.
        if let Node::Assign { variable, .. } | Node::Write { table: variable, .. } = node {
            games.remove(variable);
        }
    }
    let slip = |node: &Node| match *node {
        Node::Read { table, key: Key::Name(name), line } if games.contains(&table) && !known.contains(&name) => {
            let reason = format!("game has no \"{name}\"");
            Some(Diagnostic::new(file, Span::Line(line), reason).help(suggest(name, known.iter().copied())))
        }
        _ => None,
    };
    graph.nodes.iter().filter_map(slip).take(MAX_SLIPS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(source: &str) -> Vec<Span> {
        game_slips("a.lua", source, &["score", "time"]).into_iter().map(|slip| slip.span).collect()
    }

    #[test]
    fn only_an_unknown_name_on_a_parameter_called_game_is_a_slip() {
        let source = "local game = { rounds = 3 }
            function game.tick(game)
              game:score('blue', if game.time > 1 then 1 else 2) -- game:comment()
              game:scroe('blue')
              each(function() print(`{game.tiem}`, 'game.text', other.game.field) end)
              do local game = {} print(game.own) end
            end
            local function add_hooks(game) game.start = game.tick end
            return { game = game, rounds = game.rounds }";
        assert_eq!(lines(source), [Span::Line(4), Span::Line(5)]);
        assert_eq!(game_slips("a.lua", source, &["score"])[1].help.as_deref(), Some("did you mean \"score\"?"));
        assert_eq!(lines("function(game) game:"), []);
    }
}
