//! Reads a map: a description, whose lines are known by their position, and the file of cells that it names.

use std::path::{Path, PathBuf};

use muss_files::{Diagnostic, Span, find_file};

use super::read_text;

/// Cells each way. One path across the map must fit in a tick of the game's script.
const MAX_SIDE: usize = 100;
const HEADER: &str = "[pGomas]";
const FLAG: &str = "pGomas_OBJECTIVE: X Z";
const ALLIED_BASE: &str = "pGomas_SPAWN_ALLIED: X1 Z1 X2 Z2";
const AXIS_BASE: &str = "pGomas_SPAWN_AXIS: X1 Z1 X2 Z2";
const CELLS: &str = "pGomas_COST_MAP: WIDTH HEIGHT FILE";
const FLOOR: char = ' ';
const WALL: char = '*';

/// All numbers are in cells.
#[derive(Debug, PartialEq)]
pub(super) struct Map {
    pub name: String,
    pub flag: [usize; 2],
    pub allied_base: [usize; 4],
    pub axis_base: [usize; 4],
    /// Of spaces and stars only.
    pub rows: Vec<String>,
}

/// A line of the description, without its first word.
struct Line<'a> {
    path: &'a Path,
    number: usize,
    form: &'static str,
    words: Vec<&'a str>,
}

impl Line<'_> {
    fn error(&self, reason: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(self.path.display(), Span::Line(self.number), reason)
    }

    fn malformed(&self) -> Diagnostic {
        self.error(format!("this line must be like \"{}\", with whole numbers", self.form))
            .help(format!("a map's lines are {HEADER}, the flag, the allies' base, the axis's base and the cells"))
    }

    fn numbers<const N: usize>(&self) -> Result<[usize; N], Diagnostic> {
        let numbers: Vec<usize> = self.words.iter().take(N).map_while(|word| word.parse().ok()).collect();
        numbers.try_into().map_err(|_| self.malformed())
    }

    /// A base with no width is one cell wide.
    fn base(&self, rows: &[String]) -> Result<[usize; 4], Diagnostic> {
        let [x1, z1, x2, z2] = self.numbers()?;
        if x2 < x1 || z2 < z1 || x2 > rows[0].len() || z2 > rows.len() {
            let size = format!("{} by {}", rows[0].len(), rows.len());
            return Err(
                self.error(format!("a base goes from a lower corner to a higher one, in the map's {size} cells"))
            );
        }
        let base = [x1, z1, x2.max(x1 + 1), z2.max(z1 + 1)];
        let mut cells = rows.iter().take(base[3]).skip(z1).flat_map(|row| row.chars().take(base[2]).skip(x1));
        if cells.any(|cell| cell == FLOOR) { Ok(base) } else { Err(self.error("this base is all wall")) }
    }
}

impl Map {
    /// `path` is the map's folder, or the description in it.
    pub(super) fn read(path: &Path) -> Result<Self, Diagnostic> {
        let path = find_description(path)?;
        let text = read_text(&path)?;
        let mut lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).skip(1);
        let mut next = |form| {
            let (line, number) = lines.next().unwrap_or(("", text.lines().count() + 1));
            let values = line.split_once(':').or(line.trim().split_once(char::is_whitespace)).unwrap_or_default().1;
            Line { path: &path, number, form, words: values.split_whitespace().collect() }
        };
        let [flag_line, allied, axis, cells] = [FLAG, ALLIED_BASE, AXIS_BASE, CELLS].map(&mut next);
        let flag = flag_line.numbers()?;
        allied.numbers::<4>().and(axis.numbers::<4>())?;
        let [width, height] = cells.numbers()?;
        if !(1..=MAX_SIDE).contains(&width) || !(1..=MAX_SIDE).contains(&height) {
            return Err(cells.error(format!("a map has from 1 to {MAX_SIDE} cells each way")));
        }
        let file = cells.words.get(2).ok_or_else(|| cells.malformed())?;
        let cells_path = find_file(path.parent().unwrap_or(Path::new("")), file);
        if !cells_path.is_file() {
            return Err(cells.error(format!("there is no file \"{file}\" beside this one")));
        }
        let rows = read_rows(&cells_path, width, height)?;
        if flag[0] >= width || flag[1] >= height {
            return Err(flag_line.error(format!("the flag is outside the map's {width} by {height} cells")));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Self { name, flag, allied_base: allied.base(&rows)?, axis_base: axis.base(&rows)?, rows })
    }
}

/// It is `NAME/NAME.txt`. In a folder that has been renamed, it is the one text that starts with a header.
fn find_description(path: &Path) -> Result<PathBuf, Diagnostic> {
    const MAX_ENTRIES: usize = 200;
    if path.is_file() {
        return Ok(path.into());
    }
    let error = |reason| Diagnostic::new(path.display(), Span::WholeFile, reason);
    let entries = path.read_dir().map_err(|cause| {
        error(cause.to_string()).help("name a map's folder, such as pygomas/maps/map_01 where pyGOMAS is installed")
    })?;
    let named_after = |folder: &Path| {
        let name = format!("{}.txt", folder.canonicalize().ok()?.file_name()?.to_str()?);
        Some(find_file(folder, &name)).filter(|file| file.is_file())
    };
    if let Some(description) = named_after(path) {
        return Ok(description);
    }
    let mut entries: Vec<PathBuf> = entries.flatten().take(MAX_ENTRIES).map(|entry| entry.path()).collect();
    entries.sort();
    let is_description = |file: &&PathBuf| {
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
            && read_text(file).is_ok_and(|text| text.trim_start().starts_with('['))
    };
    let descriptions: Vec<&PathBuf> = entries.iter().filter(is_description).collect();
    if let [only] = descriptions[..] {
        return Ok(only.clone());
    }
    let maps = entries.iter().filter(|entry| named_after(entry).is_some()).chain(descriptions);
    let names: Vec<&str> = maps.filter_map(|map| map.file_name()?.to_str()).collect();
    Err(match names[..] {
        [] => error("this folder has no map".into()).help("a map is a folder NAME with NAME.txt in it"),
        _ => error("this folder is not one map, but has maps in it".into())
            .help(format!("name one: {}", names.join(", "))),
    })
}

/// pyGOMAS reads one cell after another, whatever the lines. So any lines will do if they hold just enough.
fn read_rows(path: &Path, width: usize, height: usize) -> Result<Vec<String>, Diagnostic> {
    let text = read_text(path)?;
    let mut cells: Vec<char> = text.chars().filter(|&cell| cell != '\n').collect();
    if cells.len() != width * height {
        cells.clear();
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.is_empty()).take(height) {
            let length = line.chars().count();
            if length < width || line.trim_end().chars().count() > width {
                let reason = format!("this row has {length} cells, and the map is {width} wide");
                return Err(Diagnostic::new(path.display(), Span::Line(number), reason));
            }
            cells.extend(line.chars().take(width));
        }
    }
    if cells.len() < width * height {
        let reason = format!("it has {} rows, and the map has {height}", cells.len() / width);
        return Err(Diagnostic::new(path.display(), Span::WholeFile, reason));
    }
    let plain = |&cell: &char| if cell == FLOOR { FLOOR } else { WALL };
    Ok(cells.chunks(width).map(|row| row.iter().map(plain).collect()).collect())
}
