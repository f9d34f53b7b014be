//! `muss path`, and the files that it reads.

use muss_protocol::{IVec2, Random, moving_ai::Map};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use crate::{
    maps::{random_text, text_of},
    support::Folder,
};

const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n.G.T.\nS@.W.\n...O.\n";
const SCEN: &str = "version 1.0\n\n0 old maps/a.map 5 3 0 0 2 1 3\n0\ta.map\t5\t3\t1\t1\t0\t0\t0\n\
    0 a.map 5 3 0 0 4 0 0\n0 a.map 5 3 4 2 4 2 0\n";

fn folder() -> Folder {
    Folder::default().with("a.map", MAP).with("a.map.scen", SCEN)
}

#[test]
fn lengths_come_in_order_with_null_and_a_warning_where_there_is_no_path() {
    for algorithm in ["astar", "hpa"] {
        let finished = folder().run(&format!("path a.map --algorithm {algorithm} --json"));
        let warnings = ["a.map.scen:4: the start (1, 1) is blocked", "a.map.scen:5: there is no way"];
        assert!(warnings.iter().all(|warning| finished.err.contains(warning)), "{finished:?}");
        let answer = finished.json();
        assert_eq!(answer["lengths"], json!([3.0, null, null, 0.0]));
        assert!(answer["search_seconds"].is_f64() && answer["prepare_seconds"].is_f64());
    }
    let any_angle = folder().run("path a.map --algorithm navmesh --json").json()["lengths"][0].as_f64().unwrap();
    assert!((any_angle - 2.5f64.sqrt() - 0.5f64.sqrt()).abs() < 1e-6);
    assert!(folder().run("path a.map").ok().out.starts_with("4 problems, 2 solved, 2 at the published length"));
}

#[test]
fn four_neighbours_take_no_diagonal_and_files_may_come_from_windows() {
    let utf16 = |text: &str| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let folder = Folder::default().with("a.map", utf16(&text_of(IVec2::splat(3), |_| true)));
    let folder = folder.with("p.txt", utf16("version 1\n0 a.map 3 3 0 0 2 2 2.82843\n"));
    assert_eq!(folder.run("path a.map --scen p.txt --json").json()["lengths"], json!([2.82842712]));
    assert_eq!(folder.run("path a.map --scen p.txt --json --neighbours 4").json()["lengths"], json!([4.0]));
}

#[test]
fn the_picture_shows_walls_what_was_searched_and_the_path() {
    let map = text_of(IVec2::new(100, 50), |cell| cell.x != 50 || cell.y > 45);
    let folder = Folder::default().with("a.map", map).with("a.scen", "0 a.map 100 50 2 2 97 2 0\n");
    for algorithm in ["astar", "hpa", "navmesh"] {
        folder.run(&format!("path a.map --algorithm {algorithm} --picture a.png")).ok();
        let file = std::io::Cursor::new(std::fs::read(folder.path("a.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; 1100 * 550 * 3];
        assert_eq!(reader.next_frame(&mut pixels).unwrap().width, 1100);
        for colour in [[52, 56, 66], [150, 200, 240], [215, 40, 50]] {
            assert!(pixels.chunks(3).filter(|pixel| **pixel == colour).count() > 500, "{algorithm}: {colour:?}");
        }
    }
}

#[test]
fn a_bad_map_or_problem_is_named_by_its_line_and_cause() {
    for (file, text, words) in [
        ("a.map", MAP.replace("S@.W.", "S@.W"), ["a.map:6:", "ragged: this row has 4 cells, but the width is 5"]),
        ("a.map", MAP.replace("octile", "hex"), ["a.map:1:", "\"type hex\" does not belong in the header"]),
        ("a.map", MAP.replace("height 3\n", ""), ["a.map:3:", "the header has no height"]),
        ("a.map", MAP.replace("width 5", "width -5"), ["a.map:3:", "\"width -5\" is not a size"]),
        ("a.map", MAP.replace("3\nwidth 5", "9999\nwidth 9999"), ["a.map:4:", "more than 4200000 cells"]),
        ("a.map", MAP.replace("...O.\n", ""), ["a.map:6:", "ends after 2 rows"]),
        ("a.map", MAP.replace('G', "x"), ["a.map:5:", "'x' in column 2"]),
        ("a.map.scen", "version 2".into(), ["a.map.scen:1:", "version 1"]),
        ("a.map.scen", "\n0 a.map 3 5 0 0 1 1 1".into(), ["a.map.scen:2:", "for a map of 3 by 5"]),
        ("a.map.scen", "0 a.map 5 3 0 0 5 1 1".into(), ["a.map.scen:1:", "(5, 1) is outside the map"]),
        ("a.map.scen", "0 a.map 5 3 0 0".into(), ["a.map.scen:1:", "expected 9 columns"]),
    ] {
        folder().with(file, text).run("path a.map").fails(2, &words);
    }
    Folder::default().with("a.map", MAP).run("path a.map").fails(2, &["no a.map.scen", "--scen"]);
    folder().run("path a.map --picture a.png --problem 5").fails(2, &["has 4 problems"]);
}

/// The text with some of its characters replaced by others that mean something in these files.
fn damaged(text: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec((0..text.len(), "[-0-9 .@Té\n]{0,3}"), 0..4).prop_map(|edits| {
        let mut pieces: Vec<_> = text.chars().map(String::from).collect();
        for (index, piece) in edits {
            pieces[index] = piece;
        }
        pieces.concat()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_map_reads_back_as_written_and_its_rectangles_cover_it_once(size in (1..40, 1..40).prop_map(IVec2::from), seed: u64) {
        let text = random_text(size, 0.3, &mut Random::new(seed));
        let map = Map::parse(&text).unwrap();
        prop_assert_eq!(&text_of(map.size(), |cell| map.is_open(cell)), &text);
        let open = map.rectangles(true, 5);
        let blocked = map.rectangles(false, i32::MAX);
        let times_covered = |rectangles: &[(IVec2, IVec2)], cell: IVec2| {
            rectangles.iter().filter(|&&(low, high)| cell.clamp(low, high - 1) == cell).count()
        };
        prop_assert_eq!(&text_of(size, |cell| times_covered(&open, cell) == 1), &text);
        prop_assert_eq!(&text_of(size, |cell| times_covered(&blocked, cell) != 1), &text);
    }

    #[test]
    fn a_damaged_file_is_refused_at_one_of_its_lines_or_read_soundly(map in damaged(MAP), scen in damaged(SCEN)) {
        match Map::parse(&map) {
            Ok(read) => prop_assert_eq!(map.matches(['.', '@', 'G', 'S', 'T', 'W', 'O']).count(), read.size().element_product() as usize),
            Err(error) => prop_assert!((1..=map.lines().count()).contains(&error.line)),
        }
        let map = Map::parse(MAP).unwrap();
        match map.problems(&scen) {
            Ok(problems) => prop_assert!(problems.iter().all(|one| map.contains(one.start) && map.contains(one.goal))),
            Err(error) => prop_assert!((1..=scen.lines().count()).contains(&error.line)),
        }
    }
}
