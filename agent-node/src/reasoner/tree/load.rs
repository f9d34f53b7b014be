//! From a file's elements to one tree, with every subtree written out in its place.

use std::collections::BTreeMap;

use super::{
    blackboard::{Blackboard, Scopes, braced},
    document::{self, Flaw, MAX_DEPTH, Tag},
    models::Model,
    node::{Node, Role, Status},
    ports::Ports,
};
use crate::{
    facts::{Interest, Kind},
    reasoner::phrase,
};

/// The form of BehaviorTree.CPP's XML that this release reads.
const FORMAT: &str = "4";
/// A decision visits each node at most once, so this bounds its work too.
const MAX_NODES: usize = 4096;
const MAX_VALUE_BYTES: usize = 1000;
/// Tags that leave the node's type to their `ID`.
const CATEGORIES: [&str; 4] = ["Action", "Condition", "Control", "Decorator"];

pub(super) struct Shape {
    /// Children come before their parents, so the root is last.
    pub nodes: Vec<Node>,
    pub blackboard: Blackboard,
    pub interest: Interest,
}

pub(super) fn load(xml: &str) -> Result<Shape, Flaw> {
    let root = document::parse(xml)?;
    if let Some(other) = root.attribute("BTCPP_format").filter(|&format| format != FORMAT) {
        let help = (other > FORMAT).then(|| "use a newer muss".into());
        return Err(Flaw {
            help,
            ..root.flaw(format!("this tree is of BTCPP_format {other}, and this muss reads {FORMAT}"))
        });
    }
    let mut loader = Loader {
        trees: trees(&root)?,
        underway: Vec::new(),
        nodes: Vec::new(),
        scopes: Scopes::new(),
        interest: [None; Kind::ALL.len()],
    };
    let only = loader.trees.keys().next().copied().filter(|_| loader.trees.len() == 1);
    let main = root.attribute("main_tree_to_execute").or(only);
    let main =
        main.ok_or_else(|| root.flaw("<root> needs one <BehaviorTree>, or main_tree_to_execute to choose one"))?;
    loader.tree(main, &root, 0)?;
    Ok(Shape { nodes: loader.nodes, blackboard: loader.scopes.blackboard, interest: loader.interest })
}

/// Each tree's top node, by the tree's ID.
fn trees(root: &Tag) -> Result<BTreeMap<&str, &Tag>, Flaw> {
    let mut trees = BTreeMap::new();
    for tag in root.children.iter().filter(|tag| tag.name != "TreeNodesModel") {
        let id = tag.attribute("ID").unwrap_or_default();
        match (tag.name.as_str(), &tag.children[..]) {
            ("BehaviorTree", [_]) if trees.contains_key(id) => {
                return Err(tag.flaw(format!("there are two trees with the ID \"{id}\"")));
            }
            ("BehaviorTree", [top]) => trees.insert(id, top),
            ("BehaviorTree", _) => return Err(tag.flaw("a <BehaviorTree> has exactly one node at its top")),
            ("include", _) => return Err(tag.flaw("a brain is one file, and cannot include another")),
            (other, _) => return Err(tag.unknown("element", other, ["BehaviorTree", "TreeNodesModel"])),
        };
    }
    Ok(trees)
}

struct Loader<'a> {
    trees: BTreeMap<&'a str, &'a Tag>,
    underway: Vec<&'a str>,
    nodes: Vec<Node>,
    scopes: Scopes,
    interest: Interest,
}

impl<'a> Loader<'a> {
    fn tree(&mut self, id: &'a str, user: &Tag, depth: usize) -> Result<usize, Flaw> {
        let top = *self.trees.get(id).ok_or_else(|| user.unknown("tree", id, self.trees.keys().copied()))?;
        if self.underway.contains(&id) {
            return Err(user.flaw(format!("the tree \"{id}\" contains itself")));
        }
        self.underway.push(id);
        let node = self.node(top, depth);
        self.underway.pop();
        node
    }

