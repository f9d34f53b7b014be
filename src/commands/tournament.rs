//! `muss tournament`

use clap::Args;
use muss::{
    Error, Notice, Observer, Progress,
    tournament::{self, MAX_BUDGET, MAX_MATCHES, Results, Standing},
};
use muss_files::printable;
use muss_laboratory::statistics::format_share;
use serde_json::json;

use crate::{
    hosting::Interruption,
    options::{ProgramFlags, Workers, key_and_value},
    terminal::{Table, TerminalObserver, format_number, limit_prints, print, print_json},
};

/// Play a round robin between brains, with sides swapped on the same seeds
#[derive(Args)]
#[command(after_help = "Example:\n  muss tournament veteran veteran+mute classic submissions/ --matches 200")]
pub(crate) struct Tournament {
    /// Built-in brains, files, or folders of them; BRAIN+mute has no radio
    #[arg(required = true, value_name = "BRAIN")]
    brains: Vec<String>,

    /// A scenario with two sides, or a game with one
    #[arg(long, default_value = "squads")]
    scenario: String,

    /// Matches in all for each pair of brains
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=MAX_MATCHES))]
    matches: u64,

    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Set a value in the scenario's `params` table (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,

    /// Give each side this many times the usual budget of work for a match; a brain that spends it forfeits
    #[arg(long, value_name = "TIMES", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_BUDGET)))]
    budget: u32,

    #[command(flatten)]
    programs: ProgramFlags,

    #[command(flatten)]
    workers: Workers,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Tournament {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut options = tournament::Options::new(self.brains);
        options.scenario = self.scenario;
        options.matches = self.matches;
        options.seed = self.seed;
        options.params = self.set;
        options.jobs = self.workers.jobs();
        options.budget = self.budget;
        options.programs = self.programs.options();
        limit_prints();
        let observer =
            UntilInterrupted { terminal: TerminalObserver::default(), interruption: Interruption::listen()? };
        let results = tournament::run(&options, &observer)?;
        drop(observer.terminal);
        print_results(&results, self.json)?;
        if results.is_interrupted {
            return Err(Error::failed(format!(
                "interrupted; these are the standings after {} matches",
                results.played
            )));
        }
        Ok(())
    }
}

/// Shows the work on the terminal, and stops it at the first Ctrl-C.
struct UntilInterrupted {
    terminal: TerminalObserver,
    interruption: Interruption,
}

impl Observer for UntilInterrupted {
    fn progress(&self, progress: Progress) {
        self.terminal.progress(progress);
    }

    fn notice(&self, notice: Notice) {
        self.terminal.notice(notice);
    }

    fn should_stop(&self) -> bool {
        self.interruption.has_come()
    }
}

fn print_results(results: &Results, json: bool) -> Result<(), Error> {
    let [(first_side, first_wins), (second_side, second_wins)] = &results.side_wins;
    if json {
        return print_json(&json!({
            "standings": results.standings,
            "head_to_head": results.head_to_head,
            "side_wins": if first_side == second_side { json!({}) } else { json!({ first_side: first_wins, second_side: second_wins }) },
            "played": results.played,
            "left_out_seeds": results.left_out_seeds,
            "interrupted": results.is_interrupted,
        }));
    }
    standings_table(&results.standings).print()?;
    print("")?;
    head_to_head_table(results).print()?;
    print("")?;
    if first_side == second_side {
        print("each brain played alone, and won a seed by scoring more on it")?;
    } else {
        print(&printable(&format!("wins by side: {first_side} {first_wins}, {second_side} {second_wins}")))?;
    }
    if !results.left_out_seeds.is_empty() {
        let seeds: Vec<_> = results.left_out_seeds.iter().map(u64::to_string).collect();
        print(&format!("seeds left out: {}", seeds.join(", ")))?;
    }
    for standing in &results.standings {
        if let Some(error) = &standing.error {
            let count = format!("{} of {} matches", standing.forfeits, standing.matches());
            print(&printable(&format!("{} forfeited: {error} ({count})", standing.brain)))?;
        }
    }
    Ok(())
}

fn standings_table(standings: &[Standing]) -> Table {
    let is_game = standings.iter().any(|standing| standing.score.is_some());
    let last_heading = if is_game { "mean score" } else { "hits on friends" };
    let mut table = Table::new(&["", "brain", "wins", "losses", "draws", "won (95% interval)", last_heading]);
    for (standing, place) in standings.iter().zip(1..) {
        let won = format_share(standing.wins, standing.matches());
        let on_friends = format!("{:.1}%", 100.0 * standing.friendly_hits as f64 / standing.hits.max(1) as f64);
        let last = if is_game { standing.score.map_or("-".into(), format_number) } else { on_friends };
        table.row(&[&place, &standing.brain, &standing.wins, &standing.losses, &standing.draws, &won, &last]);
    }
    table
}

fn head_to_head_table(results: &Results) -> Table {
    let mut headings = vec![String::new(), "wins over".into()];
    headings.extend((1..=results.standings.len()).map(|place| place.to_string()));
    let mut table = Table::new(&headings);
    for (row, (standing, wins_over)) in results.standings.iter().zip(&results.head_to_head).enumerate() {
        let mut cells = vec![(row + 1).to_string(), standing.brain.clone()];
        for (column, wins) in wins_over.iter().enumerate() {
            cells.push(if column == row { "-".into() } else { wins.to_string() });
        }
        table.row_from(cells);
    }
    table
}
