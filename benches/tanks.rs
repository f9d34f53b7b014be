//! How fast 2,000 tanks run and in how much memory, and what debris costs their brains.

use std::{fs, time::Instant};

use muss::{Arena, Lineup};

/// Long enough for most to cross the field and crowd round the player.
const SECONDS: u32 = 240;
const DEBRIS: [u32; 2] = [2000, 20_000];

struct Run {
    arena: Arena,
    /// For each tick: the wall-clock time that the brains took, and that the whole tick took.
    brain_seconds: Vec<f64>,
    tick_seconds: Vec<f64>,
}

impl Run {
    /// All tanks come in one wave, and the player has the health to survive them.
    fn new(debris: u32) -> Result<Self, muss::Error> {
        let lineup = Lineup::new("tanks")?.set("tanks", "2000").set("waves", "1").set("health", "1000000000");
        let arena = Arena::new(lineup.set("debris", &debris.to_string()).plan(1)?)?;
        Ok(Self { arena, brain_seconds: Vec::new(), tick_seconds: Vec::new() })
    }

    fn step(&mut self) {
        let start = Instant::now();
        self.arena.step_with(false, |_, _| self.brain_seconds.push(start.elapsed().as_secs_f64()));
        self.tick_seconds.push(start.elapsed().as_secs_f64());
    }

    fn report(mut self, debris: u32, tick_rate: u32) {
        let seconds = self.tick_seconds.chunks(tick_rate as usize).map(|ticks| ticks.iter().sum::<f64>());
        self.brain_seconds.sort_by(f64::total_cmp);
        println!(
            "{debris:6} debris: {:.1} times real time, and {:.1} in the worst second; \
             brains take {:.2} ms at the median tick",
            f64::from(SECONDS) / seconds.clone().sum::<f64>(),
            seconds.fold(0.0, f64::max).recip(),
            self.brain_seconds[self.brain_seconds.len() / 2] * 1e3,
        );
    }
}

fn peak_mib() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next())?;
    Some(kib.parse::<f64>().ok()? / 1024.0)
}

/// The matches take turns tick by tick, so that whatever else the machine does slows both alike.
fn main() -> Result<(), muss::Error> {
    let mut runs = DEBRIS.into_iter().map(Run::new).collect::<Result<Vec<_>, _>>()?;
    let tick_rate = runs[0].arena.world().plan().setting().tick_rate;
    for _ in 0..SECONDS * tick_rate {
        for run in &mut runs {
            run.step();
        }
    }
    for (run, debris) in runs.into_iter().zip(DEBRIS) {
        run.report(debris, tick_rate);
    }
    if let Some(peak) = peak_mib() {
        println!("peak memory of both matches together: {peak:.0} MiB");
    }
    Ok(())
}
