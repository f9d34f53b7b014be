//! A run of evolution as a JSON file.

use std::{fmt::Display, fs, path::Path};

use muss_agent::Genome;
use muss_files::{Diagnostic, FileKind, Format, Output, Span, TooNew, decode};
use serde::{Deserialize, Serialize};

use super::population::{GENERATIONS, Generation, POPULATIONS, Run, Settings};
use crate::Error;

/// [`load`] looks closer, and names what is wrong with a damaged one.
pub(super) const CHECKPOINT: FileKind =
    FileKind::new("a checkpoint", |start| decode(start).trim_start().starts_with('{'));
const FORMAT: Format = Format { subject: "this checkpoint has", newest: 2 };
/// Only a run in a game needs the newest, so older releases still resume the others.
const VERSION_WITHOUT_GAME: u64 = 1;
/// Enough for the largest population of the largest programs.
const MAX_BYTES: u64 = 128 << 20;

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    version: u64,
    settings: Settings,
    /// How many generations the run was asked for.
    generations: usize,
    evaluations: u64,
    history: Vec<Generation>,
    ranked: Vec<(f64, String)>,
    champions: Vec<String>,
}

pub(super) fn save(output: &mut Output, run: &Run, generations: usize) -> Result<(), Error> {
    let checkpoint = Checkpoint {
        version: if run.settings.game.is_some() { FORMAT.newest.into() } else { VERSION_WITHOUT_GAME },
        settings: run.settings.clone(),
        generations,
        evaluations: run.evaluations,
        history: run.history.clone(),
        ranked: run.ranked.iter().map(|(score, genome)| (*score, format!("{genome:#}"))).collect(),
        champions: run.champions.iter().map(|genome| format!("{genome:#}")).collect(),
    };
    Ok(output.write(&serde_json::to_vec(&checkpoint).map_err(Error::failed)?)?)
}

/// Returns the run, and how many generations it was asked for.
pub(super) fn load(path: &Path) -> Result<(Run, usize), Diagnostic> {
    let refuse = |reason: &dyn Display| Diagnostic::new(path.display(), Span::WholeFile, reason);
    let damaged = |reason: &dyn Display| {
        refuse(&format!("this checkpoint is damaged: {reason}")).help("delete it to start again")
    };
    if !path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_BYTES) {
        return Err(refuse(&format!("a checkpoint is a file of at most {} MiB", MAX_BYTES >> 20)));
    }
    let bytes = fs::read(path).map_err(|error| refuse(&error))?;
    let json: serde_json::Value = serde_json::from_str(&decode(&bytes)).map_err(|error| damaged(&error))?;
    if let Some(version) = json["version"].as_u64()
        && FORMAT.check(version).is_err()
    {
        let Format { subject, newest } = FORMAT;
        return Err(refuse(&format!("{subject} version {version}, and this muss reads {newest}")).help(TooNew::HELP));
    }
    let Checkpoint { settings, generations, evaluations, history, ranked, champions, .. } =
        serde_json::from_value(json).map_err(|error| damaged(&error))?;
    let is_whole = ranked.len() == if history.is_empty() { 0 } else { settings.population };
    let is_in_range =
        POPULATIONS.contains(&(settings.population as u64)) && GENERATIONS.contains(&(generations as u64));
    if !is_whole || !is_in_range || evaluations > u64::MAX / 2 {
        return Err(damaged(&"its counts do not agree"));
    }
    let parse = |text: &String| Genome::parse("a program", text).map_err(|error| damaged(&error));
    let ranked = ranked.iter().map(|(score, text)| Ok((*score, parse(text)?))).collect::<Result<_, Diagnostic>>()?;
    let champions = champions.iter().map(parse).collect::<Result<_, _>>()?;
    Ok((Run { settings, ranked, champions, history, evaluations }, generations))
}
