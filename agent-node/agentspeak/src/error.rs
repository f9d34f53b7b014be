//! Errors as the host sees them.

/// A load error, a limit that stopped an agent, or a failure that no plan handled, with its place.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{file}:{line}: {message}")]
pub struct Error {
    pub file: String,
    pub line: u32,
    pub message: String,
    pub help: Option<String>,
}

/// Help that offers the nearest known name, if one is near.
pub(crate) fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const MAX_NAME_BYTES: usize = 64;
    let tolerance = (name.len() / 4).clamp(1, 3);
    let candidates = known.into_iter().filter(|other| name.len() <= MAX_NAME_BYTES && other.len() <= MAX_NAME_BYTES);
    let (distance, nearest) = candidates.map(|other| (strsim::osa_distance(name, other), other)).min()?;
    (distance <= tolerance).then(|| format!("did you mean \"{nearest}\"?"))
}
