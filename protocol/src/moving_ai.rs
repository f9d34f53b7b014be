//! The maps and problems of the Moving AI benchmarks: `.map` and `.scen` files.

use std::ops::Range;

use glam::IVec2;

use crate::Level;
use muss_files::decimal_comma_advice;

/// Keeps a map that is one row long within a level's side.
const MAX_SIDE: usize = 10_000;
const MAX_PROBLEMS: usize = 200_000;
const HEADER: &str = "a map starts with the lines \"type octile\", \"height N\", \"width N\" and \"map\"";
const COLUMNS: &str = "a problem is: bucket, map, width, height, start x, start y, goal x, goal y, length";

/// Shown after a file's name and a colon.
#[derive(Debug, thiserror::Error)]
#[error("{line}: {reason}")]
pub struct Error {
    /// From 1.
    pub line: usize,
    pub reason: String,
    pub help: &'static str,
}

fn fail<T>(line: usize, reason: String, help: &'static str) -> Result<T, Error> {
    Err(Error { line, reason, help })
}

/// The start of some text, in quotes.
fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(24).collect::<String>())
}

/// The lines that are not blank, each with its number.
fn lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty())
}

/// A cell is (column, row), and row 0 is the file's first.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    size: IVec2,
    open: Vec<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Problem {
    pub line: usize,
    pub start: IVec2,
    pub goal: IVec2,
    /// The published length of the shortest path.
    pub length: f64,
}

impl Map {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut lines = lines(text);
        let (width, height, mut last) = read_header(&mut lines)?;
        let mut open = Vec::new();
        for (row, line) in lines {
            if open.len() == width * height {
                return fail(line, format!("the map has more rows than its height of {height}"), "mend the header");
            }
            read_row(row, line, width, &mut open)?;
            last = line;
        }
        if open.len() < width * height {
            let reason = format!("the map ends after {} rows, but its height is {height}", open.len() / width);
            return fail(last, reason, "the file may be cut short");
        }
        Ok(Self { size: IVec2::new(width as i32, height as i32), open })
    }

    /// Its width and height.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    pub fn contains(&self, cell: IVec2) -> bool {
        cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all()
    }

    pub fn is_open(&self, cell: IVec2) -> bool {
        self.contains(cell) && self.open[(cell.y * self.size.x + cell.x) as usize]
    }

    /// Rectangles that cover each open cell once, or each blocked one, as their low and high corners.
    pub fn rectangles(&self, open: bool, longest: i32) -> Vec<(IVec2, IVec2)> {
        let (mut left, mut found) = (self.open.iter().map(|&cell| cell == open).collect::<Vec<_>>(), Vec::new());
        // Large ones go first, or a slanting edge would cut all the ground beside it into strips.
        for side in [12, 4, 1].into_iter().filter(|&side| side <= longest) {
            for low in (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| IVec2::new(x, y))) {
                let Some(high) = self.grow(low, side, longest, &left) else { continue };
                self.rows(low, high).for_each(|row| left[row].fill(false));
                found.push((low, high));
            }
        }
        found
    }

    /// The high corner of a rectangle of cells that are `left`, if it has room for a square of that side.
    fn grow(&self, low: IVec2, side: i32, longest: i32, left: &[bool]) -> Option<IVec2> {
        let most = low.saturating_add(IVec2::splat(longest)).min(self.size);
        let is_left =
            |low, high: IVec2| high.cmple(most).all() && self.rows(low, high).all(|row| !left[row].contains(&false));
        let mut high = Some(low + side).filter(|&high| is_left(low, high))?;
        loop {
            let before = high;
            high.x += i32::from(is_left(low.with_x(high.x), high + IVec2::X));
            high.y += i32::from(is_left(low.with_y(high.y), high + IVec2::Y));
            if high == before {
                return Some(high);
            }
        }
    }

    fn rows(&self, low: IVec2, high: IVec2) -> impl Iterator<Item = Range<usize>> {
        (low.y..high.y).map(move |row| (row * self.size.x + low.x) as usize..(row * self.size.x + high.x) as usize)
    }

    /// Reads a problem file for this map. The map's name in it is not checked, because its folder is often wrong.
    pub fn problems(&self, text: &str) -> Result<Vec<Problem>, Error> {
        let mut lines = lines(text).peekable();
        if let Some((header, line)) = lines.next_if(|(line, _)| line.to_lowercase().starts_with("version"))
            && header.split_whitespace().nth(1).and_then(|number| number.parse().ok()) != Some(1.0)
        {
            return fail(line, format!("expected \"version 1\", found {}", quoted(header)), COLUMNS);
        }
        let read = |(count, (text, line))| match count {
            MAX_PROBLEMS => fail(line, format!("there are more than {MAX_PROBLEMS} problems"), "split the file"),
            _ => self.read_problem(text, line),
        };
        lines.enumerate().map(read).collect()
    }

    /// The numbers are counted from the end, because a map's name may have spaces.
    fn read_problem(&self, text: &str, line: usize) -> Result<Problem, Error> {
        let words: Vec<_> = text.split_whitespace().collect();
        let [_, _, .., width, height, start_x, start_y, goal_x, goal_y, length] = words[..] else {
            return fail(line, format!("expected 9 columns, found {}", words.len()), COLUMNS);
        };
        let whole = |word: &str| {
            word.parse().or_else(|_| fail(line, format!("{} is not a whole number", quoted(word)), COLUMNS))
        };
        let pair = |x, y| Ok(IVec2::new(whole(x)?, whole(y)?));
        let (size, start, goal) = (pair(width, height)?, pair(start_x, start_y)?, pair(goal_x, goal_y)?);
        if size != self.size {
            let (IVec2 { x, y }, IVec2 { x: width, y: height }) = (size, self.size);
            let reason = format!("the problem is for a map of {x} by {y}, and this map is {width} by {height}");
            return fail(line, reason, "give the problem file that belongs to the map");
        }
        if let Some(IVec2 { x, y }) = [start, goal].into_iter().find(|&cell| !self.contains(cell)) {
            return fail(line, format!("({x}, {y}) is outside the map"), "columns and rows count from 0");
        }
        match length.parse::<f64>() {
            Ok(length) if length.is_finite() => Ok(Problem { line, start, goal, length }),
            _ => fail(
                line,
                format!("{} is not a length", quoted(length)),
                decimal_comma_advice(length).unwrap_or(COLUMNS),
            ),
        }
    }
}

