//! Takes each tactic out of a team in turn, and plays what is left against the whole.
//!
//! A tactic is one of the mind's that the team's file names, or every paragraph that starts with the comment
//! `tactic NAME: …`. A paragraph ends at a blank line.

use muss::{Error, Lineup, catalogue};

use crate::Bench;

pub(crate) fn run(bench: &Bench) -> Result<(), Error> {
    let team = &bench.arguments.team;
    let brain = catalogue::brain(team, team.into())?;
    let has_two_sides = Lineup::new(&bench.arguments.scenario)?.plan(bench.arguments.seed)?.sides().len() == 2;
    let against = has_two_sides.then_some(team.as_str());
    let extension = match brain.kind.as_str() {
        "clips" => "clp",
        "tree" => "xml",
        "goap" => "lua",
        kind => kind,
    };
    let mut rows = vec![("the radio".to_owned(), format!("{team}+mute"))];
    if !has_two_sides {
        rows.insert(0, ("nothing".into(), team.clone()));
    }
    for (name, source) in variants(&brain.source) {
        rows.push((format!("`{name}`"), bench.save(&format!("without-{name}.{extension}"), &source)?));
    }
    let measure =
        if has_two_sides { "Wins against the whole (95% interval) | Draws" } else { "Mean score (95% interval)" };
    println!("| `{team}` without | {measure} |\n|---|---|{}", if has_two_sides { "---|" } else { "" });
    for (name, brain) in rows.iter().filter(|(name, _)| name.contains(&bench.arguments.only)) {
        let strength = bench.measure(brain, against)?;
        let draws = strength.matches - strength.wins - strength.losses;
        println!("| {name} | {strength} |{}", if has_two_sides { format!(" {draws} |") } else { String::new() });
    }
    Ok(())
}

/// Each tactic's name, with the source that lacks it.
fn variants(source: &str) -> Vec<(&str, String)> {
    let mut variants: Vec<(&str, String)> = Vec::new();
    for name in source.lines().filter_map(tactic_begun_by) {
        if variants.iter().all(|(known, _)| *known != name) {
            variants.push((name, without_paragraphs(source, name)));
        }
    }
    for name in muss_agent::tactic_names() {
        let without = without_word(source, name);
        if without != source && variants.iter().all(|(known, _)| *known != name) {
            variants.push((name, without));
        }
    }
    variants
}

fn comment_in(line: &str) -> Option<&str> {
    [";", "--", "<!--"].iter().find_map(|mark| line.trim_start().strip_prefix(mark))
}

fn tactic_begun_by(line: &str) -> Option<&str> {
    let (name, _) = comment_in(line)?.strip_prefix(" tactic ")?.split_once(':')?;
    name.chars().all(is_in_name).then_some(name)
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '-' || letter == '_'
}

fn without_paragraphs(source: &str, name: &str) -> String {
    let mut is_inside = false;
    let is_kept = |line: &&str| {
        is_inside = tactic_begun_by(line) == Some(name) || (is_inside && !line.trim().is_empty());
        !is_inside
    };
    source.split_inclusive('\n').filter(is_kept).collect()
}

/// Comments are left as they are, so that a tactic which is only spoken of gets no row.
fn without_word(source: &str, word: &str) -> String {
    let mut kept = String::new();
    for line in source.split_inclusive('\n') {
        for piece in line.split_inclusive(|letter| !is_in_name(letter)) {
            let rest = piece.strip_prefix(word).filter(|rest| !rest.starts_with(is_in_name));
            kept += rest.filter(|_| comment_in(line).is_none()).unwrap_or(piece);
        }
    }
    kept
}
