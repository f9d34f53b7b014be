//! `defmodule`, and which names each module sees.

use super::Compiler;
use crate::error::Fault;
use crate::limits::MAX_MODULES;
use crate::program::{MAIN, Module};
use crate::syntax::Form;
use crate::text::Text;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Template,
    Global,
    Function,
}

type Name = (Kind, Text);

/// The names that an `import` or an `export` lets through.
#[derive(Default)]
struct Port {
    kinds: BTreeSet<Kind>,
    names: BTreeSet<Name>,
}

impl Port {
    fn admits(&self, name: &Name) -> bool {
        self.kinds.contains(&name.0) || self.names.contains(name)
    }

    fn extend(&mut self, form: &Form, items: &[Form]) -> Result<(), Fault> {
        let (kind, names) = match items {
            [all] if all.is_marker("ALL") => {
                self.kinds.extend([Kind::Template, Kind::Global, Kind::Function]);
                return Ok(());
            }
            [none] | [_, none] if none.is_marker("NONE") => return Ok(()),
            [kind, names @ ..] if kind.is("deftemplate") => (Kind::Template, names),
            [kind, names @ ..] if kind.is("defglobal") => (Kind::Global, names),
            [kind, names @ ..] if kind.is("deffunction") => (Kind::Function, names),
            _ => return Err(form.fault("expected ?ALL, ?NONE, deftemplate, defglobal or deffunction")),
        };
        for name in names {
            match name.symbol() {
                Some(name) => self.names.insert((kind, name.into())),
                None if name.is_marker("ALL") => self.kinds.insert(kind),
                None => return Err(name.expected("a name or ?ALL")),
            };
        }
        Ok(())
    }
}

#[derive(Default)]
struct Namespace {
    defined: BTreeMap<Name, usize>,
    exports: Port,
    imports: BTreeMap<usize, Port>,
}

/// One namespace for each module.
#[derive(Default)]
pub(super) struct Namespaces(Vec<Namespace>);

impl Namespaces {
    pub(super) fn define(&mut self, module: usize, kind: Kind, name: &str, index: usize) {
        self.0[module].defined.insert((kind, name.into()), index);
    }

    /// Imports are transitive, as far as each module on the way exports the name.
    fn find(&self, module: usize, kind: Kind, name: &str) -> Option<usize> {
        let name = (kind, name.into());
        let mut visited = [false; MAX_MODULES];
        let mut waiting = vec![module];
        while let Some(module) = waiting.pop() {
            if let Some(&index) = self.0[module].defined.get(&name) {
                return Some(index);
            }
            for (&other, port) in &self.0[module].imports {
                if !visited[other] && port.admits(&name) && self.0[other].exports.admits(&name) {
                    visited[other] = true;
                    waiting.push(other);
                }
            }
        }
        None
    }

    fn all(&self, kind: Kind) -> impl Iterator<Item = &str> {
        let names = self.0.iter().flat_map(|namespace| namespace.defined.keys());
        names.filter(move |name| name.0 == kind).map(|name| &*name.1)
    }
}

impl Compiler {
    pub(super) fn define_module(&mut self, form: &Form, items: &[Form]) -> Result<(), Fault> {
        let (name, ports) = self.header(form, items)?;
        match self.program.module(name) {
            Ok(MAIN) => self.module = MAIN,
            Ok(_) => return Err(form.fault(format!("the module \"{name}\" is defined twice"))),
            Err(_) if self.program.modules.len() < MAX_MODULES => self.add_module(name),
            Err(_) => return Err(form.fault(format!("there are more than {MAX_MODULES} modules"))),
        }
        for port in ports {
            self.add_port(port)?;
        }
        Ok(())
    }

    pub(super) fn add_module(&mut self, name: &str) {
        self.module = self.program.modules.len();
        self.program.modules.push(Module { name: name.into(), queues: 0..0 });
        self.names.0.push(Namespace::default());
    }

    fn add_port(&mut self, form: &Form) -> Result<(), Fault> {
        let namespace = &mut self.names.0[self.module];
        match form.split_head() {
            Some(("export", items)) => namespace.exports.extend(form, items),
            Some(("import", [module, items @ ..])) => {
                let name = module.symbol().ok_or_else(|| module.expected("a module"))?;
                let other = self.program.module(name).map_err(|message| module.fault(message))?;
                namespace.imports.entry(other).or_default().extend(form, items)
            }
            _ => Err(form.expected("(import MODULE ...) or (export ...)")),
        }
    }

    /// Resolves a name, or a `MODULE::name`, from the current module.
    pub(super) fn find(&self, kind: Kind, name: &str) -> Option<usize> {
        match name.split_once("::") {
            Some((module, plain)) => self.names.find(self.program.module(module).ok()?, kind, plain),
            None => self.names.find(self.module, kind, name),
        }
    }

    /// The error for a name that `find` does not know.
    pub(super) fn unknown(&self, kind: Kind, name: &str, built_in: &[&str]) -> Fault {
        let fault = Fault::new(match kind {
            Kind::Template => format!("there is no template \"{name}\""),
            Kind::Global => format!("there is no global ?*{name}*"),
            Kind::Function => format!("there is no function \"{name}\""),
        });
        if self.names.all(kind).any(|other| other == name) {
            return fault.help("another module has one: export it there, and import it here");
        }
        fault.suggest(name, self.names.all(kind).chain(built_in.iter().copied()))
    }
}
