//! A tournament's CSV file. Rows are found by their key, so they may come in any order, as when shards are joined.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use super::played::{Match, Side, WALKOVER};
use crate::{
    Error, Notice, Observer,
    output::csv_row,
    rows::{Purpose, RowsFile, cells},
};

const FORMAT: &str = "1";
const HEADER: &str = "format,scenario,seed,winner,victor_side,ended,ticks,digest,key,\
    side_1,entry_1,score_1,hits_1,friendly_hits_1,metrics_1,fault_1,\
    side_2,entry_2,score_2,hits_2,friendly_hits_2,metrics_2,fault_2";
const MATCH_CELLS: usize = 9;
const SIDE_CELLS: usize = 7;
const PURPOSE: Purpose =
    Purpose { rows: "a tournament's rows", help: "name another file with --out, or delete this one" };

/// Writes the rows of one run. With no file it does nothing.
pub(super) struct Rows {
    file: Option<RowsFile>,
    /// The keys that the file has a result for.
    keys: BTreeSet<String>,
    /// This run's rows, in the schedule's order.
    text: String,
    fixtures: BTreeSet<String>,
    played: u64,
    reused: u64,
}

/// What the file held before this run, by key, with each row's line.
#[derive(Default)]
pub(super) struct Stored(BTreeMap<String, (u64, Match)>);

impl Stored {
    /// A walkover depends on the matches before it, so it is decided anew.
    pub(super) fn recall(&self, unplayed: &Match) -> Option<Match> {
        let (_, known) = self
            .0
            .get(&unplayed.key)
            .filter(|(_, known)| known.ended != WALKOVER && known.sides.len() == unplayed.sides.len())?;
        let side = |(known, own): (&Side, &Side)| Side {
            name: own.name.clone(),
            entry: own.entry.clone(),
            is_absent: own.is_absent,
            ..known.clone()
        };
        let sides = known.sides.iter().zip(&unplayed.sides).map(side).collect();
        Some(Match {
            sides,
            ended: known.ended.clone(),
            ticks: known.ticks,
            digest: known.digest.clone(),
            ..unplayed.clone()
        })
    }
}

impl Rows {
    pub(super) fn open(path: Option<&Path>) -> Result<(Self, Stored), Error> {
        let mut file = path.map(|path| RowsFile::claim(path, PURPOSE)).transpose()?;
        let stored = file.as_mut().map(read).transpose()?.unwrap_or_default();
        let keys =
            stored.0.iter().filter(|(_, (_, known))| known.ended != WALKOVER).map(|(key, _)| key.clone()).collect();
        Ok((Self { file, keys, text: format!("{HEADER}\n"), fixtures: BTreeSet::new(), played: 0, reused: 0 }, stored))
    }

    pub(super) fn add(&mut self, result: &Match, is_played: bool) -> Result<(), Error> {
        let Some(file) = &mut self.file else { return Ok(()) };
        let line = line_of(result);
        if self.keys.insert(result.key.clone()) {
            file.append(&line)?;
        } else if !is_played {
            self.reused += 1;
        }
        self.played += u64::from(is_played);
        self.text.extend([&line, "\n"]);
        self.fixtures.insert(fixture_of(result));
        Ok(())
    }

    /// Puts the rows in the schedule's order, and drops those that a newer one replaces. Other matches' rows come last.
    pub(super) fn finish(mut self, stored: Stored, observer: &dyn Observer) -> Result<(), Error> {
        let Some(file) = &mut self.file else { return Ok(()) };
        if !stored.0.is_empty() {
            observer.notice(Notice::info(format!(
                "{} matches were in the file already, and {} were played",
                self.reused, self.played
            )));
        }
        let mut others: Vec<_> =
            stored.0.into_values().filter(|(_, known)| !self.fixtures.contains(&fixture_of(known))).collect();
        others.sort_by_key(|&(line, _)| line);
        if !others.is_empty() {
            observer.notice(Notice::info(format!(
                "the file's last {} rows are of other matches, and are not counted",
                others.len()
            )));
        }
        self.text.extend(others.iter().map(|(_, known)| line_of(known) + "\n"));
        file.rewrite(&self.text)
    }
}

/// Leaves the file with its header and its whole rows.
fn read(file: &mut RowsFile) -> Result<Stored, Error> {
    let mut stored = Stored::default();
    let mut separator = None;
    let contents = file.read(|number, line| {
        let line = line.trim_end_matches('\r').trim_start_matches('\u{feff}');
        if cells::is_blank(line) {
            return Ok(None);
        }
        let headings = cells::split(line, cells::separator_in(line));
        if headings.iter().map(|heading| heading.trim()).eq(HEADER.split(',')) {
            // Joined files have a header each.
            return Ok(separator.replace(cells::separator_in(line)).is_none().then(|| HEADER.into()));
        }
        let cells = cells::split(line, separator.ok_or_else(|| file.mismatch(number, "is not their header"))?);
        if cells[0].trim() != FORMAT && cells[0].trim().parse::<u32>().is_ok() {
            return Err(file.mismatch(number, format!("has format {}, and this muss reads {FORMAT}", cells[0].trim())));
        }
        let known = parse(cells).ok_or_else(|| file.mismatch(number, "is not such a row"))?;
        let line = line_of(&known);
        stored.0.insert(known.key.clone(), (number, known));
        Ok(Some(line))
    })?;
    let cut_line = contents.cut_line.trim();
    let is_cut_row = separator.is_some() && cut_line.starts_with(FORMAT);
    if !is_cut_row && !HEADER.starts_with(cut_line) && !cells::is_blank(cut_line) {
        return Err(file.mismatch_at_end());
    }
    file.keep(contents)?;
    if separator.is_none() {
        file.append(HEADER)?;
    }
    Ok(stored)
}

