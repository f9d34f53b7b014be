//! Reading a `.scen` file: a line for each problem, with its start, its goal and the length of its shortest path.

use glam::IVec2;
use muss_files::decimal_comma_advice;

use super::{
    error::{Error, fail, quoted},
    lines::numbered_lines,
    map::Map,
};

const MAX_PROBLEMS: usize = 200_000;
const COLUMNS_HELP: &str = "a problem is: bucket, map, width, height, start x, start y, goal x, goal y, length";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Problem {
    /// Its line in the file.
    pub line: usize,
    pub start: IVec2,
    pub goal: IVec2,
    /// The published length of the shortest path.
    pub length: f64,
}

impl Map {
    /// Reads a file of problems for this map. The map's name in it is not checked, because its folder is often wrong.
    pub fn problems(&self, text: &str) -> Result<Vec<Problem>, Error> {
        let mut lines = numbered_lines(text).peekable();
        if let Some((header, line)) = lines.next_if(|(text, _)| text.to_lowercase().starts_with("version")) {
            let version = header.split_whitespace().nth(1).and_then(|number| number.parse().ok());
            if version != Some(1.0) {
                return fail(line, format!("expected \"version 1\", found {}", quoted(header)), COLUMNS_HELP);
            }
        }
        let mut problems = Vec::new();
        for (text, line) in lines {
            if problems.len() == MAX_PROBLEMS {
                return fail(line, format!("there are more than {MAX_PROBLEMS} problems"), "split the file");
            }
            problems.push(self.read_problem(text, line)?);
        }
        Ok(problems)
    }

    /// The columns are counted from the end of the line, because a map's name may have spaces in it.
    fn read_problem(&self, text: &str, line: usize) -> Result<Problem, Error> {
        let words: Vec<_> = text.split_whitespace().collect();
        let [_, _, .., width, height, start_x, start_y, goal_x, goal_y, length] = words[..] else {
            return fail(line, format!("expected 9 columns, found {}", words.len()), COLUMNS_HELP);
        };
        let read_pair = |x, y| Ok(IVec2::new(read_integer(x, line)?, read_integer(y, line)?));
        let size = read_pair(width, height)?;
        let start = read_pair(start_x, start_y)?;
        let goal = read_pair(goal_x, goal_y)?;
        if size != self.size {
            let reason = format!(
                "the problem is for a map of {} by {}, and this map is {} by {}",
                size.x, size.y, self.size.x, self.size.y
            );
            return fail(line, reason, "give the problem file that belongs to the map");
        }
        if let Some(IVec2 { x, y }) = [start, goal].into_iter().find(|&cell| !self.contains(cell)) {
            return fail(line, format!("({x}, {y}) is outside the map"), "columns and rows count from 0");
        }
        Ok(Problem { line, start, goal, length: read_length(length, line)? })
    }
}

fn read_integer(word: &str, line: usize) -> Result<i32, Error> {
    word.parse().or_else(|_| fail(line, format!("{} is not a whole number", quoted(word)), COLUMNS_HELP))
}

fn read_length(word: &str, line: usize) -> Result<f64, Error> {
    match word.parse::<f64>() {
        Ok(length) if length.is_finite() => Ok(length),
        _ => {
            fail(line, format!("{} is not a length", quoted(word)), decimal_comma_advice(word).unwrap_or(COLUMNS_HELP))
        }
    }
}
