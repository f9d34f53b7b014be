//! Users' text: reading it as people save it, showing it safely, and guessing what was meant.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::Path,
};

/// A scenario or brain larger than this is refused.
pub const MAX_SCRIPT_BYTES: u64 = 4 << 20;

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

fn decode(bytes: &[u8]) -> String {
    let without_mark = match bytes {
        [1..=255, 0, 1..=255, 0, ..] => encoding_rs::UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => encoding_rs::UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    };
    without_mark.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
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
