//! Reading a `.map` file: a header, and then a row of characters for each row of cells.

use glam::IVec2;

use super::{
    error::{Error, fail, quoted},
    lines::numbered_lines,
};
use crate::Level;

/// The limit on each of the width and the height. It keeps even a map of one row within the largest size of a level.
const MAX_SIZE: usize = 10_000;
const HEADER_HELP: &str = "a map starts with the lines \"type octile\", \"height N\", \"width N\" and \"map\"";
const OPEN_GROUND: &str = ".GS";
const BLOCKED_GROUND: &str = "@OTW";

/// A cell is (column, row), and row 0 is the first in the file.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub(super) size: IVec2,
    /// Row by row.
    pub(super) open: Vec<bool>,
}

impl Map {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut lines = numbered_lines(text);
        let Header { width, height, mut last_line } = read_header(&mut lines)?;
        let mut open = Vec::new();
        for (row, line) in lines {
            if open.len() == width * height {
                return fail(line, format!("the map has more rows than its height of {height}"), "mend the header");
            }
            read_row(row, line, width, &mut open)?;
            last_line = line;
        }
        if open.len() < width * height {
            let reason = format!("the map ends after {} rows, but its height is {height}", open.len() / width);
            return fail(last_line, reason, "the file may be cut short");
        }
        Ok(Self { size: IVec2::new(width as i32, height as i32), open })
    }

    /// Its width and height.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all()
    }

    /// A cell outside the map is not open.
    #[inline]
    pub fn is_open(&self, cell: IVec2) -> bool {
        self.contains(cell) && self.open[(cell.y * self.size.x + cell.x) as usize]
    }
}

struct Header {
    width: usize,
    height: usize,
    last_line: usize,
}

fn read_header<'a>(lines: &mut impl Iterator<Item = (&'a str, usize)>) -> Result<Header, Error> {
    let mut width = None;
    let mut height = None;
    let mut last_line = 1;
    for (text, line) in lines {
        let read_size = |word: &str| match word.parse() {
            Ok(size @ 1..=MAX_SIZE) => Ok(size),
            _ => fail(line, format!("the header's {} is not a size from 1 to {MAX_SIZE}", quoted(text)), HEADER_HELP),
        };
        let lower_case = text.to_lowercase();
        let words: Vec<_> = lower_case.split_whitespace().take(3).collect();
        match words[..] {
            ["type", "octile"] => {}
            ["width", word] => width = Some(read_size(word)?),
            ["height", word] => height = Some(read_size(word)?),
            ["map"] => return finish_header(width, height, line),
            _ => return fail(line, format!("{} does not belong in the header", quoted(text)), HEADER_HELP),
        }
        last_line = line;
    }
    fail(last_line, "the file ends before its header does".into(), HEADER_HELP)
}

fn finish_header(width: Option<usize>, height: Option<usize>, line: usize) -> Result<Header, Error> {
    let Some(width) = width else { return fail(line, "the header has no width".into(), HEADER_HELP) };
    let Some(height) = height else { return fail(line, "the header has no height".into(), HEADER_HELP) };
    if width * height > Level::MAX_CELLS as usize {
        let reason = format!("{width} by {height} is more than {} cells", Level::MAX_CELLS);
        return fail(line, reason, "use a smaller map");
    }
    Ok(Header { width, height, last_line: line })
}

fn read_row(row: &str, line: usize, width: usize, open: &mut Vec<bool>) -> Result<(), Error> {
    let is_ground = |character| OPEN_GROUND.contains(character) || BLOCKED_GROUND.contains(character);
    if let Some((column, character)) = row.chars().enumerate().find(|&(_, character)| !is_ground(character)) {
        let reason = format!("{character:?} in column {} is no kind of ground", column + 1);
        return fail(line, reason, "open ground is . G or S, and blocked ground is @ O T or W");
    }
    if row.len() != width {
        let reason = format!("the map is ragged: this row has {} cells, but the width is {width}", row.len());
        return fail(line, reason, "every row is as long as the header's width");
    }
    open.extend(row.bytes().map(|byte| OPEN_GROUND.as_bytes().contains(&byte)));
    Ok(())
}
