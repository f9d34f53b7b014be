//! A tournament's results, as tables or as JSON.

use muss::{
    Error,
    tournament::{Results, Standing},
};
use muss_files::printable;
use muss_laboratory::statistics::{format_number, format_share};
use serde_json::{Value, json};

use super::{Table, print};

/// A table of wins with more columns than this fits no terminal.
const MAX_RIVAL_COLUMNS: usize = 30;

pub(crate) fn standings_json(results: &Results) -> Value {
    let [(first_side, first_wins), (second_side, second_wins)] = &results.side_wins;
    let mut all = json!({
        "standings": results.standings,
        "head_to_head": results.head_to_head,
        "side_wins": if first_side == second_side { json!({}) } else { json!({ first_side: first_wins, second_side: second_wins }) },
        "played": results.played,
        "left_out_seeds": results.left_out_seeds,
        "interrupted": results.is_interrupted,
    });
    if !results.left_out_files.is_empty() {
        all["left_out_files"] = json!(results.left_out_files);
    }
    for (scenario, results) in &results.by_scenario {
        all["by_scenario"][scenario] = standings_json(results);
    }
    all
}

pub(crate) fn print_standings(results: &Results) -> Result<(), Error> {
    for (scenario, results) in &results.by_scenario {
        print(&printable(scenario))?;
        standings_table(&results.standings).print()?;
        print(&sides_line(results))?;
        print("")?;
    }
    if !results.by_scenario.is_empty() {
        print("overall")?;
    }
    standings_table(&results.standings).print()?;
    if results.standings.iter().any(|standing| standing.is_close_to_next) {
        print("~ marks a brain that these matches cannot tell from the next")?;
    }
    print("")?;
    if results.rivals().len() <= MAX_RIVAL_COLUMNS {
        head_to_head_table(results).print()?;
        print("")?;
    }
    if results.by_scenario.is_empty() {
        print(&sides_line(results))?;
    }
    if !results.left_out_seeds.is_empty() {
        let seeds: Vec<_> = results.left_out_seeds.iter().map(u64::to_string).collect();
        print(&format!("seeds left out: {}", seeds.join(", ")))?;
    }
    for standing in &results.standings {
        if let Some(error) = &standing.error {
            let count = format!("{} of {} matches", standing.forfeits, standing.played);
            print(&printable(&format!("{} forfeited: {error} ({count})", standing.brain)))?;
        }
    }
    Ok(())
}

fn sides_line(Results { side_wins: [(first_side, first_wins), (second_side, second_wins)], .. }: &Results) -> String {
    if first_side == second_side {
        return "each brain played alone, and won a seed by scoring more on it".into();
    }
    printable(&format!("wins by side: {first_side} {first_wins}, {second_side} {second_wins}")).into()
}

fn standings_table(standings: &[Standing]) -> Table {
    let is_game = standings.iter().any(|standing| standing.score.is_some());
    let detail_heading = if is_game { "mean score" } else { "hits on friends" };
    let mut table = Table::new(&[
        "",
        "brain",
        "wins",
        "losses",
        "draws",
        "won (95% interval)",
        detail_heading,
        "rating (95% interval)",
    ]);
    for (standing, place) in standings.iter().zip(1..) {
        let won = format_share(standing.wins, standing.matches());
        let on_friends = format!("{:.1}%", 100.0 * standing.friendly_hits as f64 / standing.hits.max(1) as f64);
        let detail = if is_game { standing.score.map_or("-".into(), format_number) } else { on_friends };
        let [low, high] = standing.rating_interval;
        let rating = format!(
            "{:.0} ({low:.0} to {high:.0}){}",
            standing.rating,
            if standing.is_close_to_next { " ~" } else { "" }
        );
        table.row(&[
            &place,
            &standing.brain,
            &standing.wins,
            &standing.losses,
            &standing.draws,
            &won,
            &detail,
            &rating,
        ]);
    }
    table
}

fn head_to_head_table(results: &Results) -> Table {
    let rivals = results.rivals();
    let heading = |&place: &usize| match &results.standings[place] {
        rival if rival.is_opponent => rival.brain.clone(),
        _ => (place + 1).to_string(),
    };
    let mut table =
        Table::new(&Vec::from_iter([String::new(), "wins over".into()].into_iter().chain(rivals.iter().map(heading))));
    for (own, standing) in results.standings.iter().enumerate().filter(|(_, standing)| !standing.is_opponent) {
        let wins =
            |&other: &usize| if other == own { "-".into() } else { results.head_to_head[own][other].to_string() };
        table.row_from([(own + 1).to_string(), standing.brain.clone()].into_iter().chain(rivals.iter().map(wins)));
    }
    table
}
