//! Reads a text file as people save it, on any system.

use std::{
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

/// Decodes UTF-8, UTF-16 or Windows-1252, and turns every line ending into `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let without_mark = match bytes {
        [1..=255, 0, 1..=255, 0, ..] => encoding_rs::UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => encoding_rs::UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    };
    without_mark.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// Finds the file that a script names. The path may have backslashes or the wrong letter case, so that a script
/// written on Windows or macOS works everywhere.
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
}
