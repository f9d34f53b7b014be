//! Each command that writes is killed at twenty seeded moments, and typed again.

use std::time::Instant;

use muss_protocol::{Random, recording::Reader};

use crate::{
    folders::{Files, files_in, folder_of, inputs},
    support::{Finished, Folder, wait_for},
};

const MOMENTS: usize = 20;

/// A recording's chunks end by the clock too, so it is compared by its summary, which has the digest.
fn is_same(name: &str, one: &[u8], other: &[u8]) -> bool {
    let read = |bytes: &[u8]| {
        let mut reader = Reader::from_bytes(bytes.into()).unwrap();
        (reader.by_ref().count(), reader.summary_json().map(String::from), reader.flaw().cloned())
    };
    one == other || (name.ends_with(".mcap") && read(one) == read(other))
}

/// Whether a file that a kill has left is a sound part of the whole one.
fn is_part_of(name: &str, part: &[u8], whole: &[u8]) -> bool {
    match name.rsplit('.').next() {
        Some("mcap" | "part") => Reader::from_bytes(part.into()).is_ok_and(|mut reader| reader.next().is_some()),
        Some("checkpoint") => serde_json::from_slice::<serde_json::Value>(part).is_ok(),
        _ => name == "rows.csv" && whole.starts_with(part),
    }
}

/// Runs a command for as long as it writes. After its last file, `evolve` only plays trials, which take most of its time.
fn write_all(folder: &Folder, line: &str) -> Result<(), Finished> {
    let written = || folder.path("best.svg").metadata().and_then(|curve| curve.modified()).ok();
    let before = written();
    let mut running = folder.start(line);
    wait_for(line, || (running.has_exited() || written() != before).then_some(()));
    if !running.has_exited() {
        return Ok(());
    }
    let finished = running.finish();
    if finished.status.success() { Ok(()) } else { Err(finished) }
}

/// Every other time, the folder already has the outputs of the `earlier` command.
fn kill_and_type_again(line: &str, earlier: Option<&str>) {
    let after = |line| {
        let folder = inputs();
        write_all(&folder, line).unwrap();
        files_in(&folder)
    };
    let fresh = files_in(&inputs());
    let starts = [earlier.map_or(fresh.clone(), after), fresh];
    let began = Instant::now();
    let unbroken = after(line);
    let duration = began.elapsed();
    let mut random = Random::new(Random::derive_seed(1, line));
    for moment in 0..MOMENTS {
        let before = &starts[moment % 2];
        let folder = folder_of(before);
        let running = folder.start(line);
        let share = (moment * 100 + random.below(100)) as f64 / (MOMENTS * 100) as f64;
        std::thread::sleep(duration.mul_f64(share));
        drop(running);
        let killed = files_in(&folder);
        assert_nothing_is_lost(before, &killed, &unbroken, line);

        let again = write_all(&folder, line);
        // `new` refuses a team that is whole.
        assert!(again.is_ok() || (line.starts_with("new") && killed == unbroken), "{line}: {again:?}");
        let files = files_in(&folder);
        assert_eq!(Vec::from_iter(files.keys()), Vec::from_iter(unbroken.keys()), "{line}");
        for (name, bytes) in &files {
            assert!(is_same(name, bytes, &unbroken[name]), "{line}: {name} differs after a kill at {share}");
        }
    }
}

fn assert_nothing_is_lost(before: &Files, killed: &Files, unbroken: &Files, line: &str) {
    assert!(before.keys().all(|name| killed.contains_key(name)), "{line}");
    for (name, bytes) in killed.iter().filter(|(name, _)| !name.ends_with(".muss-draft")) {
        let whole = &unbroken[name.trim_end_matches(".part")];
        let is_sound = match before.get(name) {
            Some(old) => bytes == old,
            None => is_part_of(name, bytes, whole),
        };
        assert!(is_sound || is_same(name, bytes, whole), "{line}: {name} is damaged");
    }
}

#[test]
fn run() {
    let line = "run squads --in-process --ticks 100 --record m.mcap";
    kill_and_type_again(line, Some(&format!("{line} --seed 2")));
}

#[test]
fn world() {
    let line = "world duel --in-process --speed max --ticks 40 --matches 4 --listen 127.0.0.1:0 --record m.mcap";
    kill_and_type_again(line, Some(&format!("{line} --seed 9")));
}

#[test]
fn batch() {
    kill_and_type_again("batch duel --ticks 30 --seeds 1..12 --out rows.csv", None);
}

#[test]
fn evolve() {
    kill_and_type_again("evolve --fitness thesis-b --population 6 --generations 6 --out best.gp", None);
}

#[test]
fn report() {
    kill_and_type_again("report in.mcap --out page.html", Some("report other.mcap --out page.html"));
}

#[test]
fn export() {
    kill_and_type_again("export in.mcap --out tables", Some("export other.mcap --out tables"));
}

#[test]
fn sniff() {
    let outputs = "--pcap radio.pcap --diagram radio.svg";
    kill_and_type_again(&format!("sniff in.mcap {outputs}"), Some(&format!("sniff other.mcap {outputs}")));
}

#[test]
fn path() {
    kill_and_type_again("path a.map --picture path.png", Some("path a.map --picture path.png --problem 2"));
}

#[test]
fn new() {
    kill_and_type_again("new team --brain-kind tree", None);
}
