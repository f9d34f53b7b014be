//! What each command does with a path that is taken, and with a disk that is full.

use std::fs;

use crate::{
    folders::{files_in, inputs, names_in},
    support::{Folder, binary, wait_for},
};

/// Commands that write, each with a file that it writes.
const WRITERS: [(&str, &str); 13] = [
    ("run duel --in-process --ticks 5 --record out", "out"),
    ("world duel --in-process --ticks 5 --speed max --listen 127.0.0.1:0 --matches 2 --record m.mcap", "m-1.mcap"),
    ("run duel --in-process --ticks 5 --listen 127.0.0.1:0 --address-file out", "out"),
    ("report in.mcap --out out", "out"),
    ("page in.mcap --out out", "out"),
    ("export in.mcap --out tables", "tables/agents.csv"),
    ("sniff in.mcap --pcap out", "out"),
    ("sniff in.mcap --diagram out", "out"),
    ("path a.map --picture out", "out"),
    ("batch duel --ticks 5 --seeds 1..2 --out out", "out"),
    (EVOLVE, "best.gp"),
    (EVOLVE, "best.svg"),
    (EVOLVE, "best.checkpoint"),
];
const EVOLVE: &str = "evolve --fitness thesis-b --population 2 --generations 1 --out best.gp";

#[test]
fn no_output_replaces_a_file_of_another_kind() {
    let screenshot = cfg!(feature = "viewer").then_some(("view in.mcap --screenshot out", "out"));
    let others = ["return { agents = {} }\n", "x", "<svg xmlns='http://www.w3.org/2000/svg'/>", "<!doctype html>Mine"];
    for (line, file) in WRITERS.into_iter().chain(screenshot) {
        for other in others {
            let folder = inputs().with(file, other);
            let before = files_in(&folder);
            folder.run(line).fails(2, &[file.rsplit('/').next().unwrap()]);
            assert!(files_in(&folder) == before, "{line} on {other}: {:?}", names_in(&folder));
        }
    }
    let folder = inputs();
    let before = files_in(&folder);
    for line in ["report in.mcap --out other.mcap", "sniff in.mcap --pcap a --diagram a", "path a.map --picture a.map"]
    {
        folder.run(line).fails(2, &[]);
    }
    assert!(files_in(&folder) == before);
}

#[test]
fn each_command_takes_an_empty_file_and_then_its_own() {
    for (line, file) in &WRITERS[..11] {
        let folder = inputs().with(file, "");
        folder.run(line).ok();
        let names = names_in(&folder);
        folder.run(line).ok();
        assert!(!files_in(&folder)[*file].is_empty() && names.iter().all(|name| !name.contains("draft")), "{line}");
        assert_eq!(names_in(&folder), names, "{line}");
    }
}

#[test]
fn a_second_run_on_one_path_is_refused() {
    let series = "world duel --matches 2 --record m.mcap --listen 127.0.0.1:0";
    for (first, second) in [
        ("world duel --record m.mcap --listen 127.0.0.1:0", "run duel --in-process --record m.mcap"),
        ("run duel --speed 0.01 --record m.mcap --listen 127.0.0.1:0", "run duel --in-process --record ./m.mcap"),
        (series, series),
        ("batch duel --seeds 1..1000000 --jobs 1 --out m.csv", "batch duel --out m.csv"),
        ("evolve --jobs 1 --out m.gp", "evolve --resume --out m.gp"),
    ] {
        let folder = Folder::default();
        let mut running = folder.start(first);
        let has_begun = || ["m.csv", "m.checkpoint", "m.mcap"].iter().any(|file| folder.path(file).exists());
        wait_for("the first run", || (has_begun() || running.errors().contains("waiting for")).then_some(()));
        folder.run(second).fails(2, &["another run is writing it"]);
        assert!(!running.has_exited(), "{first}");
    }
}

