//! What the tools that look into a match share: recordings, overheard messages, and pictures made of text.

mod heard;
pub(crate) mod markup;
mod recorder;
mod recording;
mod transcript;

pub(crate) use heard::Heard;
pub(crate) use recorder::Recorder;
pub(crate) use recording::Recording;
pub(crate) use transcript::Transcript;
