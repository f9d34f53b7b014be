//! `muss tournament`

use std::{num::NonZeroUsize, path::PathBuf};

use clap::Args;
use muss::{
    Error, Notice, Observer, Progress,
    batch::Shard,
    tournament::{self, MAX_BUDGET, MAX_MATCHES},
};
use muss_inspection::site::Site;

use crate::{
    hosting::Interruption,
    options::{ProgramFlags, Workers, key_and_value, shard},
    terminal::{TerminalObserver, limit_prints, print_json, print_standings, standings_json},
};

/// Play a league between brains and teams, with sides swapped on the same seeds
#[derive(Args)]
#[command(
    after_help = "Examples:\n  muss tournament veteran veteran+mute classic --matches 200\n  muss tournament submissions/ --scenario ctf --against ctf-team --out rows.csv --site site"
)]
#[command(mut_arg("allow_programs", |flag| flag.help("Let programs (.py, .js) enter, each confined by bubblewrap")))]
pub(crate) struct Tournament {
    /// Built-in brains, files, teams, or folders of them; BRAIN+mute has no radio
    #[arg(required = true, value_name = "BRAIN")]
    brains: Vec<String>,

    /// A scenario with two sides, or a game with one (repeatable)
    #[arg(long, default_value = "squads")]
    scenario: Vec<String>,

    /// Each entry meets only these (repeatable)
    #[arg(long, value_name = "BRAIN")]
    against: Vec<String>,

    /// Each entry meets only N others, drawn by lot; an odd N is rounded up
    #[arg(long, value_name = "N", conflicts_with = "against")]
    opponents: Option<NonZeroUsize>,

    /// Matches for each pair of brains, in each scenario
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

    /// Keep a CSV row for each match, and play only the matches that the file lacks
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Play only the I-th of N equal parts, from 0
    #[arg(long, value_name = "I/N", value_parser = shard, conflicts_with = "site")]
    shard: Option<Shard>,

    /// Write a static site with the standings, a page for each entry, and replays
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,

    /// How many of each entry's lost matches the site has a replay of, while it has room
    #[arg(long, value_name = "N", default_value_t = 10, requires = "site", value_parser = clap::value_parser!(u8).range(..=100))]
    replays: u8,

    #[command(flatten)]
    programs: ProgramFlags,

    /// Run programs without bubblewrap, so that each can do all that you can
    #[arg(long, requires = "allow_programs")]
    unconfined: bool,

    #[command(flatten)]
    workers: Workers,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Tournament {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut options = tournament::Options::new(self.brains);
        options.more_scenarios = self.scenario;
        options.scenario = options.more_scenarios.remove(0);
        options.against = self.against;
        options.opponents = self.opponents;
        options.out = self.out;
        options.shard = self.shard.unwrap_or(Shard::WHOLE);
        options.unconfined = self.unconfined;
        options.matches = self.matches;
        options.seed = self.seed;
        options.params = self.set;
        options.jobs = self.workers.jobs();
        options.budget = self.budget;
        options.programs = self.programs.options();
        limit_prints();
        let observer =
            UntilInterrupted { terminal: TerminalObserver::default(), interruption: Interruption::listen()? };
        let tournament = tournament::Tournament::prepare(&options, &observer)?;
        let mut site = self.site.map(|folder| Site::claim(&folder, self.replays.into())).transpose()?;
        let results = tournament.play(&observer, |played| site.iter_mut().for_each(|site| site.follow(played)))?;
        // The standings are printed even if the site fails.
        let index = site
            .filter(|_| !results.is_interrupted)
            .map(|site| site.write(&tournament, &results, &observer))
            .transpose();
        if let Ok(Some(index)) = &index {
            observer.notice(Notice::info(format!("the site starts at {}", index.display())));
        }
        drop(observer.terminal);
        if self.json {
            print_json(&standings_json(&results))?
        } else {
            print_standings(&results)?
        }
        if results.is_interrupted {
            return Err(Error::failed(format!(
                "interrupted; these are the standings after {} matches",
                results.played
            )));
        }
        index.map(drop)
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
