//! Writes a match to a file as it is played.

use std::{
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use muss_files::{FileKind, Output};
use muss_laboratory::{Error, Notice, Observer};
use muss_protocol::{
    Commands,
    recording::{RELEASE, Writer, is_mcap},
};
use muss_world::{Summary, World};

const RECORDING: FileKind = FileKind::new("a recording", is_mcap);
/// A slow match is saved this often, and a quick one every simulated second.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// Records one match. It is given tick 0 and then every tick.
pub struct Recorder {
    output: Output,
    /// Where the ticks go, which is beside the output for as long as an earlier recording is there.
    path: PathBuf,
    state: State,
    saved: Instant,
}

enum State {
    BeforeMatch,
    Writing(Box<Writer>),
    Stopped(Error),
}

impl Recorder {
    /// Nothing is written before tick 0, and an earlier recording stays until [`Self::finish`].
    pub fn claim(path: &Path) -> Result<Self, Error> {
        let output = Output::claim(path, RECORDING)?;
        Ok(Self { output, path: path.into(), state: State::BeforeMatch, saved: Instant::now() })
    }

    pub fn is_working(&self) -> bool {
        !matches!(self.state, State::Stopped(_))
    }

    /// Records the tick that the world has just played. A full disk ends the recording with a warning, and not the match.
    pub fn record(&mut self, world: &World, commands: &Commands, observer: &dyn Observer) {
        let recorded = match self.state {
            State::BeforeMatch => self.begin(world, commands, observer),
            _ => self.add_tick(world, commands),
        };
        let Err(error) = recorded else { return };
        let error =
            Error::failed(format!("{}: the recording stops at tick {}: {error}", self.path.display(), world.tick()));
        observer.notice(Notice::warning(format!("{error}; the match goes on")));
        if let State::Writing(writer) = std::mem::replace(&mut self.state, State::Stopped(error)) {
            writer.abandon();
        }
    }

    /// The file gets a name only once its first chunk is whole, so that any recording on the disk can be read.
    fn begin(&mut self, world: &World, commands: &Commands, observer: &dyn Observer) -> io::Result<()> {
        let file = self.output.draft().map_err(|error| io::Error::other(error.diagnostic.reason))?;
        self.state = State::Writing(Writer::new(file, RELEASE, &world.plan().into())?.into());
        self.add_tick(world, commands)?;
        if let Some(part) = self.output.keep_draft() {
            let text =
                format!("recording to {}, which replaces {} when the match ends", part.display(), self.path.display());
            observer.notice(Notice::info(text));
            self.path = part;
        }
        Ok(())
    }

    fn add_tick(&mut self, world: &World, commands: &Commands) -> io::Result<()> {
        let State::Writing(writer) = &mut self.state else { return Ok(()) };
        let setting = world.plan().setting();
        let mut moment = world.moment(commands, writer.changes(&commands.decisions));
        if moment.needs_snapshot(setting) || world.tick() == world.plan().last_tick() || world.ending().is_some() {
            world.add_digests(&mut moment);
        } else {
            moment.snapshot = None;
            moment.game = None;
        }
        writer.write(&moment)?;
        if world.tick().is_multiple_of(setting.tick_rate) || self.saved.elapsed() >= SAVE_INTERVAL {
            writer.flush(world.summary().to_json())?;
            self.saved = Instant::now();
        }
        Ok(())
    }

    /// Ends the file, and fails if it is not whole. A match that never started leaves no file.
    pub fn finish(mut self, summary: &Summary) -> Result<(), Error> {
        let writer = match self.state {
            State::BeforeMatch => return Ok(()),
            State::Writing(writer) => writer,
            State::Stopped(error) => return Err(error),
        };
        let unfinished =
            |error| Error::failed(format!("{}: the recording lacks its end: {error}", self.path.display()));
        writer.finish(summary.to_json()).map_err(unfinished)?;
        Ok(self.output.commit()?)
    }
}
