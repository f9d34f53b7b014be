//! Long work goes on past a bad seed, and after a break.

use std::fs;

use crate::{
    folders::{files_in, names_in},
    support::{Finished, Folder, wait_for},
};

const BATCH: &str = "batch woods.lua --seeds 32..37 --ticks 10 --out r.csv";
const SERIES: &str = "world woods.lua --seed 32 --ticks 5 --speed max --listen 127.0.0.1:0 --json --record m.mcap";

/// With seed 34, this scenario puts a crate on a start.
fn woods() -> Folder {
    Folder::default().with("woods.lua", include_str!("../fixtures/woods.lua"))
}

fn seeds_played(world: Finished) -> Vec<u64> {
    world.json_lines().iter().map(|summary| summary["seed"].as_u64().unwrap()).collect()
}

#[test]
fn a_batch_names_a_bad_seed_and_plays_the_rest_wherever_it_resumes() {
    let folder = woods();
    let table = folder.run(BATCH).ok().out;
    let whole = folder.read("r.csv");
    let seeds: Vec<_> = whole.lines().map(|row| row.split(',').next().unwrap()).collect();
    assert_eq!(seeds, ["seed", "32", "33", "35", "36", "37"]);
    for lines in 0..=6 {
        fs::write(folder.path("r.csv"), whole.split_inclusive('\n').take(lines).collect::<String>()).unwrap();
        let resumed = folder.run(BATCH).ok();
        assert_eq!(resumed.err.matches("warning: seed 34 is left out: woods.lua").count(), 1, "{resumed:?}");
        assert_eq!((&resumed.out, &folder.read("r.csv")), (&table, &whole));
    }
    assert_eq!(folder.run("batch woods.lua --seeds 34..35 --ticks 10").ok().out.lines().count(), 2);
    folder.run("batch woods.lua --seeds 34 --sweep a=1").fails(2, &["seed 34 with a=1 is left out", "none of these"]);
}

#[test]
fn a_scenario_that_fails_for_every_seed_is_refused_and_an_endless_one_sooner() {
    let series = "world s.lua --matches forever --listen 127.0.0.1:0";
    for (line, fault, tries) in [
        ("batch s.lua", "error('wrong')", 20),
        (series, "error('wrong')", 20),
        ("batch s.lua", "while true do end", 2),
        (series, "local text = string.rep('x', 2^29)", 2),
    ] {
        let refusal = Folder::default().with("s.lua", format!("print('a try') {fault}")).run(line);
        refusal.fails(2, &["error: s.lua"]);
        assert_eq!(refusal.err.matches("a try").count(), tries, "{refusal:?}");
    }
}

#[test]
fn a_world_that_plays_on_request_numbers_its_recordings_after_the_earlier_ones() {
    let folder = woods().with("m-7.mcap", include_bytes!("../fixtures/recording-v1.mcap"));
    let world = folder.start(&format!("{SERIES} --matches on-request --in-process"));
    wait_for("a summary", || world.output().contains("digest").then_some(()));
    assert_eq!(folder.run("replay m-8.mcap --json").json()["seed"], 32);
}

#[test]
fn a_batch_resumes_after_a_spreadsheet() {
    let folder = woods();
    let line = format!("{BATCH} --sweep a=0.50");
    let table = folder.run(&line).ok().out;
    let whole = folder.read("r.csv");
    let start: String = whole.split_inclusive('\n').take(4).collect();
    let quoted =
        |text: &str| text.lines().map(|row| format!("\"{}\"\n", row.replace(',', "\",\""))).collect::<String>();
    let german = start.replace(',', ";").replace("0.50", "0.5").replace('.', ",");
    for saved in [
        format!("\u{feff}{german};;;\n\n").replace('\n', "\r\n"),
        format!("sep=;\n{}", german.trim_end()),
        quoted(&start),
        quoted(&start).replace('.', ","),
        start.replace(',', "\t"),
        start.replace('\n', ",,\n"),
        format!("{start}\n"),
        format!("{whole}\n"),
    ] {
        fs::write(folder.path("r.csv"), &saved).unwrap();
        assert_eq!(folder.run(&line).ok().out, table, "{saved}");
        assert_eq!(folder.read("r.csv"), whole, "{saved}");
    }
}

#[test]
fn a_batch_names_what_keeps_it_from_resuming_and_changes_nothing() {
    let folder = woods();
    folder.run(BATCH).ok();
    let whole = folder.read("r.csv");
    let rows: Vec<_> = whole.split_inclusive('\n').collect();
    for (edited, cause) in [
        (whole.replace("winner", "Sieger"), "line 1 has \"Sieger\" in place of the heading \"winner\""),
        (whole.replace('\n', ",note\n"), "line 1 has 21 cells, and the batch has 20 columns"),
        ([rows[0], rows[2], rows[1]].concat(), "line 2 is not the row of seed 32"),
        (whole.replace(",0.333,", ",0.33,"), "line 2 has \"0.33\" for seconds, and seed 32 now gives \"0.333\""),
        (whole.replace(",0.333,", ",###,"), "line 2 has \"###\" for seconds"),
        (whole.clone() + rows[5], "line 7 comes after the batch's last match"),
        (rows[..3].concat() + "total,2", "line 4 is not a row"),
    ] {
        fs::write(folder.path("r.csv"), &edited).unwrap();
        folder.run(BATCH).fails(2, &["r.csv", cause]);
        assert_eq!(folder.read("r.csv"), edited);
    }
}

#[test]
fn a_series_leaves_out_a_bad_seed_and_goes_on_after_its_last_whole_match() {
    let folder = woods();
    let line = format!("{SERIES} --matches 5 --in-process");
    let first = folder.run(&line);
    assert!(first.err.contains("seed 34 is left out"), "{first:?}");
    assert_eq!(seeds_played(first), [32, 33, 35, 36]);
    let whole = files_in(&folder);
    assert_eq!(names_in(&folder), ["m-1.mcap", "m-2.mcap", "m-4.mcap", "m-5.mcap", "woods.lua"]);
    assert!(seeds_played(folder.run(&line)).is_empty());

    fs::remove_file(folder.path("m-5.mcap")).unwrap();
    fs::write(folder.path("m-4.mcap"), &whole["m-4.mcap"][..whole["m-4.mcap"].len() - 9]).unwrap();
    assert_eq!(seeds_played(folder.run(&line)), [35, 36]);
    assert!(files_in(&folder) == whole);
    assert_eq!(seeds_played(folder.run(&format!("{line} --mute red"))), [32, 33, 35, 36], "another series");
}

#[test]
fn nodes_end_with_a_series_whose_last_seed_is_bad() {
    let folder = woods();
    let (world, address) = folder.host("world woods.lua --seed 33 --ticks 5 --matches 2 --json");
    for node in ["blue", "red"].map(|_| folder.start(&format!("agent --world {address}"))) {
        node.finish().ok();
    }
    assert_eq!(seeds_played(world.finish()), [33]);
}

#[test]
fn new_adds_the_files_that_are_missing_unless_one_was_edited() {
    let folder = Folder::default();
    folder.run("new team").ok();
    let whole = files_in(&folder);
    fs::remove_file(folder.path("team/scenario.lua")).unwrap();
    folder.run("new team").ok();
    assert!(files_in(&folder) == whole);
    fs::remove_file(folder.path("team/scenario.lua")).unwrap();
    let folder = folder.with("team/brain.clp", "; mine");
    folder.run("new team").fails(2, &["brain.clp", "already there"]);
}
