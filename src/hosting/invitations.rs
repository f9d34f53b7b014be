//! Tells the user the commands that join a world.

use std::collections::BTreeMap;

use muss::Plan;
use muss_laboratory::output::shell_word;
use muss_protocol::AgentId;

use super::endpoint::Endpoint;
use crate::terminal::tell;

/// With more commands than this, one that takes the next free association is shown instead.
const MAX_COMMANDS: usize = 16;

/// Says how to take these external seats, and how to watch from another machine.
pub(super) fn invite_to_external_seats(endpoint: &Endpoint, plan: &Plan, seats: &[AgentId]) {
    let society = &plan.setting().society;
    let names: String = seats.iter().map(|&agent| format!(" --name {}", shell_word(&society[agent].name))).collect();
    for flags in endpoint.client_flags() {
        if !names.is_empty() {
            tell(&format!("take the external seats with: muss agent {flags}{names} --brain BRAIN"));
            tell(&format!("or with a Python program: python brain.py {flags}{names}"));
        }
        if !endpoint.is_on_loopback() {
            tell(&format!("watch from another machine with: muss view {flags}"));
        }
    }
}

/// Says how to take every seat but the `local_seats`, which are sorted.
pub(super) fn invite_to_all_seats(endpoint: &Endpoint, plan: &Plan, local_seats: &[AgentId]) {
    let society = &plan.setting().society;
    // One command takes an association's own seats, and one each external seat.
    let mut commands = BTreeMap::<_, Vec<_>>::new();
    for agent in society.agent_ids().filter(|agent| local_seats.binary_search(agent).is_err()) {
        let association = society[agent].association;
        let is_external = plan.brain(agent).is_external();
        let is_leaf = society.associations().iter().all(|other| other.parent != Some(association));
        let argument = if is_external {
            format!("--name {} --brain BRAIN", shell_word(&society[agent].name))
        } else if is_leaf {
            format!("--association {}", shell_word(&society[association].name))
        } else {
            format!("--name {}", shell_word(&society[agent].name))
        };
        let arguments = commands.entry((association, is_external.then_some(agent))).or_default();
        if arguments.last() != Some(&argument) {
            arguments.push(argument);
        }
    }
    if commands.is_empty() {
        return;
    }
    for flags in endpoint.client_flags() {
        if commands.len() > MAX_COMMANDS {
            tell(&format!("take the next free association with: muss agent {flags}"));
            continue;
        }
        tell("take the seats with:");
        for arguments in commands.values() {
            tell(&format!("  muss agent {flags} {}", arguments.join(" ")));
        }
    }
}
