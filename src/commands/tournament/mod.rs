//! `muss tournament`

mod entries;

use std::path::Path;

use clap::Args;
use muss::{Error, Lineup, Summary, catalogue};
use muss_files::printable;
use serde::Serialize;
use serde_json::json;

use crate::{
    hosting::{pair, warn_if_unread},
    laboratory::{Workers, arena, show_share, wilson},
    terminal::{Progress, Table, print, print_json},
};

const MUTE: &str = "+mute";

/// Play a round robin between brains, with sides swapped on the same seeds
#[derive(Args)]
#[command(after_help = "Example:\n  muss tournament veteran veteran+mute classic submissions/ --matches 200")]
pub(crate) struct Tournament {
    /// Built-in brains, files, or folders of them; BRAIN+mute has no radio
    #[arg(required = true, value_name = "BRAIN")]
    brains: Vec<String>,

    /// A scenario with two sides
    #[arg(long, default_value = "squads")]
    scenario: String,

    /// Matches in all for each pair of brains
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    matches: u64,

    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Set a value in the scenario's `params` table (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,

    #[command(flatten)]
    workers: Workers,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Default, Serialize)]
struct Standing {
    brain: String,
    wins: u64,
    losses: u64,
    draws: u64,
    /// Of its share of wins.
    interval: [f64; 2],
    hits: u64,
    friendly_hits: u64,
    /// Why it did not load, or first failed in play.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// Against each entrant.
    #[serde(skip)]
    wins_over: Vec<u64>,
}

struct Entrant {
    brain: String,
    is_muted: bool,
    load_error: Option<String>,
}

/// How one side did in one match.
struct Showing {
    has_won: bool,
    error: Option<String>,
    hits: u64,
    friendly_hits: u64,
}

impl Tournament {
    pub(super) fn run(self) -> Result<(), Error> {
        self.set.iter().for_each(|(key, _)| warn_if_unread("--set", key, &self.scenario));
        let lineup = self.set.iter().fold(Lineup::new(&self.scenario)?, |lineup, (key, value)| lineup.set(key, value));
        let sides = self.sides(&lineup)?;
        let names = entries::expand_folders(&self.brains)?;
        let entrants = names.iter().map(|name| self.enter(name, &lineup, &sides[0])).collect::<Result<Vec<_>, _>>()?;
        let pairs: Vec<_> =
            (0..names.len()).flat_map(|one| (one + 1..names.len()).map(move |other| [one, other])).collect();
        let seating = |number: u64| {
            let [one, other] = pairs[(number / self.matches) as usize];
            if (number % self.matches).is_multiple_of(2) { [one, other] } else { [other, one] }
        };
        let standing =
            |name: &String| Standing { brain: name.clone(), wins_over: vec![0; names.len()], ..<_>::default() };
        let (mut standings, mut side_wins): (Vec<_>, _) = (names.iter().map(standing).collect(), [0; 2]);
        let total = pairs.len() as u64 * self.matches;
        let mut progress = Progress::new(total);
        self.workers.start()?.stream(
            0..total,
            |number| {
                let seed = self.seed.wrapping_add(number % self.matches / 2);
                play(&lineup, &sides, seating(number).map(|entrant| &entrants[entrant]), seed)
            },
            |number, showings| {
                record(&mut standings, &mut side_wins, seating(number), showings);
                progress.advance(number + 1, || format!("{} of {total} matches", number + 1));
                Ok(())
            },
        )?;
        drop(progress);
        self.report(standings, &sides, side_wins)
    }

    fn sides(&self, lineup: &Lineup) -> Result<[String; 2], Error> {
        let sides = lineup.plan(self.seed)?.sides();
        <[String; 2]>::try_from(sides).map_err(|sides| {
            Error::bad_input(format!("{}: a tournament needs two sides, and this has {}", self.scenario, sides.len()))
        })
    }

    /// A file that does not load still enters, and loses. A name that is nothing at all is a mistake.
    fn enter(&self, name: &str, lineup: &Lineup, side: &str) -> Result<Entrant, Error> {
        let brain = name.strip_suffix(MUTE).unwrap_or(name);
        if !Path::new(brain).is_file() && catalogue::brain(brain, brain.into())?.is_external() {
            return Err(Error::bad_input("a tournament plays in one process, so it has no external seats"));
        }
        let load_error = lineup.clone().brain(side, brain).plan(self.seed).err().map(|error| error.message);
        Ok(Entrant { brain: brain.into(), is_muted: brain != name, load_error })
    }

