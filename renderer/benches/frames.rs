//! How fast the viewer draws real matches. It runs the `muss` binary of the same profile, so build that first.

use std::{
    collections::VecDeque,
    error::Error,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use muss_protocol::{Vec3, link::Target, wire};
use muss_renderer::{CameraMode, FrameTimes, Link, Offscreen, Options, Quality, Source, Update};

type Outcome<T> = Result<T, Box<dyn Error>>;

const WATCH: Duration = Duration::from_secs(20);
const CROWD_SNAPSHOTS: usize = 100;
const CROWD: &str = r#"
local agents = {}
for n = 0, 999 do
  local side, place = n % 2, n // 2
  agents[n + 1] = { name = "s" .. n, association = side == 0 and "blue" or "red", facing = side * 180, health = 1000,
                    at = { place % 50 * 2 - 49, (side * 2 - 1) * (12 + place // 50 * 2) } }
end
return { level = { size = { 120, 120 } }, society = { { name = "blue" }, { name = "red" } }, agents = agents }
"#;

/// `muss run`, in real time.
struct World(Child);

impl World {
    fn join(scenario: &Path, from_tick: u32) -> Outcome<(Self, Link)> {
        let muss = std::env::current_exe()?.ancestors().nth(2).ok_or("no target folder")?.join("muss");
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("address");
        let mut command = Command::new(&muss);
        command.arg("run").arg(scenario).args(["--headless", "--speed=1", "--listen=127.0.0.1:0", "--address-file"]);
        let started = command.arg(&file).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let mut world = Self(started.map_err(|error| format!("{}: {error}", muss.display()))?);
        while !file.exists() {
            if let Some(status) = world.0.try_wait()? {
                return Err(format!("muss run ended with {status}").into());
            }
            thread::sleep(Duration::from_millis(10));
        }
        let target = Target { address: std::fs::read_to_string(file)?.trim().into(), key: None };
        Ok((world, Link::connect(&target, wire::ViewerRole { from_tick, ..<_>::default() })?))
    }
}

impl Drop for World {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// Gives one item for each frame.
struct Replay(VecDeque<Option<Update>>);

impl Source for Replay {
    fn next(&mut self) -> Option<Update> {
        self.0.pop_front()?
    }

    fn send(&mut self, _: wire::to_world::Kind) {}
}

fn main() -> Outcome<()> {
    // `cargo test` runs benchmarks too, without this flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    battle(CameraMode::Overview)?;
    battle(CameraMode::Follow)?;
    crowd()
}

/// The world and its agents run meanwhile, on the same machine.
fn battle(camera: CameraMode) -> Outcome<()> {
    let (_world, link) = World::join(Path::new("battle"), 0)?;
    let mut viewer = Offscreen::new(Box::new(link), Options { camera: Some(camera), ..Options::default() })?;
    viewer.wait_for(1)?;
    let started = Instant::now();
    let mut frames = Vec::<FrameTimes>::new();
    while started.elapsed() < WATCH {
        frames.push(viewer.frame(frames.last().map_or(0.0, |frame| frame.whole.as_secs_f32()))?);
    }
    let rate = frames.len() as f32 / started.elapsed().as_secs_f32();
    let quality = frames[frames.len() - 1].quality;
    let times = spread(&frames, |frame| frame.whole);
    println!("battle, 1280x720, {camera:?}: {rate:.1} frames a second, ending at {quality:?}; a frame takes {times}");
    Ok(())
}

/// Two armies of 500 in a fight, all in the picture. The world has stopped before the frames are timed.
fn crowd() -> Outcome<()> {
    let scenario = tempfile::Builder::new().suffix(".lua").tempfile()?;
    std::fs::write(&scenario, CROWD)?;
    let (world, mut link) = World::join(scenario.path(), 90)?;
    let mut updates = VecDeque::new();
    let mut snapshots = 0;
    while snapshots < CROWD_SNAPSHOTS {
        match link.next() {
            None => thread::sleep(Duration::from_millis(1)),
            Some(Update::Lost(error)) => return Err(error.into()),
            Some(item) => {
                snapshots += usize::from(matches!(item, Update::Snapshot(_)));
                updates.extend([Some(item), None]);
            }
        }
    }
    drop(world);
    let viewpoint = Some((Vec3::new(-85.0, 30.0, 0.0), Vec3::new(-15.0, 0.0, 0.0)));
    let options = Options { viewpoint, quality: Some(Quality::High), ..Options::default() };
    let mut viewer = Offscreen::new(Box::new(Replay(updates)), options)?;
    viewer.wait_for(0)?;
    viewer.draw_still()?;
    let frames = (1..CROWD_SNAPSHOTS).map(|_| viewer.frame(1.0 / 30.0)).collect::<Result<Vec<_>, _>>()?;
    println!("1,000 agents, High: a frame's CPU-side work takes {}", spread(&frames, |frame| frame.cpu));
    Ok(())
}

fn spread(frames: &[FrameTimes], time: fn(&FrameTimes) -> Duration) -> String {
    let mut times: Vec<_> = frames.iter().map(time).collect();
    times.sort();
    format!("{:.2?} (median), {:.2?} (95th percentile)", times[times.len() / 2], times[times.len() * 95 / 100])
}
