//! Who imports whom, and the circles in that.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(crate) struct Graph {
    /// For each importer and imported, the first import that joins them.
    edges: BTreeMap<(String, String), String>,
}

impl Graph {
    pub(crate) fn add(&mut self, from: &str, to: &str, example: &str) {
        if from != to {
            self.edges.entry((from.into(), to.into())).or_insert(example.into());
        }
    }

    pub(crate) fn has_edge(&self, from: &str, to: &str) -> bool {
        self.edges.contains_key(&(from.into(), to.into()))
    }

    /// Describes each group of nodes that all reach each other, with the imports that join them.
    pub(crate) fn circles(&self) -> Vec<String> {
        let mut groups = BTreeSet::new();
        for (node, _) in self.edges.keys() {
            let reached = self.reached_from(node).into_iter();
            let group: Vec<&str> = reached.filter(|other| self.reached_from(other).contains(node.as_str())).collect();
            if !group.is_empty() {
                groups.insert(group);
            }
        }
        groups.iter().map(|group| self.describe(group)).collect()
    }

    fn reached_from<'a>(&'a self, start: &'a str) -> BTreeSet<&'a str> {
        let mut reached = BTreeSet::new();
        let mut open = vec![start];
        while let Some(node) = open.pop() {
            for (from, to) in self.edges.keys() {
                if from == node && reached.insert(to.as_str()) {
                    open.push(to);
                }
            }
        }
        reached
    }

    fn describe(&self, group: &[&str]) -> String {
        let mut text = format!("a circle among {}\n", group.join(", "));
        for ((from, to), example) in &self.edges {
            if group.contains(&from.as_str()) && group.contains(&to.as_str()) {
                text += &format!("  {from} -> {to}: {example}\n");
            }
        }
        text
    }
}
