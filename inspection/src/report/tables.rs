//! The report's tables.

use std::collections::BTreeMap;

use muss_protocol::{AgentId, wire};
use muss_world::Summary;

use super::{history::History, legend::swatch};
use crate::{
    Recording,
    markup::{escaped, shortened},
};

pub(super) const NAME_COLUMNS: usize = 24;
const MAX_LISTED_KILLS: usize = 40;

pub(super) fn scoreboard(history: &History, summary: &Summary, recording: &Recording) -> String {
    let has_roles = summary.agents.iter().any(|agent| agent.role.is_some());
    let has_respawns = history.setting.has_referee();
    let row = |&id: &AgentId| {
        let agent = &summary.agents[id.index()];
        let state = agent.fault.as_deref().unwrap_or(if agent.health == 0 { "dead" } else { &agent.goal });
        let role = has_roles.then(|| agent.role.as_deref().unwrap_or_default());
        let words = [Some(agent.association.as_str()), role, Some(recording.brain_name(id)), Some(state)];
        let numbers = [
            agent.health,
            agent.ammo,
            agent.kills,
            agent.shots,
            agent.hits,
            agent.friendly_hits,
            agent.messages_sent,
            agent.messages_received,
        ];
        let deaths = has_respawns.then_some(agent.deaths);
        let cell = |word| format!("<td class='text' title='{}'>{}", escaped(word), shortened(word, NAME_COLUMNS));
        format!(
            "<tr class='{}'><td class='text'>{}{}{}\n",
            if agent.alive { "alive" } else { "dead" },
            name(id, history),
            words.into_iter().flatten().map(cell).collect::<String>(),
            numbers.into_iter().chain(deaths).map(|number| format!("<td>{number}")).collect::<String>(),
        )
    };
    let words = [Some("agent"), Some("association"), has_roles.then_some("role"), Some("brain"), Some("at the end")];
    let numbers = ["health", "ammo", "kills", "shots", "hits", "friendly hits", "sent", "received"];
    let numbers = numbers.into_iter().chain(has_respawns.then_some("deaths"));
    format!(
        "<table class='rows wide'><tr>{}{}\n{}</table>",
        words.into_iter().flatten().map(|heading| format!("<th class='text'>{heading}")).collect::<String>(),
        numbers.map(|heading| format!("<th>{heading}")).collect::<String>(),
        history.agents.keys().map(row).collect::<String>(),
    )
}

pub(super) fn kills(history: &History) -> String {
    let row = |kill: &wire::Event| {
        let [killer, victim] = [kill.agent, kill.victim()].map(|agent| name(AgentId(agent), history));
        let killer = if kill.victim == Some(kill.agent) { killer_name(kill, history).into() } else { killer };
        let tick = kill.tick;
        let seconds = history.setting.seconds(tick);
        format!("<tr><td>{seconds:.1} s<td>{tick}<td class='text'>{killer}<td class='text'>{victim}\n")
    };
    let caption = match history.kills.len() {
        0 => "nobody was killed",
        1..=MAX_LISTED_KILLS => "",
        _ => "muss export has the rest",
    };
    format!(
        "<table class='rows'><caption style='caption-side:bottom'>{caption}</caption>\
         <tr><th>time<th>tick<th class='text'>killer<th class='text'>victim\n{}</table>",
        history.kills.iter().take(MAX_LISTED_KILLS).map(row).collect::<String>(),
    )
}

/// How many messages from each speaker reached each agent.
pub(super) fn talk(history: &History) -> String {
    let agents = history.agents.iter().map(|(&agent, agent_history)| (name(agent, history), &agent_history.reached));
    let guests = history.guests.iter().map(|(name, reached)| (shortened(name, NAME_COLUMNS) + " (guest)", reached));
    let speakers: Vec<_> = agents.chain(guests).collect();
    let Some(&most) = speakers.iter().flat_map(|(_, reached)| reached.values()).max() else {
        return "<p>No message reached anyone.</p>".into();
    };
    let cell = |count: Option<&u32>| match count {
        Some(&count) => {
            format!(
                "<td style='background:rgb(31 98 201/{:.2})'>{count}",
                0.06 + 0.5 * f64::from(count) / f64::from(most)
            )
        }
        None => "<td>".into(),
    };
    let row = |(name, reached): &(String, &BTreeMap<AgentId, u32>)| {
        format!(
            "<tr><th class='text'>{name}{}\n",
            history.agents.keys().map(|agent| cell(reached.get(agent))).collect::<String>()
        )
    };
    let heading = |&agent: &AgentId| format!("<th><div>{}</div>", shortened(history.name(agent), NAME_COLUMNS));
    format!(
        "<table class='talk'><tr><th>{}\n{}</table>",
        history.agents.keys().map(heading).collect::<String>(),
        speakers.iter().map(row).collect::<String>(),
    )
}

/// A kill that the game made has its victim as its agent.
pub(super) fn killer_name<'a>(kill: &wire::Event, history: &'a History) -> &'a str {
    if kill.victim == Some(kill.agent) { "the game" } else { history.name(AgentId(kill.agent)) }
}

pub(super) fn name(agent: AgentId, history: &History) -> String {
    swatch(history.colour_of(agent)) + &shortened(history.name(agent), NAME_COLUMNS)
}