/// What stays the same when an entry or the scenario is edited.
fn fixture_of(played: &Match) -> String {
    let entries = played.sides.iter().map(|side| side.entry.clone());
    csv_row([played.scenario.clone(), played.seed.to_string()].into_iter().chain(entries))
}

fn line_of(played: &Match) -> String {
    let Match { scenario, seed, sides, ended, ticks, digest, key, .. } = played;
    let winner = sides.iter().zip(sides.iter().rev()).find(|(own, other)| sides.len() == 2 && own.has_beaten(other));
    let victor = sides.iter().find(|side| side.is_victor);
    let mut cells = vec![FORMAT.into(), scenario.clone(), seed.to_string()];
    cells.extend(
        [winner.map(|(side, _)| side.entry.clone()), victor.map(|side| side.name.clone())]
            .map(Option::unwrap_or_default),
    );
    cells.extend([ended.clone(), ticks.to_string(), digest.clone(), key.clone()]);
    for Side { name, entry, score, hits, friendly_hits, metrics, forfeit, .. } in sides {
        cells.extend([name.clone(), entry.clone(), score.map(|score| score.to_string()).unwrap_or_default()]);
        cells.extend([hits.to_string(), friendly_hits.to_string()]);
        cells.push(serde_json::to_string(metrics).ok().filter(|_| !metrics.is_empty()).unwrap_or_default());
        cells.push(forfeit.clone().unwrap_or_default());
    }
    cells.resize(MATCH_CELLS + 2 * SIDE_CELLS, String::new());
    csv_row(cells)
}

fn parse(mut cells: Vec<String>) -> Option<Match> {
    // A spreadsheet may drop the empty cells at the end of a row.
    if !(MATCH_CELLS + 5..=MATCH_CELLS + 2 * SIDE_CELLS).contains(&cells.len()) {
        return None;
    }
    cells.resize(MATCH_CELLS + 2 * SIDE_CELLS, String::new());
    let ([_, scenario, seed, _, victor, ended, ticks, digest, key], sides) =
        cells.split_first_chunk::<MATCH_CELLS>()?;
    let side = |[name, entry, score, hits, friendly_hits, metrics, fault]: &[String; SIDE_CELLS]| {
        Some(Side {
            name: text(name),
            entry: text(entry),
            is_victor: name == victor,
            is_absent: false,
            forfeit: (!fault.is_empty()).then(|| text(fault)),
            score: if score.is_empty() { None } else { Some(cells::number(score)?) },
            hits: hits.trim().parse().ok()?,
            friendly_hits: friendly_hits.trim().parse().ok()?,
            metrics: if metrics.is_empty() { BTreeMap::new() } else { serde_json::from_str(metrics).ok()? },
        })
    };
    Some(Match {
        number: 0,
        key: key.starts_with('k').then(|| key.clone())?,
        scenario: text(scenario),
        seed: seed.trim().parse().ok()?,
        sides: sides.as_chunks().0.iter().filter(|cells| !cells[0].is_empty()).map(side).collect::<Option<_>>()?,
        ended: ended.clone(),
        ticks: ticks.trim().parse().ok()?,
        digest: digest.clone(),
    })
}

/// Without the mark that keeps it from being a formula.
fn text(cell: &str) -> String {
    cell.strip_prefix('\'').filter(|rest| rest.trim_start().starts_with(['=', '+', '-', '@'])).unwrap_or(cell).into()
}

#[cfg(test)]
mod tests {
    use muss_protocol::Random;

    use super::*;

    #[test]
    fn any_match_is_read_as_it_was_written_and_no_cut_row_panics() {
        let mut random = Random::new(1);
        for _ in 0..300 {
            let mut word = |start: &str| -> String {
                (0..random.below(6))
                    .map(|_| ["=", ",", "\"", "é", " ", ";", "-", "a"][random.below(8)])
                    .chain([start])
                    .collect()
            };
            let sides = ["x", "y"].map(|name| Side {
                name: word(name),
                entry: word("e"),
                forfeit: Some(word("f")),
                metrics: [(word("m"), 0.5)].into(),
                score: Some(-1.25),
                hits: 3,
                ..Side::default()
            });
            let mut written = Match {
                key: "k1".into(),
                scenario: word("s"),
                seed: u64::MAX,
                sides: sides.into(),
                ticks: 9,
                ..Match::default()
            };
            written.sides[random.below(2)].is_victor = true;
            written.sides.truncate(1 + random.below(2));
            let line = line_of(&written);
            assert_eq!(parse(cells::split(&line, b',')), Some(written));
            parse(cells::split(&line.chars().take(random.below(line.len())).collect::<String>(), b','));
        }
    }
}
