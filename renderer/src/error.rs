//! The ways in which the viewer can fail.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The reason names the file.
    #[error("{0}")]
    BadAvatar(String),
    #[error("there is no agent \"{name}\"")]
    NoSuchAgent { name: String, advice: String },
    #[error("there is no display to open a window on: {0}")]
    NoDisplay(String),
    #[error("there is no graphics adapter to draw with: {0}")]
    NoAdapter(String),
    #[error("drawing failed: {0}")]
    Graphics(String),
    #[error("the world went away: {0}")]
    WorldGone(muss_protocol::link::Error),
    #[error("the match ended before tick {0}")]
    EndedBefore(u32),
}
