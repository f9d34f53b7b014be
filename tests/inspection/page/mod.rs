//! `muss page`: the file, and what a real browser makes of it.

mod browser;
mod controls;
mod showing;

use std::{collections::HashMap, fs::File};

use muss_protocol::{
    recording::{RELEASE, Reader, Writer},
    wire::Note,
};

use self::browser::Browser;
use crate::{recorded, support::Folder};

type Row = HashMap<String, String>;

/// A folder with a match's `match-page.html`, and its tables in `match-csv`.
fn published(arguments: &str) -> Folder {
    let (folder, _) = recorded(arguments);
    assert_eq!(folder.run("page match.mcap").ok().out, "match-page.html\n");
    folder.run("export match.mcap").ok();
    folder
}

/// A table that the match does not have is empty.
fn exported(folder: &Folder, table: &str) -> Vec<Row> {
    let text = folder.read(&format!("match-csv/{table}.csv"));
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// The pixel at which a place is drawn, while the whole of a level of this size is shown.
fn pixel_of(browser: &mut Browser, [x, z]: [f64; 2], [level_width, level_depth]: [f64; 2]) -> [f64; 2] {
    let [left, top, width, height] = browser.bounds("#stage");
    let scale = 0.96 * (width / level_width).min(height / level_depth);
    [left + width / 2.0 - x * scale, top + height / 2.0 - z * scale]
}

/// Red, green, blue and opacity of what is drawn over the level there.
fn colour_at(browser: &mut Browser, [x, y]: [f64; 2]) -> [u8; 4] {
    let [left, top, ..] = browser.bounds("#stage");
    // Reading the page's own canvas often would make the browser warn.
    let copy = format!(
        "{{ const pen = new OffscreenCanvas(1, 1).getContext('2d');
            pen.drawImage(document.querySelector('#action'), {}, {}, 1, 1, 0, 0, 1, 1);
            [...pen.getImageData(0, 0, 1, 1).data] }}",
        (x - left).floor(),
        (y - top).floor(),
    );
    serde_json::from_value(browser.evaluate(&copy)).unwrap()
}

#[test]
fn three_minutes_of_ctf_make_a_small_page_that_is_always_the_same() {
    let (folder, summary) = recorded("ctf --set captures=1000 --set time=180");
    assert_eq!(summary["seconds"], 180.0);
    std::fs::copy(folder.path("match.mcap"), folder.path("copy.mcap")).unwrap();
    assert!(!folder.run("page match.mcap --out one.html").ok().err.contains("warning"));
    folder.run("page copy.mcap --out other.html").ok();
    let page = folder.read("one.html");
    assert!(page == folder.read("other.html"));
    assert!(page.len() < 2_000_000, "{}", page.len());
    assert!(page.contains("default-src 'none'; script-src 'sha256-") && !page.contains("unsafe-"));
}

#[test]
fn a_page_replaces_neither_its_recording_nor_a_report() {
    let (folder, _) = recorded("duel --ticks 5");
    folder.run("report match.mcap").ok();
    for taken in ["match.mcap", "match.html"] {
        folder.run(&format!("page match.mcap --out {taken}")).fails(2, &[taken, "a page of muss"]);
    }
}

#[test]
fn a_match_that_is_too_large_gives_its_first_part_and_says_so() {
    let (folder, _) = recorded("duel --ticks 6");
    let mut reader = Reader::open(&folder.path("match.mcap")).unwrap();
    let mut writer = Writer::new(File::create(folder.path("large.mcap")).unwrap(), RELEASE, reader.plan()).unwrap();
    for mut moment in reader.by_ref() {
        if moment.number() == 2 {
            moment.tick.notes = vec![Note::default(); 500_000];
        }
        writer.write(&moment).unwrap();
    }
    writer.finish(reader.summary_json().unwrap().into()).unwrap();
    let warning = folder.run("page large.mcap").ok().err;
    assert!(warning.contains("large.mcap: the match is too large for a page, which ends at tick 2 of 6"), "{warning}");
}
