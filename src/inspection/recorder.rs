//! `--record`: a match on its way to a file.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use muss::{Error, Plan, Summary};
use muss_protocol::{
    Commands,
    recording::{RELEASE, Writer, is_mcap},
};
use muss_world::World;

/// A slow match is saved this often, and a quick one every simulated second.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Recorder {
    path: PathBuf,
    /// Or why it had to stop.
    writer: Result<Writer, Error>,
    saved: Instant,
}

impl Recorder {
    pub(crate) fn create(path: &Path, plan: &Plan) -> Result<Self, Error> {
        refuse_other_file(path)?;
        let writer = File::create(path)
            .and_then(|file| Writer::new(file, RELEASE, &plan.into()))
            .map_err(|error| Error::bad_input(format!("{}: cannot write it: {error}", path.display())))?;
        Ok(Self { path: path.into(), writer: Ok(writer), saved: Instant::now() })
    }

    pub(crate) fn is_working(&self) -> bool {
        self.writer.is_ok()
    }

    /// A full disk ends the recording, and not the match.
    pub(crate) fn record(&mut self, world: &World, commands: &Commands) {
        let Err(error) = self.try_record(world, commands) else { return };
        let error =
            Error::failed(format!("{}: the recording stops at tick {}: {error}", self.path.display(), world.tick()));
        tracing::warn!("{error}; the match goes on");
        if let Ok(writer) = std::mem::replace(&mut self.writer, Err(error)) {
            writer.abandon();
        }
    }

    fn try_record(&mut self, world: &World, commands: &Commands) -> io::Result<()> {
        let (Ok(writer), setting) = (&mut self.writer, world.plan().setting()) else { return Ok(()) };
        let mut moment = world.moment(commands, writer.changes(&commands.decisions));
        if moment.needs_snapshot(setting) || world.tick() == world.plan().last_tick() {
            moment.tick.digest = world.digest();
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

    pub(crate) fn finish(self, summary: &Summary) -> Result<(), Error> {
        let unfinished =
            |error| Error::failed(format!("{}: the recording lacks its end: {error}", self.path.display()));
        self.writer?.finish(summary.to_json()).map_err(unfinished)
    }
}

/// `muss run --record ambush.lua` is one forgotten word from losing a scenario.
fn refuse_other_file(path: &Path) -> Result<(), Error> {
    let mut start = [0; 8];
    if path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && !is_mcap(&start) {
        let error = Error::bad_input(format!("{}: this file exists, and is not a recording", path.display()));
        return Err(error.help("--record takes the file to write, as in --record match.mcap"));
    }
    Ok(())
}
