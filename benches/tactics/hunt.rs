//! The hunt for cheap wins: plays mute scripts against a team, each with the best numbers that a search finds.
//!
//! The scripts are the files in `scripts/any` and `scripts/SCENARIO`. A line such as `local period = 4 -- search: 2 4 8`
//! lists the values to search. With `each:` for `search:`, every value gets a search and a row of its own.

use std::{fs, path::Path};

use muss::{Error, Silent, strength};
use muss_protocol::Random;

use crate::Bench;

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/tactics/scripts");
/// The built-in bred opponent, which is hunted with too.
const BRED: &str = "evolved";
/// After each round of a search, the better half of the candidates go on, and play twice as many matches.
const FIRST_ROUND_MATCHES: u64 = 2;
/// This keeps a search to the seeds below 1000.
const MAX_ROUND_MATCHES: u64 = 500;

/// A line of a script whose value is searched.
#[derive(Clone)]
struct Knob<'a> {
    line: usize,
    name: &'a str,
    /// As the script has it.
    value: &'a str,
    choices: Vec<&'a str>,
    has_own_rows: bool,
}

pub(crate) fn run(bench: &Bench) -> Result<(), Error> {
    let team = &bench.arguments.team;
    println!("| Mute script | Wins against `{team}` (95% interval) | Draws | Its best numbers |\n|---|---|---|---|");
    let print_row = |name: &str, brain: &str, numbers: &str| {
        let strength = bench.measure(&format!("{brain}+mute"), Some(team))?;
        println!("| {name} | {strength} | {} | {numbers} |", strength.matches - strength.wins - strength.losses);
        Ok::<_, Error>(())
    };
    let scenario = Path::new(&bench.arguments.scenario).file_stem().unwrap_or_default();
    let folders = [Path::new(SCRIPTS).join("any"), Path::new(SCRIPTS).join(scenario)];
    let mut paths: Vec<_> = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|file| file.path()).collect();
    paths.sort();
    for path in paths {
        let source = fs::read_to_string(&path).map_err(Error::failed)?;
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        for (name, knobs) in rows(&file, &source) {
            if name.contains(&bench.arguments.only) {
                let best = search(bench, &file, &source, &knobs)?;
                let searched = best.iter().filter(|knob| !knob.has_own_rows);
                let numbers: Vec<_> = searched.map(|knob| format!("{} {}", knob.name, knob.value)).collect();
                print_row(&name, &bench.save(&file, &with_values(&source, &best))?, &numbers.join(", "))?;
            }
        }
    }
    if BRED.contains(&bench.arguments.only) {
        print_row(&format!("`{BRED}`"), BRED, "")?;
    }
    Ok(())
}

fn read_knob((line, text): (usize, &str)) -> Option<Knob<'_>> {
    let (name, rest) = text.strip_prefix("local ")?.split_once(" = ")?;
    let (value, comment) = rest.split_once(" -- ")?;
    let (kind, list) = comment.split_once(": ").filter(|(kind, _)| ["search", "each"].contains(kind))?;
    let choices = if list.starts_with('"') { quoted_texts(list) } else { list.split_whitespace().collect() };
    (!choices.is_empty()).then_some(Knob { line, name, value, choices, has_own_rows: kind == "each" })
}

/// Each keeps its quotes.
fn quoted_texts(list: &str) -> Vec<&str> {
    let quotes: Vec<_> = list.match_indices('"').map(|(at, _)| at).collect();
    quotes.as_chunks().0.iter().map(|&[start, end]| &list[start..=end]).collect()
}

/// The name of each row of a script, with the knobs that it starts from.
fn rows<'a>(file: &str, source: &'a str) -> Vec<(String, Vec<Knob<'a>>)> {
    let knobs: Vec<_> = source.lines().enumerate().filter_map(read_knob).collect();
    let Some(index) = knobs.iter().position(|knob| knob.has_own_rows) else {
        return vec![(format!("`{file}`"), knobs)];
    };
    let row = |&value: &&'a str| {
        let mut knobs = knobs.clone();
        knobs[index].value = value;
        (format!("`{file}`, {}", value.trim_matches('"')), knobs)
    };
    knobs[index].choices.iter().map(row).collect()
}

fn with_values(source: &str, knobs: &[Knob]) -> String {
    let mut lines: Vec<_> = source.lines().map(String::from).collect();
    for knob in knobs {
        lines[knob.line] = format!("local {} = {}", knob.name, knob.value);
    }
    lines.join("\n")
}

/// The script's own values, and others at random.
fn candidates<'a>(knobs: &[Knob<'a>], tries: usize) -> Vec<Vec<Knob<'a>>> {
    let mut random = Random::new(1);
    let mut candidates = vec![knobs.to_vec()];
    for _ in 1..tries {
        let mut drawn = knobs.to_vec();
        for knob in drawn.iter_mut().filter(|knob| !knob.has_own_rows) {
            knob.value = knob.choices[random.below(knob.choices.len())];
        }
        let is_same = |other: &Vec<Knob>| other.iter().zip(&drawn).all(|(one, other)| one.value == other.value);
        if !candidates.iter().any(is_same) {
            candidates.push(drawn);
        }
    }
    candidates
}

/// Successive halving. Most candidates win nothing, so their share of the play counts too.
fn search<'a>(bench: &Bench, file: &str, source: &str, knobs: &[Knob<'a>]) -> Result<Vec<Knob<'a>>, Error> {
    let mut field: Vec<_> = candidates(knobs, bench.arguments.tries).into_iter().map(|knobs| (0.0, knobs)).collect();
    let mut matches = FIRST_ROUND_MATCHES;
    while field.len() > 1 {
        for (merit, knobs) in &mut field {
            let brain = bench.save(file, &with_values(source, knobs))? + "+mute";
            let mut options = bench.options(&brain, Some(&bench.arguments.team));
            options.matches = matches.min(MAX_ROUND_MATCHES);
            options.seed = options.matches / 2;
            let strength = strength::measure(&options, &Silent)?;
            *merit += (strength.value + 2.0 * strength.share_of_play) * matches as f64;
        }
        field.sort_by(|(one, _), (other, _)| f64::total_cmp(other, one));
        field.truncate(field.len().div_ceil(2));
        matches *= 2;
    }
    Ok(field.swap_remove(0).1)
}
