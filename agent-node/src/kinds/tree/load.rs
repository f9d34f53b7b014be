//! Turns a file's elements into one tree, in which every subtree is expanded in place.

use std::collections::BTreeMap;

use muss_files::{Diagnostic, Format, TooNew};

use super::{
    blackboard::{Blackboard, Scopes, braced},
    document::{self, MAX_DEPTH, Tag},
    models::Model,
    node::{Node, NodeKind, Status},
    ports::Ports,
    slips::Slips,
};
use crate::{
    facts::{Interest, NO_INTEREST},
    reasoner::phrase,
};

/// The version of BehaviorTree.CPP's XML that this release reads.
const FORMAT: Format = Format { subject: "this tree is of", newest: 4 };
/// A decision visits each node at most once, so this bounds its work too.
const MAX_NODES: usize = 4096;
const MAX_VALUE_BYTES: usize = 1000;
/// Tags that leave the node's type to their `ID`.
const CATEGORIES: [&str; 4] = ["Action", "Condition", "Control", "Decorator"];

pub(super) struct LoadedTree {
    /// Children come before their parents, so the root is last.
    pub nodes: Vec<Node>,
    pub blackboard: Blackboard,
    pub interest: Interest,
    pub warnings: Vec<Diagnostic>,
}

pub(super) fn load(file: &str, xml: &str) -> Result<LoadedTree, Diagnostic> {
    let root = document::parse(file, xml)?;
    check_version(&root)?;
    let mut loader = Loader {
        trees: trees(&root)?,
        loading: Vec::new(),
        nodes: Vec::new(),
        scopes: Scopes::new(),
        interest: NO_INTEREST,
        slips: Slips::default(),
    };
    let only = loader.trees.keys().next().copied().filter(|_| loader.trees.len() == 1);
    let main = root.attribute("main_tree_to_execute").or(only);
    let main =
        main.ok_or_else(|| root.error("<root> needs one <BehaviorTree>, or main_tree_to_execute to choose one"))?;
    loader.tree(main, &root, 0)?;
    let Loader { nodes, scopes, interest, slips, .. } = loader;
    Ok(LoadedTree { nodes, blackboard: scopes.blackboard, interest, warnings: slips.into_warnings() })
}

fn check_version(root: &Tag) -> Result<(), Diagnostic> {
    let Format { subject, newest } = FORMAT;
    let Some(other) = root.attribute("BTCPP_format").filter(|&version| version != newest.to_string()) else {
        return Ok(());
    };
    let error = root.error(format!("{subject} BTCPP_format {other}, and this muss reads {newest}"));
    let is_newer = other.parse().is_ok_and(|version: u64| FORMAT.check(version).is_err());
    Err(if is_newer { error.help(TooNew::HELP) } else { error })
}

/// Each tree's top node, by the tree's ID.
fn trees(root: &Tag) -> Result<BTreeMap<&str, &Tag>, Diagnostic> {
    let mut trees = BTreeMap::new();
    for tag in root.children.iter().filter(|tag| tag.name != "TreeNodesModel") {
        let id = tag.attribute("ID").unwrap_or_default();
        match (tag.name.as_str(), &tag.children[..]) {
            ("BehaviorTree", [_]) if trees.contains_key(id) => {
                return Err(tag.error(format!("there are two trees with the ID \"{id}\"")));
            }
            ("BehaviorTree", [top]) => trees.insert(id, top),
            ("BehaviorTree", _) => return Err(tag.error("a <BehaviorTree> has exactly one node at its top")),
            ("include", _) => return Err(tag.error("a brain is one file, and cannot include another")),
            (other, _) => return Err(tag.unknown("element", other, ["BehaviorTree", "TreeNodesModel"])),
        };
    }
    Ok(trees)
}

struct Loader<'a> {
    trees: BTreeMap<&'a str, &'a Tag>,
    /// The IDs of the trees that are being expanded, outermost first.
    loading: Vec<&'a str>,
    nodes: Vec<Node>,
    scopes: Scopes,
    interest: Interest,
    slips: Slips<'a>,
}

impl<'a> Loader<'a> {
    fn tree(&mut self, id: &'a str, referrer: &Tag, depth: usize) -> Result<usize, Diagnostic> {
        let top = *self.trees.get(id).ok_or_else(|| referrer.unknown("tree", id, self.trees.keys().copied()))?;
        if self.loading.contains(&id) {
            return Err(referrer.error(format!("the tree \"{id}\" contains itself")));
        }
        self.loading.push(id);
        let node = self.node(top, depth);
        self.loading.pop();
        node
    }

