//! A crate's tree of modules, and the module that each path leads to once re-exports are followed.
//!
//! A call of a method names no module, so it counts only through the import of its type or trait.

use std::{collections::BTreeMap, fs, path::Path};

use proc_macro2::TokenStream;

use crate::{
    graph::Graph,
    source::{Module, Segments},
};

/// Stands for the items in `lib.rs` or `main.rs`.
const ROOT: &str = "(root)";
/// No real chain of re-exports is longer. The limit ends the search where an import names itself, as `use glam;` does.
const MAX_REEXPORTS: u32 = 8;

#[derive(Default)]
pub(crate) struct Crate {
    modules: BTreeMap<Segments, Module>,
}

impl Crate {
    pub(crate) fn read(root: &Path) -> Self {
        let mut tree = Self::default();
        tree.add(Vec::new(), tokens_of(root), root.parent().unwrap());
        tree
    }

    /// Adds a module and those below it. `folder` holds the files of its children.
    fn add(&mut self, path: Segments, body: TokenStream, folder: &Path) {
        let module = Module::parse(body);
        for (name, body) in &module.children {
            let own_folder = folder.join(name);
            let flat_file = own_folder.with_extension("rs");
            let file = if flat_file.exists() { flat_file } else { own_folder.join("mod.rs") };
            let body = body.clone().unwrap_or_else(|| tokens_of(&file));
            self.add([&path[..], std::slice::from_ref(name)].concat(), body, &own_folder);
        }
        self.modules.insert(path, module);
    }

    /// Every path that the code outside tests mentions, each with its module.
    pub(crate) fn mentions(&self) -> impl Iterator<Item = (&Segments, &Segments)> {
        self.modules.iter().flat_map(|(name, module)| module.mentions.iter().map(move |path| (name, path)))
    }

    pub(crate) fn imports_among_top_modules(&self) -> Graph {
        self.imports(|module| Some(module.first().map_or(ROOT, String::as_str)))
    }

    /// The parent's own file is left out: it may both define what its children share and choose among them.
    pub(crate) fn imports_among_children_of(&self, parent: &str) -> Option<Graph> {
        let parent: Segments = parent.split("::").map(String::from).collect();
        self.modules.get(&parent)?;
        Some(self.imports(|module| Some(module.strip_prefix(&parent[..])?.first()?.as_str())))
    }

    /// `node_of` gives the node of the graph that a module belongs to, if any.
    fn imports(&self, node_of: impl Fn(&[String]) -> Option<&str>) -> Graph {
        let mut graph = Graph::default();
        for (importer, module) in &self.modules {
            for path in &module.mentions {
                // A lone word that is also a child module's name is a variable or a field.
                if matches!(&path[..], [word] if module.children.contains_key(word)) {
                    continue;
                }
                if let Some((imported, _)) = self.resolve(importer, path, MAX_REEXPORTS)
                    && let (Some(from), Some(to)) = (node_of(importer), node_of(&imported))
                {
                    let place = if importer.is_empty() { ROOT.into() } else { importer.join("::") };
                    graph.add(from, to, &format!("{place} uses {}", path.join("::")));
                }
            }
        }
        graph
    }

    /// The module that a path names or that defines its item, and whether it names the module itself.
    /// A path into another crate, or a local name, gives nothing.
    fn resolve(&self, start: &[String], path: &[String], reexports_left: u32) -> Option<(Segments, bool)> {
        let mut current = start.to_vec();
        for (index, segment) in path.iter().enumerate() {
            match segment.as_str() {
                "crate" => current.clear(),
                "self" => {}
                "super" => current.truncate(current.len().checked_sub(1)?),
                name => match self.look_up(&current, name, reexports_left) {
                    Some((module, true)) => current = module,
                    Some(item) => return Some(item),
                    // A macro may have defined it, unless it is re-exported from another crate.
                    None if index > 0 && !self.modules[&current].aliases.contains_key(name) => {
                        return Some((current, false));
                    }
                    None => return None,
                },
            }
        }
        Some((current, true))
    }

    fn look_up(&self, path: &[String], name: &str, reexports_left: u32) -> Option<(Segments, bool)> {
        let module = &self.modules[path];
        if module.children.contains_key(name) {
            return Some(([path, &[name.to_owned()]].concat(), true));
        }
        if module.items.contains(name) {
            return Some((path.to_vec(), false));
        }
        let reexports_left = reexports_left.checked_sub(1)?;
        if let Some(target) = module.aliases.get(name) {
            return self.resolve(path, target, reexports_left);
        }
        module.globs.iter().find_map(|glob| match self.resolve(path, glob, reexports_left)? {
            (source, true) => self.look_up(&source, name, reexports_left),
            (_, false) => None,
        })
    }
}

fn tokens_of(file: &Path) -> TokenStream {
    let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    text.parse().unwrap()
}
