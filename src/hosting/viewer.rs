//! Runs the viewer in this process, on a running world or on a recording.

use std::path::{Path, PathBuf};

use muss::{Error, Observer, Progress};
use muss_agent::BrainCache;
use muss_files::{FileKind, Output};
use muss_inspection::Recording;
use muss_protocol::{
    Briefing, Setting,
    link::Target,
    recording::{self, Reader},
    wire::{MatchEnd, ViewerRole},
};
use muss_renderer::{Display, Link, Offscreen, Options, Playback, RecordedMatch, Source};

use crate::terminal::showing_activity;

/// What the viewer shows, and where.
pub(crate) struct Viewing {
    /// Without one, it watches the world.
    pub recording: Option<PathBuf>,
    pub world: Target,
    /// The agent whose seat the user borrows.
    pub player: Option<String>,
    pub from_tick: Option<u32>,
    /// A PNG file to write, instead of opening a window.
    pub screenshot: Option<PathBuf>,
}

pub(crate) fn show(viewing: &Viewing, options: Options, observer: &dyn Observer) -> Result<(), Error> {
    options.check().map_err(with_help)?;
    let screenshot = viewing.screenshot.as_deref().map(|file| Output::claim(file, FileKind::PNG)).transpose()?;
    // A bad recording is reported before a missing display, and a world is joined only once there is a display.
    let open = |file| showing_activity("opening the recording", || viewing.open(file, observer));
    let playback = viewing.recording.as_deref().map(open).transpose()?;
    let source = || playback.map_or_else(|| viewing.connect(), Ok);
    match screenshot {
        Some(mut output) => showing_activity("making the picture", || {
            let viewer = Offscreen::new(source()?, options).map_err(with_help)?;
            Ok(output.write(&viewer.screenshot(viewing.from_tick).map_err(with_help)?)?)
        }),
        None => {
            let display = Display::open().map_err(with_help)?;
            display.show(source()?, options).map_err(with_help)
        }
    }
}

impl Viewing {
    fn open(&self, file: &Path, observer: &dyn Observer) -> Result<Box<dyn Source>, Error> {
        let mut recording = Recording::open(file, observer)?;
        let bytes = file.metadata().map_or(0, |file| file.len());
        let show_progress = |reader: &Reader| {
            let description = format_args!("{}: tick {}", file.display(), reader.ticks_read() - 1);
            observer.progress(Progress::new(reader.bytes_read(), bytes, description));
        };
        let recorded = RecordedMatch::read_with_progress(recording.reader_mut(), show_progress)
            .ok_or_else(|| recording.diagnostic(recording::Error::Empty))?;
        observer.progress(Progress::new(bytes, bytes, format_args!("{} is read", file.display())));
        let summary = recording.summary()?;
        if self.from_tick > Some(recorded.last_tick()) {
            return Err(recording.diagnostic(format!("it ends at tick {}", recorded.last_tick())).into());
        }
        let end = MatchEnd {
            last: true,
            winner: summary.winner.unwrap_or_default(),
            ended: summary.ended.name().into(),
            ..MatchEnd::default()
        };
        // The agents' map follows from the level, so a recording does not hold it.
        let setting =
            Setting { level: recording.setting().level.without_crates(), ..Setting::clone(recording.setting()) };
        let briefing = Briefing { match_number: 1, setting: setting.into(), seats: Vec::new() };
        let chart = BrainCache::default().crew(&briefing)?.chart();
        let from_tick = if self.screenshot.is_some() { self.from_tick.or(Some(1)) } else { self.from_tick };
        Ok(Box::new(Playback::new(recorded, chart, end, from_tick)))
    }

    fn connect(&self) -> Result<Box<dyn Source>, Error> {
        let role = ViewerRole { play: self.player.clone().unwrap_or_default(), from_tick: self.from_tick.unwrap_or(0) };
        Ok(Box::new(Link::connect(&self.world, role)?))
    }
}

fn with_help(error: muss_renderer::Error) -> Error {
    use muss_renderer::Error::*;
    match &error {
        BadAvatar(_) => Error::bad_input(error),
        NoSuchAgent { advice, .. } => Error::bad_input(&error).help(advice),
        NoDisplay(_) => Error::failed(error).help("--screenshot FILE.png works without one"),
        NoAdapter(_) => Error::failed(error)
            .help("install a Vulkan driver; the package mesa-vulkan-drivers has one that needs no graphics card"),
        Graphics(_) | WorldGone(_) | EndedBefore(_) => Error::failed(error),
    }
}
