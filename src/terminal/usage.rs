//! Mistakes on the command line, in the style of every other error.

use clap::error::{ContextKind, ErrorKind};
use muss::Error;
use muss_files::{decimal_comma_advice, typography_advice};

/// Turns clap's paragraphs into a message and one line of help.
pub(crate) fn usage_error(error: &clap::Error, command: &str) -> Error {
    let text = error.to_string();
    let mut paragraphs = text.split("\n\n").map(|lines| lines.split_whitespace().collect::<Vec<_>>().join(" "));
    let message = paragraphs.next().unwrap_or_default();
    let tip = paragraphs.find_map(|paragraph| Some(paragraph.strip_prefix("tip: ")?.replace(" tip: ", "; ")));
    let value = error.get(ContextKind::InvalidValue).filter(|_| error.kind() == ErrorKind::ValueValidation);
    let typo = typography_advice(&message).or_else(|| decimal_comma_advice(&value?.to_string()));
    let help = typo.map(String::from).or(tip).unwrap_or(format!("`{command} --help` has the options, and an example"));
    Error::bad_input(message.trim_start_matches("error: ")).help(help)
}