    fn node(&mut self, tag: &'a Tag, depth: usize) -> Result<usize, Flaw> {
        check_attributes(tag)?;
        if depth == MAX_DEPTH {
            return Err(tag.flaw(format!("nodes nest more than {MAX_DEPTH} deep")));
        }
        let mut node = if tag.name == "SubTree" { self.subtree(tag, depth)? } else { self.modelled(tag, depth)? };
        if self.nodes.len() == MAX_NODES {
            return Err(tag.flaw(format!("a tree may have at most {MAX_NODES} nodes, with its subtrees")));
        }
        node.label = tag.attribute("name").map(Into::into).or(node.label);
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    fn modelled(&mut self, tag: &'a Tag, depth: usize) -> Result<Node, Flaw> {
        let model = model_of(tag)?;
        let role = Ports { tag, scopes: &mut self.scopes, interest: &mut self.interest }.role(model.name)?;
        let children = tag.children.iter().map(|child| self.node(child, depth + 1)).collect::<Result<_, _>>()?;
        let subject = tag.attribute("goal").or(tag.attribute("request"));
        let label = subject.map(|subject| format!("{} {subject}", model.name));
        let label = label.or_else(|| tag.children.is_empty().then(|| model.name.into()));
        Ok(Node { role, label, line: tag.line, children })
    }

    fn subtree(&mut self, tag: &'a Tag, depth: usize) -> Result<Node, Flaw> {
        let id = tag.attribute("ID").filter(|_| tag.children.is_empty());
        let id = id.ok_or_else(|| tag.flaw("a <SubTree> has an ID and no children"))?;
        let mut keys = BTreeMap::new();
        for (port, text) in tag.attributes.iter().filter(|(name, _)| is_port(name)) {
            let key = match braced(text) {
                Some("=") => self.scopes.key(port),
                Some(name) => self.scopes.key(name),
                None => self.scopes.entry(Some(phrase::word(text))),
            };
            keys.insert(port.clone(), key);
        }
        self.scopes.enter(keys, matches!(tag.attribute("_autoremap"), Some("true" | "1")));
        let top = self.tree(id, tag, depth + 1)?;
        self.scopes.leave();
        let role = Role::Map { success: Status::Success, failure: Status::Failure };
        Ok(Node { role, label: Some(id.into()), line: tag.line, children: vec![top] })
    }
}

fn is_port(attribute: &str) -> bool {
    !["ID", "name"].contains(&attribute) && !attribute.starts_with('_')
}

fn check_attributes(tag: &Tag) -> Result<(), Flaw> {
    const SCRIPTS: [&str; 8] =
        ["_skipIf", "_failureIf", "_successIf", "_while", "_onSuccess", "_onFailure", "_onHalted", "_post"];
    if let Some(script) = SCRIPTS.iter().find(|script| tag.attribute(script).is_some()) {
        return Err(tag.flaw(format!("{script} is a script, and muss runs none; use <Compare> or <Is>")));
    }
    match tag.attributes.iter().find(|(name, value)| name.len() + value.len() > MAX_VALUE_BYTES) {
        Some(_) => Err(tag.flaw(format!("an attribute may have at most {MAX_VALUE_BYTES} bytes"))),
        None => Ok(()),
    }
}

/// The tag's type of node, which its ports and children fit.
fn model_of(tag: &Tag) -> Result<&'static Model, Flaw> {
    let name = tag.attribute("ID").filter(|_| CATEGORIES.contains(&tag.name.as_str())).unwrap_or(&tag.name);
    if ["Script", "ScriptCondition", "Precondition"].contains(&name) {
        return Err(tag.flaw(format!("<{name}> is a script, and muss runs none; use <Compare> or <SetBlackboard>")));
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
    Err(tag.flaw(format!("<{name}> has {} children, and takes {wanted}", tag.children.len())))
}
