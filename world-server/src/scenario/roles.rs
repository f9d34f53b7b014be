//! A scenario's `roles`: defaults for an agent's entry, rules of its own, and the actions that it may use.

use std::{collections::BTreeMap, sync::Arc};

use muss_protocol::{Rule, Rules};
use muss_sandbox::{Error, Field, Table};

use super::{hooks::MAX_ACTIONS, rules::read_numbers};

const MAX_ROLES: usize = 1000;
const NOT_FOR_ROLES: [&str; 3] = ["name", "count", "role"];

pub(super) struct Role<'a> {
    pub defaults: Table<'a>,
    pub rules: Rules,
    pub has_own_rules: bool,
    pub actions: Arc<[String]>,
}

pub(super) struct Roles<'a> {
    /// `None` if the scenario has no `roles`. Any name is then a role, which sets nothing.
    by_name: Option<BTreeMap<String, Role<'a>>>,
    none: Role<'a>,
}

impl<'a> Roles<'a> {
    /// `actions` are all that the game has.
    pub(super) fn read(
        scenario: &Table<'a>,
        agent_keys: &[&str],
        rules: Rules,
        actions: &[String],
    ) -> Result<Self, Error> {
        let defaults = scenario.table("", &[])?;
        let none = Role { defaults, rules, has_own_rules: false, actions: actions.into() };
        let Some(field) = scenario.get("roles") else { return Ok(Self { by_name: None, none }) };
        let entries = field.entries()?;
        if entries.len() > MAX_ROLES {
            return Err(field.error(format!("there are more than {MAX_ROLES} roles")));
        }
        let mut keys: Vec<_> = agent_keys.iter().copied().filter(|key| !NOT_FOR_ROLES.contains(key)).collect();
        keys.extend(Rule::OF_ONE_BODY);
        keys.push("actions");
        let mut by_name = BTreeMap::new();
        for (name, role) in entries {
            let defaults = role.table(&keys)?;
            let own_rules = read_numbers(&defaults, rules)?;
            let actions = read_actions(&defaults.list("actions", MAX_ACTIONS)?, actions)?;
            by_name.insert(name, Role { defaults, rules: own_rules, has_own_rules: own_rules != rules, actions });
        }
        Ok(Self { by_name: Some(by_name), none })
    }

    pub(super) fn of(&self, agent: &Table) -> Result<&Role<'a>, Error> {
        let (Some(field), Some(by_name)) = (agent.get("role"), &self.by_name) else { return Ok(&self.none) };
        let name = field.text()?;
        by_name.get(&name).ok_or_else(|| field.unknown("role", &name, by_name.keys().map(String::as_str)))
    }
}

fn read_actions(listed: &[Field], known: &[String]) -> Result<Arc<[String]>, Error> {
    let choices: Vec<_> = known.iter().map(|name| (name.as_str(), name)).collect();
    listed.iter().map(|field| field.choice("action", &choices).cloned()).collect()
}