    fn report(&self, mut standings: Vec<Standing>, sides: &[String; 2], side_wins: [u64; 2]) -> Result<(), Error> {
        let played = self.matches * (standings.len() as u64 - 1);
        standings.iter_mut().for_each(|standing| standing.interval = wilson(standing.wins, played));
        let mut order: Vec<_> = (0..standings.len()).collect();
        order.sort_by_key(|&entrant| (std::cmp::Reverse(standings[entrant].wins), standings[entrant].losses));
        let ranked = || order.iter().map(|&entrant| &standings[entrant]);
        let wins_over = |standing: &Standing| order.iter().map(|&other| standing.wins_over[other]).collect::<Vec<_>>();
        if self.json {
            return print_json(&json!({
                "standings": ranked().collect::<Vec<_>>(),
                "head_to_head": ranked().map(wins_over).collect::<Vec<_>>(),
                "side_wins": { &sides[0]: side_wins[0], &sides[1]: side_wins[1] },
            }));
        }
        let mut table = Table::new(&["", "brain", "wins", "losses", "draws", "won (95% interval)", "hits on friends"]);
        for (Standing { brain, wins, losses, draws, hits, friendly_hits, .. }, place) in ranked().zip(1..) {
            let on_friends = format!("{:.1}%", 100.0 * *friendly_hits as f64 / *hits.max(&1) as f64);
            table.row(&[&place, brain, wins, losses, draws, &show_share(*wins, played), &on_friends]);
        }
        table.print()?;
        let places: Vec<_> = (1..=order.len()).map(|place| place.to_string()).collect();
        let mut table =
            Table::new(&["", "wins over"].into_iter().chain(places.iter().map(String::as_str)).collect::<Vec<_>>());
        for (row, standing) in ranked().enumerate() {
            let cell = |(column, wins): (usize, u64)| if column == row { "-".into() } else { wins.to_string() };
            let cells = [places[row].clone(), standing.brain.clone()]
                .into_iter()
                .chain(wins_over(standing).into_iter().enumerate().map(cell));
            table.row(&cells.collect::<Vec<_>>().iter().map(|cell| cell as _).collect::<Vec<_>>());
        }
        print("")?;
        table.print()?;
        print("")?;
        print(&printable(&format!("wins by side: {} {}, {} {}", sides[0], side_wins[0], sides[1], side_wins[1])))?;
        let mut failures = ranked().filter_map(|standing| Some((&standing.brain, standing.error.as_ref()?)));
        failures.try_for_each(|(brain, error)| print(&printable(&format!("{brain} forfeited: {error}"))))
    }
}

fn play(lineup: &Lineup, sides: &[String; 2], entrants: [&Entrant; 2], seed: u64) -> Result<[Showing; 2], Error> {
    let seat = |lineup: Lineup, (side, entrant): (&String, &Entrant)| {
        // One that does not load has lost, but its opponent still has to get through a match.
        let lineup = lineup.brain(side, if entrant.load_error.is_some() { "idle" } else { &entrant.brain });
        if entrant.is_muted { lineup.mute(side) } else { lineup }
    };
    let summary = arena(sides.iter().zip(entrants).fold(lineup.clone(), seat).plan(seed)?)?.finish();
    Ok([0, 1].map(|side| showing(&summary, &sides[side], entrants[side])))
}

fn showing(summary: &Summary, side: &str, entrant: &Entrant) -> Showing {
    let agents = || summary.agents.iter().filter(|agent| agent.side == side);
    Showing {
        has_won: summary.winner.as_deref() == Some(side),
        error: entrant.load_error.clone().or_else(|| agents().find_map(|agent| agent.fault.clone())),
        hits: agents().map(|agent| u64::from(agent.hits)).sum(),
        friendly_hits: agents().map(|agent| u64::from(agent.friendly_hits)).sum(),
    }
}

/// A brain that fails loses, whatever became of its soldiers.
fn record(standings: &mut [Standing], side_wins: &mut [u64; 2], entrants: [usize; 2], showings: [Showing; 2]) {
    for (side, other_side) in [(0, 1), (1, 0)] {
        let (standing, own, other) = (&mut standings[entrants[side]], &showings[side], &showings[other_side]);
        standing.hits += own.hits;
        standing.friendly_hits += own.friendly_hits;
        standing.error = standing.error.take().or_else(|| own.error.clone());
        if own.error.is_none() && (own.has_won || other.error.is_some()) {
            standing.wins += 1;
            standing.wins_over[entrants[other_side]] += 1;
            side_wins[side] += 1;
        } else if own.error.is_some() || other.has_won {
            standing.losses += 1;
        } else {
            standing.draws += 1;
        }
    }
}
