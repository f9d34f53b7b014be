//! `muss evolve`

mod bout;
mod checkpoint;
mod fitness;
mod plot;
mod population;

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use clap::{Args, ValueEnum, value_parser};
use muss::Error;
use muss_agent::Genome;
use muss_files::{printable, read_script};
use serde::Serialize;
use serde_json::json;

use self::{
    bout::{Bout, Opponent},
    fitness::Fitness,
    population::{Run, Settings},
};
use crate::{
    laboratory::{Pool, Workers, show_share},
    terminal::{Progress, Table, print, print_json, write_file},
};

const POPULATIONS: RangeInclusive<u64> = 2..=10_000;
const GENERATIONS: RangeInclusive<u64> = 1..=100_000;
/// The champion fights each opponent on the seeds from 1 to this, none of which it was trained on.
const TRIAL_DUELS: u64 = 40;
/// No fitness trains against the last of these.
const TRIAL_BRAINS: [&str; 3] = ["veteran", "classic", "classic-gp"];

/// Breed a combat program by genetic programming
///
/// Beside FILE.gp it writes FILE.svg, the fitness curve, and FILE.checkpoint after every generation.
#[derive(Args)]
#[command(
    after_help = "Example:\n  muss evolve --generations 30 --out mine.gp\n  muss tournament mine.gp veteran --scenario duel"
)]
pub(crate) struct Evolve {
    /// What to breed for [default: duel]
    #[arg(long, value_enum)]
    fitness: Option<Fitness>,

    /// How many generations in all [default: 200]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(GENERATIONS))]
    generations: Option<u64>,

    /// Programs in each generation [default: 100]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(POPULATIONS))]
    population: Option<u64>,

    /// The same seed breeds the same program [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Where the champion goes
    #[arg(long, value_name = "FILE", default_value = "champion.gp")]
    out: PathBuf,

    /// Go on from the checkpoint, if there is one, with its settings
    #[arg(long)]
    resume: bool,

    /// Draw new programs at random instead of breeding them, as a baseline
    #[arg(long)]
    random_search: bool,

    #[command(flatten)]
    workers: Workers,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Trial {
    opponent: &'static str,
    duels: u64,
    wins: u64,
}

impl Evolve {
    pub(super) fn run(self) -> Result<(), Error> {
        let checkpoint = self.out.with_extension("checkpoint");
        self.check_output()?;
        let (mut run, generations) = self.start_or_resume(&checkpoint)?;
        checkpoint::save(&checkpoint, &run, generations)?;
        let pool = self.workers.start()?;
        let mut progress = Progress::new(generations as u64);
        while run.history.len() < generations {
            run.advance(&pool)?;
            checkpoint::save(&checkpoint, &run, generations)?;
            let done = run.history.len();
            progress.advance(done as u64, || format!("generation {done} of {generations}: best {}", run.ranked[0].0));
        }
        drop(progress);
        tracing::info!("choosing the champion, and trying it out");
        let (fitness, champion) = run.champion(&pool)?;
        write_file(&self.out, format!("; {}\n{champion}\n", command_line(&run)).as_bytes())?;
        write_file(&self.out.with_extension("svg"), plot::fitness_curve(&run.history)?.as_bytes())?;
        self.report(&run, fitness, &champion, &try_out(&champion, &pool)?)
    }

    /// An earlier champion may be replaced, but nothing else.
    fn check_output(&self) -> Result<(), Error> {
        let name = self.out.display().to_string();
        let refuse = |reason: &str| Err(Error::bad_input(format!("{name}: {reason}")).help("choose another --out"));
        if !self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gp")) {
            return refuse("a program's file ends in .gp");
        }
        match self.out.metadata() {
            Err(_) => Ok(()),
            Ok(file) if file.permissions().readonly() => refuse("cannot write it: it is read-only"),
            Ok(_) if read_script(&self.out).is_ok_and(|text| Genome::parse(&name, &text).is_ok()) => Ok(()),
            Ok(_) => refuse("this is there already, and is not a program that muss can read"),
        }
    }

    fn start_or_resume(&self, checkpoint: &Path) -> Result<(Run, usize), Error> {
        let refuse =
            |reason: &str, help: &str| Err(Error::bad_input(format!("{}: {reason}", checkpoint.display())).help(help));
        let saved = checkpoint.exists().then(|| checkpoint::load(checkpoint)).transpose()?;
        if !self.resume
            && saved.as_ref().is_some_and(|(run, generations)| (1..*generations).contains(&run.history.len()))
        {
            return refuse("this holds a run that has not finished", "add --resume, or delete it to start again");
        }
        let usual = Settings { fitness: Fitness::Duel, population: 100, seed: 1, random_search: false };
        let (mut run, generations) = saved.filter(|_| self.resume).unwrap_or((Run::new(usual), 200));
        let generations = self.generations.map_or(generations, |generations| generations as usize);
        let settings = Settings {
            fitness: self.fitness.unwrap_or(run.settings.fitness),
            population: self.population.map_or(run.settings.population, |population| population as usize),
            seed: self.seed.unwrap_or(run.settings.seed),
            random_search: self.random_search || run.settings.random_search,
        };
        if !run.history.is_empty() && (settings != run.settings || generations < run.history.len()) {
            return refuse(
                &format!("this holds another run: {}", command_line(&run)),
                "resume with --resume and --out alone",
            );
        }
        run.settings = settings;
        Ok((run, generations))
    }

    fn report(&self, run: &Run, fitness: f64, champion: &Genome, trials: &[Trial]) -> Result<(), Error> {
        let (generations, evaluations, genes) = (run.history.len(), run.evaluations, champion.size());
        if self.json {
            return print_json(&json!({
                "best_fitness": fitness,
                "generations": generations,
                "evaluations": evaluations,
                "genes": genes,
                "trials": trials,
            }));
        }
        let file = self.out.display();
        print(&printable(&format!(
            "{file}: fitness {fitness}, {genes} genes, from {evaluations} programs in {generations} generations"
        )))?;
        let mut table = Table::new(&["on new seeds, against", "duels", "won (95% interval)"]);
        trials
            .iter()
            .for_each(|trial| table.row(&[&trial.opponent, &trial.duels, &show_share(trial.wins, trial.duels)]));
        print("")?;
        table.print()
    }
}

/// The command that breeds this run, as far as it has come.
fn command_line(run: &Run) -> String {
    let Settings { fitness, population, seed, random_search } = run.settings;
    let fitness = fitness.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
    let (generations, search) = (run.history.len(), if random_search { " --random-search" } else { "" });
    format!(
        "muss evolve --fitness {fitness} --generations {generations} --population {population} --seed {seed}{search}"
    )
}

fn try_out(champion: &Genome, pool: &Pool) -> Result<Vec<Trial>, Error> {
    let brains = TRIAL_BRAINS.map(|name| (name, Opponent::built_in(name)));
    let seeds: Vec<_> = (1..=TRIAL_DUELS).collect();
    let trial = |(name, opponent): (_, Result<Opponent, Error>)| {
        let opponent = opponent?;
        let outcomes = pool.map(&seeds, |&seed| Bout::duel(opponent.clone(), seed)?.fight(champion));
        let wins = outcomes.into_iter().map(|outcome| Ok(u64::from(outcome?.has_won))).sum::<Result<_, Error>>()?;
        Ok(Trial { opponent: name, duels: TRIAL_DUELS, wins })
    };
    brains.into_iter().chain([("the thesis's opponent", Ok(Opponent::Thesis))]).map(trial).collect()
}
