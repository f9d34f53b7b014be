//! Released items that have moved or been replaced.

use crate::BodyKind;

impl BodyKind {
    #[deprecated(note = "ask `Society::body` for the body's locomotion, shape, weapons or senses")]
    pub fn is_tank(self) -> bool {
        self != Self::Soldier
    }
}

/// These are now in the `muss-files` crate.
pub mod text {
    use std::{
        borrow::Cow,
        io,
        path::{Path, PathBuf},
    };

    #[deprecated(note = "use `muss_files::read_script`")]
    pub fn read_script(path: &Path) -> io::Result<String> {
        muss_files::read_script(path)
    }

    #[deprecated(note = "use `muss_files::decode`")]
    pub fn decode(bytes: &[u8]) -> String {
        muss_files::decode(bytes)
    }

    #[deprecated(note = "use `muss_files::find_file`")]
    pub fn find_file(folder: &Path, path: &str) -> PathBuf {
        muss_files::find_file(folder, path)
    }

    #[deprecated(note = "use `muss_files::Format::check`")]
    pub fn refuse_newer(text: &str, format: &str, newest: u32) -> Result<(), String> {
        let version = muss_files::version_in_comment(text, format);
        let format = muss_files::Format { subject: &format!("these {format} have"), newest };
        format.check(version).map_err(|too_new| too_new.to_string())
    }

    #[deprecated(note = "use `muss_files::typography_advice`")]
    pub fn typography_advice(text: &str) -> Option<&'static str> {
        muss_files::typography_advice(text)
    }

    #[deprecated(note = "use `muss_files::decimal_comma_advice`")]
    pub fn decimal_comma_advice(text: &str) -> Option<&'static str> {
        muss_files::decimal_comma_advice(text)
    }

    #[deprecated(note = "use `muss_files::printable`")]
    pub fn printable(text: &str) -> Cow<'_, str> {
        muss_files::printable(text)
    }

    #[deprecated(note = "use `muss_files::suggest`")]
    pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
        muss_files::suggest(wrong, known)
    }
}
