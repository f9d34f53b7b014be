//! The classic programs of Debian's `clips-common` package print the same.

use super::{in_our_engine, in_real_clips, skip};
use std::path::Path;
use std::process::Command;

const FOLDER: &str = "/usr/share/doc/clips-common/examples";

/// The files of each program, and the answers that it is given if it asks.
const EXAMPLES: [(&str, &str); 14] = [
    ("wordgame", ""),
    ("zebra", ""),
    ("mab", ""),
    ("cam", ""),
    ("dilemma1", ""),
    ("sudoku/sudoku sudoku/solve sudoku/output-frills sudoku/puzzles/grid2x2-p1", ""),
    ("sudoku/sudoku sudoku/solve sudoku/output-frills sudoku/puzzles/grid3x3-p1", ""),
    ("sudoku/sudoku sudoku/solve sudoku/output-simple sudoku/puzzles/grid3x3-p9", ""),
    ("sudoku/sudoku sudoku/solve sudoku/output-frills sudoku/puzzles/grid3x3-p17", ""),
    ("auto", "no yes yes no burned"),
    ("auto", "yes no no yes no"),
    ("animal", "yes no yes"),
    ("animal", "no no yes"),
    ("wine", "yes meat no red medium dry spicy delicate average"),
];

fn read(name: &str) -> String {
    let path = format!("{FOLDER}/{name}.clp");
    let bytes = std::fs::read(&path).unwrap_or_else(|_| {
        let unpacked = Command::new("gzip").args(["-dc", &format!("{path}.gz")]).output().unwrap();
        assert!(unpacked.status.success(), "{path} is missing");
        unpacked.stdout
    });
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Rules cannot read input, so each `(read)` takes the next answer from a cycle, with `gensym` as its counter.
fn program(&(files, answers): &(&str, &str)) -> String {
    let count = answers.split(' ').count();
    let turn = "(string-to-field (sub-string 4 9 (gensym)))";
    let text: String = files.split(' ').map(read).collect();
    text.replace("(read)", &format!("(nth$ (+ 1 (mod (- {turn} 1) {count})) (create$ {answers}))"))
}

/// CLIPS 6.4 has dropped `(initial-fact)` and some names of functions, which this engine still accepts.
fn modernise(program: &str) -> String {
    let start = if program.contains("(initial-fact)") { "(deffacts initial-fact (initial-fact))\n" } else { "" };
    ["length", "nth", "member"]
        .iter()
        .fold(start.to_owned() + program, |text, name| text.replace(&format!("({name} "), &format!("({name}$ ")))
}

#[test]
fn the_classic_examples_print_what_clips_prints() {
    if !Path::new(FOLDER).join("sudoku").is_dir() {
        return skip(&format!("no examples in {FOLDER}: install Debian's clips-common"));
    }
    let programs: Vec<String> = EXAMPLES.iter().map(program).collect();
    let modernised: Vec<String> = programs.iter().map(|program| modernise(program)).collect();
    let Some(results) = in_real_clips(&modernised, &[]) else { return };
    for (((files, _), program), real) in EXAMPLES.iter().zip(&programs).zip(&results) {
        let ours = in_our_engine(program);
        assert_eq!((ours.error.as_str(), real.error.as_str()), ("", ""), "{files}");
        assert!(!real.printed.is_empty(), "{files} prints nothing");
        assert_eq!(ours.printed, real.printed, "{files}");
        assert_eq!(ours.facts, real.facts, "{files}");
    }
}
