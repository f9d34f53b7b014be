//! The plans and maps that come with pyGOMAS. They are read from its package, of which nothing is run.

use std::{path::PathBuf, process::Command};

use serde_json::json;

use super::Match;
use crate::support::{Folder, binary, can_run};

const FIND_PACKAGE: &str = "import importlib.util as u; print(u.find_spec('pygomas').submodule_search_locations[0])";

#[test]
fn pygomass_own_plans_play_on_each_of_its_maps_and_sometimes_bring_the_flag_home() {
    let python = std::env::var("MUSS_TEST_PYTHON").unwrap_or("python3".into());
    if !can_run(&[&python, "-c", FIND_PACKAGE]) {
        return;
    }
    let found = Command::new(python).args(["-c", FIND_PACKAGE]).output().unwrap();
    let package = PathBuf::from(String::from_utf8(found.stdout).unwrap().trim());
    let troops = ["BDISoldier", "BDIMedic", "BDIFieldOp"]
        .map(|rank| json!({ "rank": rank, "asl": package.join(format!("ASL/{}.asl", rank.to_lowercase())) }));
    let folder = Folder::default().with("game.json", json!({ "allied": troops, "axis": troops }).to_string());
    let maps = package.join("maps").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut reasons = Vec::new();
    for map in maps.filter(|map| map.is_dir()) {
        let name = map.file_name().unwrap().to_str().unwrap();
        folder
            .spawn(binary(), &["import", "pygomas", "game.json", "--map", map.to_str().unwrap(), "--out", name])
            .finish()
            .ok();
        let played = Match::play(&folder, name);
        assert_eq!(played.faults(), [""; 0], "{name}");
        reasons.push(played.summary["reason"].as_str().unwrap().to_owned());
        println!("{name}: {} s, {}", played.summary["seconds"], played.summary["reason"]);
    }
    assert_eq!(reasons.len(), 14);
    assert!(reasons.iter().filter(|reason| reason.ends_with("has brought the flag home")).count() >= 2, "{reasons:?}");
}
