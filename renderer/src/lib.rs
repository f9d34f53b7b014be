//! The 3D viewer of muss.
//!
//! News from a [`Source`] moves the `stage`. The `scene` and the `ui` describe it as a `camera` sees it, and the
//! `gpu` draws that description in a window or [`Offscreen`]. Only `gpu` knows wgpu, and only `window` has a display.

mod art;
mod camera;
pub mod diagnosis;
mod gpu;
mod input;
mod offscreen;
mod options;
mod playback;
mod player;
mod quake;
mod quality;
mod scene;
mod source;
mod stage;
mod ui;
mod viewer;
mod window;

pub use offscreen::{FrameTimes, Offscreen};
pub use options::{CameraMode, Options, Overlay, Panel, Size};
pub use playback::{Playback, Reel};
pub use quality::Quality;
pub use source::{Link, News, Source};
pub use window::Display;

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