/// The width, the height, and the header's last line.
fn read_header<'a>(lines: &mut impl Iterator<Item = (&'a str, usize)>) -> Result<(usize, usize, usize), Error> {
    let (mut width, mut height, mut last) = (None, None, 1);
    for (text, line) in lines {
        let side = |word: &str| match word.parse() {
            Ok(side @ 1..=MAX_SIDE) => Ok(Some(side)),
            _ => fail(line, format!("the header's {} is not a size from 1 to {MAX_SIDE}", quoted(text)), HEADER),
        };
        match (&text.to_lowercase().split_whitespace().take(3).collect::<Vec<_>>()[..], width.zip(height)) {
            (["type", "octile"], _) => {}
            (["width", word], _) => width = side(word)?,
            (["height", word], _) => height = side(word)?,
            (["map"], Some((width, height))) if width * height <= Level::MAX_CELLS as usize => {
                return Ok((width, height, line));
            }
            (["map"], Some((width, height))) => {
                let reason = format!("{width} by {height} is more than {} cells", Level::MAX_CELLS);
                return fail(line, reason, "use a smaller map");
            }
            (["map"], None) => {
                return fail(line, format!("the header has no {}", width.map_or("width", |_| "height")), HEADER);
            }
            _ => return fail(line, format!("{} does not belong in the header", quoted(text)), HEADER),
        }
        last = line;
    }
    fail(last, "the file ends before its header does".into(), HEADER)
}

fn read_row(row: &str, line: usize, width: usize, open: &mut Vec<bool>) -> Result<(), Error> {
    if let Some((column, mark)) = row.chars().enumerate().find(|&(_, mark)| !".GS@OTW".contains(mark)) {
        let reason = format!("{mark:?} in column {} is no kind of ground", column + 1);
        return fail(line, reason, "open ground is . G or S, and blocked ground is @ O T or W");
    }
    if row.len() != width {
        let reason = format!("the map is ragged: this row has {} cells, but the width is {width}", row.len());
        return fail(line, reason, "every row is as long as the header's width");
    }
    open.extend(row.bytes().map(|mark| b".GS".contains(&mark)));
    Ok(())
}
