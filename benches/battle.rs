//! How much faster than real time a headless `battle` runs across processes, and the memory of them all.

use std::{
    fs,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

const SEEDS: u64 = 5;

fn battle(seed: u64, options: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_muss"));
    command.args(["run", "battle", "--headless", "--json", "--seed", &seed.to_string()]).args(options);
    command.stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

/// Simulated seconds for each second of wall-clock time, start-up included.
fn real_time_factor(options: &[&str]) -> f64 {
    let start = Instant::now();
    let simulated = |seed| {
        let summary: serde_json::Value =
            serde_json::from_slice(&battle(seed, options).output().unwrap().stdout).unwrap();
        summary["seconds"].as_f64().unwrap()
    };
    (1..=SEEDS).map(simulated).sum::<f64>() / start.elapsed().as_secs_f64()
}

/// The peak resident memory of a process and its children. Pages that they share count once for each.
fn peak_kib_with_children(parent: u32) -> u64 {
    let number = |status: &str, key| {
        status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok())
    };
    let statuses = fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .filter_map(|entry| fs::read_to_string(entry.ok()?.path().join("status")).ok());
    let processes =
        statuses.filter(|status| [number(status, "Pid:"), number(status, "PPid:")].contains(&Some(u64::from(parent))));
    processes.filter_map(|status| number(&status, "VmHWM:")).sum()
}

/// Memory is measured in a run of its own, because reading /proc takes time.
fn peak_mib(options: &[&str]) -> f64 {
    let mut launcher =
        battle(1, options).args(["--speed", "30", "--deadline", "none"]).stdout(Stdio::null()).spawn().unwrap();
    let mut peak = 0;
    while launcher.try_wait().unwrap().is_none() {
        peak = peak.max(peak_kib_with_children(launcher.id()));
        std::thread::sleep(Duration::from_millis(20));
    }
    peak as f64 / 1024.0
}

fn main() {
    for options in [&["--processes", "association"][..], &["--processes", "agent"], &["--in-process"]] {
        println!(
            "{:24} {:5.0} times real time, {:4.0} MiB",
            options.join(" "),
            real_time_factor(options),
            peak_mib(options)
        );
    }
}
