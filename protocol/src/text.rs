//! Users' text: reading it as people save it, showing it safely, and guessing what was meant.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

/// A scenario or brain larger than this is refused.
const MAX_SCRIPT_BYTES: u64 = 4 << 20;

/// Reads a scenario or brain in UTF-8, UTF-16 or Windows-1252, with any line ending.
pub fn read_script(path: &Path) -> io::Result<String> {
    // Opening a pipe or a device could wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("this is not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_SCRIPT_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_SCRIPT_BYTES {
        return Err(io::Error::other(format!("a script may have at most {} MiB", MAX_SCRIPT_BYTES >> 20)));
    }
    Ok(decode(&bytes))
}

/// Text in UTF-8, UTF-16 or Windows-1252, with `\n` for every line ending.
pub fn decode(bytes: &[u8]) -> String {
    let without_mark = match bytes {
        [1..=255, 0, 1..=255, 0, ..] => encoding_rs::UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => encoding_rs::UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    };
    without_mark.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// Where a path in a file leads. One that was written on Windows or macOS works everywhere: it may have backslashes,
/// and other letter case than the file's.
pub fn find_file(folder: &Path, path: &str) -> PathBuf {
    let path = path.replace('\\', "/");
    let step = |folder: PathBuf, name: &std::ffi::OsStr| {
        if folder.join(name).exists() {
            return Some(folder.join(name));
        }
        let wanted = name.to_str()?.to_lowercase();
        let names = folder.join(".").read_dir().ok()?.flatten().map(|entry| entry.file_name());
        names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min().map(|name| folder.join(name))
    };
    let exact = folder.join(&path);
    if exact.exists() { exact } else { Path::new(&path).iter().try_fold(folder.into(), step).unwrap_or(exact) }
}

/// Refuses a file whose first line is a comment such as `; muss rules, version 2`, where the version is past `newest`.
/// This is for formats that have no other place for one.
pub fn refuse_newer(text: &str, format: &str, newest: u32) -> Result<(), String> {
    let comment = text.lines().next().and_then(|line| line.strip_prefix([';', '#'])).unwrap_or_default();
    let stated = comment.trim().strip_prefix(&format!("muss {format}, version ")).and_then(|it| it.parse::<u32>().ok());
    match stated.filter(|&version| version > newest) {
        Some(version) => Err(format!("these {format} have version {version}, and this muss reads up to {newest}")),
        None => Ok(()),
    }
}

/// Advice for text that was refused, if it has something that a word processor puts in place of ASCII.
pub fn typography_advice(text: &str) -> Option<&'static str> {
    text.chars().find_map(|c| match c {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => {
            Some("it has curly quotes: write straight ones, \" or '")
        }
        '–' | '—' | '−' => Some("it has a long dash: write a hyphen, -"),
        '\u{a0}' | '\u{202f}' | '\u{200b}' => {
            Some("it has a no-break space, as text from a web page may: type it again")
        }
        _ => None,
    })
}

/// Advice for text that was refused, if it has a number such as 1,5.
pub fn decimal_comma_advice(text: &str) -> Option<&'static str> {
    let has_one = text.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']));
    has_one.then_some("a decimal is written with a point and not a comma, as in 1.5")
}

/// The text with whatever could command a terminal, or reorder what it shows, written as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Advice for a name that is none of the `known`: the nearest one, or else the choices.
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MAX_LISTED: usize = 24;
    const MAX_COMPARED_CHARS: usize = 64;
    let wrong: String = wrong.to_lowercase().chars().take(MAX_COMPARED_CHARS).collect();
    let known: Vec<_> = known.into_iter().collect();
    let distances = known.iter().map(|name| (strsim::damerau_levenshtein(&wrong, &name.to_lowercase()), name));
    match distances.min_by_key(|&(distance, _)| distance) {
        None => "there are none".into(),
        Some((distance, name)) if distance <= (wrong.chars().count() / 3).max(2) || known.len() > MAX_LISTED => {
            format!("did you mean \"{name}\"?")
        }
        Some(_) => format!("choose from: {}", known.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_reads_the_same() {
        let utf16 = |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
        for saved in [
            "-- José\nx".into(),
            "\u{feff}-- José\r\nx".into(),
            b"-- Jos\xe9\rx".to_vec(),
            utf16(u16::to_le_bytes, "\u{feff}-- José\r\nx"),
            utf16(u16::to_le_bytes, "-- José\nx"),
            utf16(u16::to_be_bytes, "\u{feff}-- José\nx"),
        ] {
            assert_eq!(decode(&saved), "-- José\nx");
        }
    }

    #[test]
    fn terminal_escapes_stay_text() {
        assert_eq!(printable("a\x1b[2J\n\u{202e}é"), "a\\u{1b}[2J\\n\\u{202e}é");
    }

    #[test]
    fn a_near_miss_gets_its_name_and_a_far_one_the_choices() {
        assert_eq!(suggest("bleu", ["gold", "blue"]), "did you mean \"blue\"?");
        assert_eq!(suggest("purple", ["gold", "red"]), "choose from: gold, red");
    }
}
