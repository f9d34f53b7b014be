//! A scenario's `game`: its hooks and its actions.

use std::collections::BTreeMap;

use muss_files::suggest;
use muss_protocol::game::MAX_NAME_BYTES;
use muss_sandbox::{Error, Field, Table, mlua::Function};

pub(super) const MAX_ACTIONS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Hook {
    Start,
    Hurt,
    Died,
    Spawned,
    Left,
    Entered,
    Touched,
    Met,
    Departed,
    Arrived,
    Tick,
    Finish,
}

impl Hook {
    /// In the order above.
    const NAMES: [(&str, Self); 12] = [
        ("start", Self::Start),
        ("hurt", Self::Hurt),
        ("died", Self::Died),
        ("spawned", Self::Spawned),
        ("left", Self::Left),
        ("entered", Self::Entered),
        ("touched", Self::Touched),
        ("met", Self::Met),
        ("departed", Self::Departed),
        ("arrived", Self::Arrived),
        ("tick", Self::Tick),
        ("finish", Self::Finish),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

#[derive(Default)]
pub(crate) struct Hooks {
    pub functions: BTreeMap<Hook, Function>,
    pub actions: BTreeMap<String, Function>,
}

impl Hooks {
    pub(super) fn read(scenario: &Table) -> Result<Self, Error> {
        let mut hooks = Self::default();
        for (name, field) in scenario.get("game").map_or(Ok(Vec::new()), Field::entries)? {
            match Hook::NAMES.iter().find(|(known, _)| *known == name) {
                Some(&(_, hook)) => drop(hooks.functions.insert(hook, read_function(&field)?)),
                None if name == "actions" => hooks.actions = read_actions(&field)?,
                None => return Err(unknown_hook(&name, &field)),
            }
        }
        Ok(hooks)
    }
}

pub(crate) fn read_function(field: &Field) -> Result<Function, Error> {
    field.value().as_function().cloned().ok_or_else(|| field.expected("a function"))
}

/// The `FILE:LINE` at which a function starts.
pub(crate) fn place_of(function: &Function) -> Option<String> {
    let info = function.info();
    Some(format!("{}:{}", info.short_src?, info.line_defined.filter(|_| info.what != "C")?))
}

fn read_actions(field: &Field) -> Result<BTreeMap<String, Function>, Error> {
    let entries = field.entries()?;
    if entries.len() > MAX_ACTIONS {
        return Err(field.error(format!("there are more than {MAX_ACTIONS} actions")));
    }
    let mut actions = BTreeMap::new();
    for (name, field) in entries {
        if name.is_empty() || name.len() > MAX_NAME_BYTES {
            return Err(field.error(format!("a name has from 1 to {MAX_NAME_BYTES} bytes")));
        }
        actions.insert(name, read_function(&field)?);
    }
    Ok(actions)
}

fn unknown_hook(name: &str, field: &Field) -> Error {
    let reason = format!("there is no hook \"{name}\"");
    let error = match field.value().as_function().and_then(place_of) {
        Some(place) => Error::new(format!("{place}: {reason}")),
        None => field.error(reason),
    };
    error.help(suggest(name, Hook::NAMES.iter().map(|&(known, _)| known).chain(["actions"])))
}
