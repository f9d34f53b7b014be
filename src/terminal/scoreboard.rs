//! A match's summary, for people or as JSON.

use muss::{Ending, Error, Summary};
use muss_files::printable;

use super::{
    output::{print, print_json},
    table::Table,
};

/// A larger match gets a row for each side instead.
const MAX_AGENT_ROWS: usize = 64;

pub(crate) fn print_summary(summary: &Summary, json: bool) -> Result<(), Error> {
    if json {
        return print_json(summary);
    }
    let table = if summary.agents.len() <= MAX_AGENT_ROWS { agents(summary) } else { sides(summary) };
    table.print()?;
    let outcome = match (summary.ended, &summary.winner) {
        (Ending::Victory, Some(winner)) => format!("victory for {winner}"),
        (Ending::Victory, None) => "nobody is left".into(),
        (Ending::TimeLimit, _) => "the time limit is reached".into(),
        (Ending::Ticks, _) => "stopped".into(),
        (Ending::Interrupted, _) => "interrupted".into(),
    };
    let Summary { scenario, seed, seconds, ticks, radio, missed_ticks, digest, .. } = summary;
    print("")?;
    print(&printable(&format!("{scenario}, seed {seed}: {outcome} after {seconds:.1} s ({ticks} ticks)")))?;
    let mut line = format!("radio: {} sent", radio.sent);
    if radio.by_multicast + radio.repaired > 0 {
        line += &format!(", {} arrivals by multicast, {} repaired", radio.by_multicast, radio.repaired);
    }
    if radio.malformed > 0 {
        line += &format!(", {} malformed and dropped", radio.malformed);
    }
    if radio.dropped > 0 {
        line += &format!(", {} dropped", radio.dropped);
    }
    print(&line)?;
    match missed_ticks {
        0 if summary.stopped_by_clock => {
            print(&format!("digest: {digest} (not reproducible: the clock stopped a brain)"))
        }
        0 => print(&format!("digest: {digest}")),
        _ => print(&format!("digest: {digest} (not reproducible: {missed_ticks} ticks were missed)")),
    }
}

fn agents(summary: &Summary) -> Table {
    let mut table =
        Table::new(&["agent", "association", "health", "ammo", "kills", "shots", "hits", "sent", "received", "goal"]);
    for agent in &summary.agents {
        let goal = if agent.health == 0 { "(dead)" } else { &agent.goal };
        table.row(&[
            &agent.name,
            &agent.association,
            &agent.health,
            &agent.ammo,
            &agent.kills,
            &agent.shots,
            &agent.hits,
            &agent.messages_sent,
            &agent.messages_received,
            &goal,
        ]);
    }
    table
}

fn sides(summary: &Summary) -> Table {
    let mut totals = std::collections::BTreeMap::<&str, [u32; 6]>::new();
    for agent in &summary.agents {
        let counts = [1, agent.alive.into(), agent.kills, agent.shots, agent.hits, agent.messages_sent];
        for (total, count) in totals.entry(&agent.side).or_default().iter_mut().zip(counts) {
            *total += count;
        }
    }
    let mut table = Table::new(&["side", "agents", "alive", "kills", "shots", "hits", "sent"]);
    for (side, [agents, alive, kills, shots, hits, sent]) in totals {
        table.row(&[&side, &agents, &alive, &kills, &shots, &hits, &sent]);
    }
    table
}
