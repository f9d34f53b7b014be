//! What `run` and `world` share: their options, the listening socket, and following a match as it is played.

pub(crate) mod launcher;
mod listening;
mod options;
mod params;
mod profile;
mod referee;
mod signals;

pub(crate) use listening::Venue;
pub(crate) use options::{LineupOptions, MatchOptions, Speed, pair};
pub(crate) use params::warn_if_unread;
pub(crate) use profile::Profile;
pub(crate) use referee::Referee;
pub(crate) use signals::Interruption;

/// Runs one command's network work, all on this thread.
pub(crate) fn block_on<T>(work: impl Future<Output = Result<T, muss::Error>>) -> Result<T, muss::Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(muss::Error::failed)?;
    let result = runtime.block_on(work);
    // A name that is still being looked up must not hold the exit.
    runtime.shutdown_background();
    result
}
