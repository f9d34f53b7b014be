//! Breeds a combat program by genetic programming.

mod checkpoint;
mod fight;
mod fitness;
mod plot;
mod population;

use std::{
    num::NonZeroUsize,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use muss_agent::Genome;
use muss_files::{Diagnostic, Span, read_script};

use self::{
    fight::{Fight, Opponent},
    population::{Run, Settings},
};
pub use self::{
    fitness::Fitness,
    population::{GENERATIONS, POPULATIONS},
};
use crate::{Error, Notice, Observer, Progress, output::write_file, workers::Pool};

const DEFAULT_SETTINGS: Settings = Settings { fitness: Fitness::Duel, population: 100, seed: 1, random_search: false };
const DEFAULT_GENERATIONS: usize = 200;
/// The champion fights each opponent on the seeds from 1 to this, none of which it was trained on.
const TRIAL_DUELS: u64 = 40;
/// No fitness trains against the last of these.
const TRIAL_BRAINS: [&str; 3] = ["veteran", "classic", "classic-gp"];

/// What to breed. A setting that is `None` comes from the checkpoint when a run resumes, and else has its default.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The `.gp` file for the champion. Beside it go the fitness curve, as `.svg`, and a `.checkpoint` after every
    /// generation.
    pub out: PathBuf,
    /// [`Fitness::Duel`] by default.
    pub fitness: Option<Fitness>,
    /// How many generations in all, which by default is 200.
    pub generations: Option<u64>,
    /// How many programs each generation has, which by default is 100.
    pub population: Option<u64>,
    /// The same seed breeds the same program. It is 1 by default.
    pub seed: Option<u64>,
    /// Goes on from the checkpoint, if there is one.
    pub resume: bool,
    /// Draws new programs at random instead of breeding them, as a baseline.
    pub random_search: bool,
    /// How many matches to play at once. By default, one for each core.
    pub jobs: Option<NonZeroUsize>,
}

impl Options {
    pub fn new(out: impl Into<PathBuf>) -> Self {
        Self {
            out: out.into(),
            fitness: None,
            generations: None,
            population: None,
            seed: None,
            resume: false,
            random_search: false,
            jobs: None,
        }
    }
}

/// The champion of a run, whose program is in [`Options::out`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// Lower is better.
    pub best_fitness: f64,
    pub generations: usize,
    /// How many programs were scored.
    pub evaluations: u64,
    /// The size of the champion's program.
    pub genes: usize,
    pub trials: Vec<Trial>,
}

/// How the champion did against one opponent, on seeds that it was not trained on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// A built-in brain, or `None` for the scripted opponent, which shoots while it moves on a curve.
    pub opponent: Option<&'static str>,
    pub duels: u64,
    pub wins: u64,
}

/// Breeds a program, writes it, and tests it against opponents.
pub fn run(options: &Options, observer: &dyn Observer) -> Result<Results, Error> {
    check_range("generations", options.generations, &GENERATIONS)?;
    check_range("programs in each generation", options.population, &POPULATIONS)?;
    check_output(&options.out)?;
    let checkpoint = options.out.with_extension("checkpoint");
    let (mut run, generations) = start_or_resume(options, &checkpoint)?;
    checkpoint::save(&checkpoint, &run, generations)?;
    let pool = Pool::start(options.jobs, observer)?;
    while run.history.len() < generations {
        run.advance(&pool)?;
        checkpoint::save(&checkpoint, &run, generations)?;
        let done = run.history.len();
        let description = format_args!("generation {done} of {generations}: best {}", run.ranked[0].0);
        observer.progress(Progress::new(done as u64, generations as u64, description));
    }
    observer.notice(Notice::info("choosing the champion, and trying it out"));
    let (best_fitness, champion) = run.champion(&pool)?;
    write_file(&options.out, format!("; {}\n{champion}\n", run.command_line()).as_bytes())?;
    write_file(&options.out.with_extension("svg"), plot::fitness_curve(&run.history)?.as_bytes())?;
    Ok(Results {
        best_fitness,
        generations: run.history.len(),
        evaluations: run.evaluations,
        genes: champion.size(),
        trials: play_trials(&champion, &pool)?,
    })
}

fn check_range(what: &str, value: Option<u64>, range: &RangeInclusive<u64>) -> Result<(), Error> {
    match value {
        Some(value) if !range.contains(&value) => {
            Err(Error::bad_input(format!("a run has from {} to {} {what}, not {value}", range.start(), range.end())))
        }
        _ => Ok(()),
    }
}

/// An earlier champion may be replaced, but no other file.
fn check_output(out: &Path) -> Result<(), Diagnostic> {
    let name = out.display().to_string();
    let refuse = |reason: &str| Err(Diagnostic::new(&name, Span::WholeFile, reason).help("choose another --out"));
    if !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gp")) {
        return refuse("a program's file ends in .gp");
    }
    match out.metadata() {
        Err(_) => Ok(()),
        Ok(file) if file.permissions().readonly() => refuse("cannot write it: it is read-only"),
        Ok(_) if read_script(out).is_ok_and(|text| Genome::parse(&name, &text).is_ok()) => Ok(()),
        Ok(_) => refuse("this is there already, and is not a program that muss can read"),
    }
}

/// Returns the run, and how many generations it is to have in all.
fn start_or_resume(options: &Options, checkpoint: &Path) -> Result<(Run, usize), Diagnostic> {
    let refuse = |reason: &str, help| Err(Diagnostic::new(checkpoint.display(), Span::WholeFile, reason).help(help));
    let saved = if checkpoint.exists() { Some(checkpoint::load(checkpoint)?) } else { None };
    let (mut run, generations) = match saved {
        Some(saved) if options.resume => saved,
        Some((run, generations)) if (1..generations).contains(&run.history.len()) => {
            return refuse("this holds a run that has not finished", "add --resume, or delete it to start again");
        }
        _ => (Run::new(DEFAULT_SETTINGS), DEFAULT_GENERATIONS),
    };
    let generations = options.generations.map_or(generations, |generations| generations as usize);
    let settings = Settings {
        fitness: options.fitness.unwrap_or(run.settings.fitness),
        population: options.population.map_or(run.settings.population, |population| population as usize),
        seed: options.seed.unwrap_or(run.settings.seed),
        random_search: options.random_search || run.settings.random_search,
    };
    if !run.history.is_empty() && (settings != run.settings || generations < run.history.len()) {
        let reason = format!("this holds another run: {}", run.command_line());
        return refuse(&reason, "resume with --resume and --out alone");
    }
    run.settings = settings;
    Ok((run, generations))
}

fn play_trials(champion: &Genome, pool: &Pool) -> Result<Vec<Trial>, Error> {
    let seeds: Vec<_> = (1..=TRIAL_DUELS).collect();
    let mut trials = Vec::new();
    for brain in TRIAL_BRAINS.map(Some).into_iter().chain([None]) {
        let opponent = brain.map_or(Ok(Opponent::Scripted), Opponent::built_in)?;
        let mut wins = 0;
        for outcome in pool.map(&seeds, |&seed| Fight::duel(opponent.clone(), seed)?.play(champion)) {
            wins += u64::from(outcome?.has_won);
        }
        trials.push(Trial { opponent: brain, duels: TRIAL_DUELS, wins });
    }
    Ok(trials)
}
