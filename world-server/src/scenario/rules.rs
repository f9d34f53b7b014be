//! A scenario's `rules`.

use muss_protocol::{Rule, Rules};
use muss_sandbox::{Error, Table};

pub(super) fn read(scenario: &Table) -> Result<Rules, Error> {
    let keys: Vec<_> = Rule::ALL.iter().map(|rule| rule.name).chain(["sticks"]).collect();
    let table = scenario.table("rules", &keys)?;
    Ok(Rules { goals_only: !table.boolean("sticks", true)?, ..read_numbers(&table, Rules::standard())? })
}

/// Replaces each of the rules that the table has.
pub(super) fn read_numbers(table: &Table, mut rules: Rules) -> Result<Rules, Error> {
    for rule in Rule::ALL {
        let value = (rule.field)(&mut rules);
        *value = table.number(rule.name, rule.range.clone(), *value)?;
    }
    Ok(rules)
}
