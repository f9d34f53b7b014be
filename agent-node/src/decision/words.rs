//! Reads the words in which brains name goals, tactics and reports.

use muss_clips::Value;
use muss_files::suggest;
use muss_protocol::Vec2;

/// A value as text, without a string's quotes.
pub(crate) fn unquoted(value: &Value) -> String {
    value.as_text().map_or_else(|| value.to_string(), Into::into)
}

/// Reads `X Z` from the first two words.
pub(super) fn place(words: &[Value]) -> Option<Vec2> {
    let [x, z, ..] = words else { return None };
    let place = Vec2::new(x.as_number()? as f32, z.as_number()? as f32);
    place.is_finite().then_some(place)
}

/// Gives the choice that the first word names, and the remaining words. `what` names the choice in errors.
pub(super) fn choose<'a, T: Copy>(
    what: &str,
    words: &'a [Value],
    choices: &[(&str, T)],
) -> Result<(T, &'a [Value]), String> {
    let (name, rest) = words.split_first().ok_or_else(|| format!("the {what} has no name"))?;
    if let Some(&(_, choice)) = choices.iter().find(|(known, _)| name.as_text() == Some(known)) {
        return Ok((choice, rest));
    }
    let name = unquoted(name);
    Err(format!("there is no {what} \"{name}\"; {}", suggest(&name, choices.iter().map(|&(known, _)| known))))
}

/// Reads `TRUE`, `true` or `on`, or one of their opposites.
pub(super) fn truth(word: &Value) -> Option<bool> {
    match word.as_text()? {
        "TRUE" | "true" | "on" => Some(true),
        "FALSE" | "false" | "off" => Some(false),
        _ => None,
    }
}