    fn node(&mut self, tag: &'a Tag, depth: usize) -> Result<usize, Diagnostic> {
        check_attributes(tag)?;
        if depth == MAX_DEPTH {
            return Err(tag.error(format!("nodes nest more than {MAX_DEPTH} deep")));
        }
        let mut node = if tag.name == "SubTree" { self.subtree(tag, depth)? } else { self.built_in_node(tag, depth)? };
        if self.nodes.len() == MAX_NODES {
            return Err(tag.error(format!("a tree may have at most {MAX_NODES} nodes, with its subtrees")));
        }
        if let Some(name) = tag.attribute("name") {
            node.label = Some(name.into());
        }
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    fn built_in_node(&mut self, tag: &'a Tag, depth: usize) -> Result<Node, Diagnostic> {
        let model = model_of(tag)?;
        let Self { scopes, interest, slips, .. } = self;
        let kind = Ports { tag, scopes, interest, slips }.kind(model.name)?;
        let children = tag.children.iter().map(|child| self.node(child, depth + 1)).collect::<Result<_, _>>()?;
        let subject = tag.attribute("goal").or(tag.attribute("request"));
        let label = match subject {
            Some(subject) => Some(format!("{} {subject}", model.name)),
            None if tag.children.is_empty() => Some(model.name.into()),
            None => None,
        };
        Ok(Node { kind, label, line: tag.line, children })
    }

    fn subtree(&mut self, tag: &'a Tag, depth: usize) -> Result<Node, Diagnostic> {
        let id = tag.attribute("ID").filter(|_| tag.children.is_empty());
        let id = id.ok_or_else(|| tag.error("a <SubTree> has an ID and no children"))?;
        let mut keys = BTreeMap::new();
        for (port, text) in tag.attributes.iter().filter(|(name, _)| is_port(name)) {
            let key = match braced(text) {
                Some("=") => self.scopes.key(port),
                Some(name) => self.scopes.key(name),
                None => {
                    let key = self.scopes.entry(Some(phrase::word(text)));
                    self.slips.note_set(key, port);
                    key
                }
            };
            keys.insert(port.clone(), key);
        }
        self.scopes.enter(keys, matches!(tag.attribute("_autoremap"), Some("true" | "1")));
        let top = self.tree(id, tag, depth + 1)?;
        self.scopes.leave();
        let kind = NodeKind::Map { success: Status::Success, failure: Status::Failure };
        Ok(Node { kind, label: Some(id.into()), line: tag.line, children: vec![top] })
    }
}

fn is_port(attribute: &str) -> bool {
    !["ID", "name"].contains(&attribute) && !attribute.starts_with('_')
}

fn check_attributes(tag: &Tag) -> Result<(), Diagnostic> {
    const SCRIPTS: [&str; 8] =
        ["_skipIf", "_failureIf", "_successIf", "_while", "_onSuccess", "_onFailure", "_onHalted", "_post"];
    if let Some(script) = SCRIPTS.iter().find(|script| tag.attribute(script).is_some()) {
        return Err(tag.error(format!("{script} is a script, and muss runs none; use <Compare> or <Is>")));
    }
    if tag.attributes.iter().any(|(name, value)| name.len() + value.len() > MAX_VALUE_BYTES) {
        return Err(tag.error(format!("an attribute may have at most {MAX_VALUE_BYTES} bytes")));
    }
    Ok(())
}

/// Finds the tag's type of node, and checks its ports and its number of children.
fn model_of(tag: &Tag) -> Result<&'static Model, Diagnostic> {
    let name = tag.attribute("ID").filter(|_| CATEGORIES.contains(&tag.name.as_str())).unwrap_or(&tag.name);
    if ["Script", "ScriptCondition", "Precondition"].contains(&name) {
        return Err(tag.error(format!("<{name}> is a script, and muss runs none; use <Compare> or <SetBlackboard>")));
    }
    let model = Model::all().find(|model| model.name == name);
    let names = Model::all().map(|model| model.name).chain(["SubTree"]);
    let model = model.ok_or_else(|| tag.unknown("node", name, names))?;
    let mut ports = tag.attributes.iter().map(|(port, _)| port).filter(|port| is_port(port));
    if let Some(port) = ports.find(|port| model.ports().all(|known| known != *port)) {
        return Err(tag.unknown(&format!("{name} port"), port, model.ports()));
    }
    let wanted = match (*model.children.start(), *model.children.end()) {
        _ if model.children.contains(&tag.children.len()) => return Ok(model),
        (least, usize::MAX) => format!("at least {least}"),
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least} or {most}"),
    };
    Err(tag.error(format!("<{name}> has {} children, and takes {wanted}", tag.children.len())))
}
