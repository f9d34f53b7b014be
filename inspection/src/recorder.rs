//! Writes a match to a file as it is played.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use muss_files::{Diagnostic, Span};
use muss_laboratory::{Error, Notice, Observer};
use muss_protocol::{
    Commands,
    recording::{RELEASE, Writer, is_mcap},
};
use muss_world::{Plan, Summary, World};

/// A slow match is saved this often, and a quick one every simulated second.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// Records one match. It is given tick 0 and then every tick.
pub struct Recorder {
    path: PathBuf,
    /// The writer, or why the recording had to stop.
    writer: Result<Writer, Error>,
    saved: Instant,
}

impl Recorder {
    /// Replaces an earlier recording, but no other file.
    pub fn create(path: &Path, plan: &Plan) -> Result<Self, Error> {
        refuse_other_file(path)?;
        let writer = File::create(path)
            .and_then(|file| Writer::new(file, RELEASE, &plan.into()))
            .map_err(|error| Diagnostic::new(path.display(), Span::WholeFile, format!("cannot write it: {error}")))?;
        Ok(Self { path: path.into(), writer: Ok(writer), saved: Instant::now() })
    }

    pub fn is_working(&self) -> bool {
        self.writer.is_ok()
    }

    /// Records the tick that the world has just played. A full disk ends the recording with a warning, and not the match.
    pub fn record(&mut self, world: &World, commands: &Commands, observer: &dyn Observer) {
        let Err(error) = self.try_record(world, commands) else { return };
        let error =
            Error::failed(format!("{}: the recording stops at tick {}: {error}", self.path.display(), world.tick()));
        observer.notice(Notice::warning(format!("{error}; the match goes on")));
        if let Ok(writer) = std::mem::replace(&mut self.writer, Err(error)) {
            writer.abandon();
        }
    }

    fn try_record(&mut self, world: &World, commands: &Commands) -> io::Result<()> {
        let Ok(writer) = &mut self.writer else { return Ok(()) };
        let setting = world.plan().setting();
        let mut moment = world.moment(commands, writer.changes(&commands.decisions));
        if moment.needs_snapshot(setting) || world.tick() == world.plan().last_tick() {
            world.add_digests(&mut moment);
        } else {
            moment.snapshot = None;
        }
        writer.write(&moment)?;
        if world.tick().is_multiple_of(setting.tick_rate) || self.saved.elapsed() >= SAVE_INTERVAL {
            writer.flush(world.summary().to_json())?;
            self.saved = Instant::now();
        }
        Ok(())
    }

    /// Ends the file. It fails if the recording is not whole.
    pub fn finish(self, summary: &Summary) -> Result<(), Error> {
        let unfinished =
            |error| Error::failed(format!("{}: the recording lacks its end: {error}", self.path.display()));
        self.writer?.finish(summary.to_json()).map_err(unfinished)
    }
}

/// A user who forgets the name of the recording, as in `muss run --record ambush.lua`, must not lose the scenario.
fn refuse_other_file(path: &Path) -> Result<(), Diagnostic> {
    let mut start = [0; 8];
    if path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && !is_mcap(&start) {
        let error = Diagnostic::new(path.display(), Span::WholeFile, "this file exists, and is not a recording");
        return Err(error.help("--record takes the file to write, as in --record match.mcap"));
    }
    Ok(())
}