#[test]
fn a_killed_worlds_recording_stays_until_the_next_match_has_ended() {
    let folder = Folder::default();
    let line = "world duel --brain blue=idle --brain red=idle --record final.mcap --speed 5";
    let join = |address: &str| ["blue", "red"].map(|_| folder.start(&format!("agent --world {address}")));
    let kill_in_mid_match = |tick| {
        let (world, address) = folder.host(line);
        let _nodes = join(&address);
        folder.await_tick(&address, tick);
        drop(world);
    };
    kill_in_mid_match(31);
    let cut = files_in(&folder);
    assert!(folder.run("replay final.mcap --verify --json").json()["ticks"].as_u64() >= Some(30));

    if cfg!(unix) {
        let (waiting, _) = folder.host(line);
        waiting.interrupt().ok();
        assert!(files_in(&folder) == cut, "{:?}", names_in(&folder));
    }
    kill_in_mid_match(1);
    assert_eq!(fs::read(folder.path("final.mcap")).unwrap(), cut["final.mcap"]);
    folder.run("replay final.mcap.part --verify").ok();

    let (world, address) = folder.host(&format!("{line} --ticks 5"));
    let _nodes = join(&address);
    world.finish().ok();
    assert_eq!(names_in(&folder), ["final.mcap"]);
    assert_eq!(folder.run("replay final.mcap --json").json()["ended"], "ticks");
}

/// A shell command that runs muss with room for files of so many blocks. Its output goes through a pipe, which has no
/// such limit, and ends with its exit status.
fn with_room_for(blocks: u32, line: &str) -> String {
    format!("{{ (ulimit -f {blocks}; exec '{}' {line}); echo \"status $?\"; }} 2>&1 | cat", binary().display())
}

#[test]
#[cfg(unix)]
fn a_full_disk_leaves_no_stump_and_keeps_the_old_file() {
    let keys = "run duel --in-process --ticks 5 --listen 127.0.0.1:0 --keys keys.txt";
    for line in WRITERS[..11].iter().map(|&(line, _)| line).chain([keys, "new team"]) {
        let folder = inputs();
        let fails_and_changes_nothing = || {
            let before = files_in(&folder);
            let output = folder.spawn("sh", &["-c", &with_room_for(0, line)]).finish().out;
            assert!(output.contains("error: ") && output.ends_with("status 1\n"), "{line}: {output}");
            assert!(files_in(&folder) == before, "{line}: {:?}", names_in(&folder));
        };
        fails_and_changes_nothing();
        if line != EVOLVE {
            folder.run(line).ok();
        }
        if line.contains("in.mcap") || line.ends_with("--record out") {
            fails_and_changes_nothing();
        }
    }
}

#[test]
#[cfg(unix)]
fn a_batch_on_a_full_disk_keeps_only_whole_rows() {
    let folder = Folder::default();
    let line = "batch duel --ticks 5 --seeds 1..30";
    let output = folder.spawn("sh", &["-c", &with_room_for(1, &format!("{line} --out r.csv"))]).finish().out;
    assert!(output.contains("r.csv: cannot write it") && output.ends_with("status 1\n"), "{output}");
    let kept = folder.read("r.csv");
    assert!(kept.lines().count() > 1 && kept.ends_with('\n') && folder.run(line).ok().out.starts_with(&kept), "{kept}");
}

#[test]
#[cfg(unix)]
fn a_series_on_a_full_disk_tells_its_nodes() {
    let folder = Folder::default();
    let line = "world duel --matches 3 --ticks 5 --record m.mcap --listen 127.0.0.1:0 --address-file address";
    let world = folder.spawn("sh", &["-c", &with_room_for(1, line)]);
    let address = wait_for("the address", || fs::read_to_string(folder.path("address")).ok());
    for node in ["blue", "red"].map(|_| folder.start(&format!("agent --world {address}"))) {
        node.finish().fails(1, &["m-1.mcap: the recording stops"]);
    }
    assert!(world.finish().out.ends_with("status 1\n"));
    assert_eq!(names_in(&folder), ["address"]);
}

#[test]
#[cfg(unix)]
fn devices_pipes_and_links_are_written_through() {
    for line in ["run duel --in-process --ticks 5 --record", "report in.mcap --out", "sniff in.mcap --pcap"] {
        let folder = inputs();
        let muss = format!("'{}' {line}", binary().display());
        let script = format!(
            "set -e; {muss} plain; {muss} /dev/null; {muss} /dev/fd/3 3>&1 > /dev/null | cat > piped
             ln -s linked link; {muss} link; {muss} link; test -L link
             mkfifo fifo; cat fifo > queued & {muss} fifo; wait; test -p fifo; rm fifo"
        );
        folder.spawn("sh", &["-c", &script]).finish().ok();
        let files = files_in(&folder);
        assert!(["piped", "linked", "queued"].iter().all(|name| files[*name] == files["plain"]), "{line}");
    }
}
