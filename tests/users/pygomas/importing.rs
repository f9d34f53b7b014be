//! Game files and maps, as people save them and get them wrong.

use std::{fs, path::Path};

use muss_protocol::Random;

use super::{HALL, HALL_CELLS, IMPORT, Match, course};
use crate::support::Folder;

const GAME: &str = r#"{
  "host": "chat.example.invalid", "manager": "boss", "manager_password": "hunter2",
  "allied": [{ "rank": "BDISoldier", "name": "raider", "password": "hunter2", "amount": 2, "asl": "team/raider.asl" }],
  "axis": [{ "rank": "BDIMedic", "name": "doc", "password": "hunter2" }]
}"#;
const RAIDER: &[u8] = b"// Se\xf1uelo\r\n+flag(Place) <- .goto(Place).\r\n";

fn team(game: impl AsRef<[u8]>) -> Folder {
    course(game).with("team/raider.asl", RAIDER)
}

fn all_text(folder: &Path) -> String {
    let text = |path: &Path| match path.is_dir() {
        true => all_text(path),
        false => String::from_utf8_lossy(&fs::read(path).unwrap()).into(),
    };
    folder.read_dir().unwrap().map(|entry| text(&entry.unwrap().path())).collect()
}

#[test]
fn plans_are_copied_unchanged_and_no_host_or_password_is() {
    let folder = team(GAME);
    let said = folder.run(IMPORT).ok();
    assert_eq!(said.out, "Imported 2 allied and 1 axis soldiers.\nTo play:\n  muss run course\n");
    assert_eq!(said.err, "");
    assert_eq!(fs::read(folder.path("course/plans/raider.asl")).unwrap(), RAIDER);
    let written = all_text(&folder.path("course"));
    assert!(!written.contains("hunter2") && !written.contains("example.invalid"));
    assert!(!folder.run("check course").ok().err.contains("warning"));
}

#[test]
fn nothing_is_replaced_and_a_refusal_writes_nothing() {
    let folder = team(GAME).with("course/plans/raider.asl", "mine");
    folder.run(IMPORT).fails(2, &["raider.asl: this file is already there"]);
    assert_eq!(all_text(&folder.path("course")), "mine");
}

#[test]
fn files_as_they_are_saved_on_any_system_give_the_same_scenario() {
    let scenario = |folder: Folder| {
        folder.run(IMPORT).ok();
        folder.read("course/scenario.lua")
    };
    let plain = scenario(team(GAME));
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows(GAME).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for folder in [
        team(utf16),
        team(GAME.replace("team/raider", r"Team\\raider").replace(": 2", ": \"2\"")),
        team(GAME).with("hall/hall.txt", windows(HALL)).with("hall/hall_cost.txt", windows(HALL_CELLS)),
        team(GAME).with("hall/hall.txt", HALL.replace(' ', "\t").replace('\n', " \n\n")),
        team(GAME).with("hall/hall_cost.txt", HALL_CELLS.replace('\n', "  \n") + "\n\n"),
        team(GAME).with("hall/hall_cost.txt", HALL_CELLS.replace('\n', "").replace('*', "#")),
    ] {
        assert_eq!(scenario(folder), plain);
    }
}

#[test]
fn what_is_wrong_is_named_with_its_line_or_field() {
    let game = |old, new| team(GAME.replace(old, new));
    let map = |old, new| team(GAME).with("hall/hall.txt", HALL.replace(old, new));
    let plans = |text| team(GAME).with("team/raider.asl", text);
    for (folder, error) in [
        (game("\"doc\",", "\"doc\",,"), "game.json:4: not JSON"),
        (game("\"boss\"", "“boss”"), "curly quotes"),
        (game("BDIMedic", "BDImedic"), "game.json: axis[1].rank: there is no rank \"BDImedic\""),
        (game("BDIMedic", "mine.Nurse"), "game.json: axis[1]: it has no \"asl\""),
        (game(": 2", ": 2.5"), "game.json: allied[1].amount: this must be a whole number"),
        (game(": 2", ": 1e30"), "game.json: allied[1]: a game has at most 200 soldiers"),
        (game("\"doc\"", "\"raider\""), "axis[1].name: another troop is named \"raider\""),
        (game("team/", "lost/"), "allied[1].asl: there is no file \"lost/raider.asl\""),
        (team("{ \"allies\": [] }"), "game.json: it has no soldiers"),
        (map("7 4", "7"), "hall.txt:2: this line must be like \"pGomas_OBJECTIVE: X Z\""),
        (map("7 4", "10 4"), "hall.txt:2: the flag is outside"),
        (map("8 1 9 2", "4 2 5 6"), "hall.txt:4: this base is all wall"),
        (map("10 7", "10 700"), "hall.txt:5: a map has from 1 to 100 cells"),
        (map("10 7", "10 8"), "hall_cost.txt: it has 7 rows, and the map has 8"),
        (map("10 7", "11 7"), "hall_cost.txt:1: this row has 10 cells"),
        (map("hall_cost", "cost"), "hall.txt:5: there is no file \"cost.txt\""),
        (plans("\n+flag(F) <- .goto(F"), "team/raider.asl:2: "),
        (plans("+flag([X, Y, Z]) <- .goto(X, Y, Z)."), "team/raider.asl:1: pyGOMAS's action is .goto/1"),
    ] {
        folder.run(IMPORT).fails(2, &[error]);
        assert!(!folder.path("course").exists());
    }
    team(GAME).run("import pygomas game.json --map . --out course").fails(2, &["name one: hall"]);
}

#[test]
fn a_damaged_game_file_or_map_is_imported_or_refused_and_never_panics() {
    let mut random = Random::new(5);
    let folder = team(GAME);
    let mut imported = 0;
    for round in 0..300 {
        let (file, text) =
            [("game.json", GAME), ("hall/hall.txt", HALL), ("hall/hall_cost.txt", HALL_CELLS)][round % 3];
        let mut bytes = text.as_bytes().to_vec();
        let at = random.below(bytes.len());
        bytes.splice(at..bytes.len().min(at + random.below(3)), [b"09 \n\"*-\xff"[random.below(8)]]);
        fs::write(folder.path(file), bytes).unwrap();
        let out = folder.path(&round.to_string());
        let result = muss_laboratory::pygomas::import(&folder.path("game.json"), &folder.path("hall"), &out);
        assert_eq!(result.is_ok(), out.exists());
        imported += usize::from(result.is_ok());
        fs::write(folder.path(file), text).unwrap();
    }
    assert!((30..270).contains(&imported), "{imported}");
}

#[test]
fn names_stay_text_and_two_files_of_one_name_stay_apart() {
    let game = r#"{ "allied": [{ "rank": "BDISoldier", "name": "Íñigo \"]]\\", "asl": "a/my \"team\".asl" }],
                    "axis": [{ "rank": "BDISoldier", "asl": "b/my \"team\".asl" }] }"#;
    let folder = course(game)
        .with("a/my \"team\".asl", "+flag(_) <- .print(first).")
        .with("b/my \"team\".asl", "+flag(_) <- .print(second).");
    folder.run(IMPORT).ok();
    let played = Match::play(&folder, "course --set time=1");
    assert_eq!([played.printed("Íñigo \"]]\\_0"), played.printed("axis1_0")], [["first"], ["second"]]);
}

#[test]
fn a_teams_python_actions_get_stubs_that_stop_an_agent_until_they_are_written() {
    let python = "class Nurse(BDIMedic):\n  @actions.add_function('.reverse', (tuple,))\n  def _reverse(it): pass";
    let plans = "+flag(Flag) : class(Class) <-
        .further([Flag, [1, 0, 2.5], \"a place whose name is long enough to need more than one order\"], 10, Place, Word);
        .reverse(Place, Same);
        .print(Class, Same, Word).";
    let folder = course(r#"{ "allied": [{ "rank": "ward.Nurse", "name": "nurse", "asl": "nurse.asl" }] }"#)
        .with("ward.py", python)
        .with("nurse.asl", plans);
    let said = folder.run(IMPORT).ok();
    assert!(said.out.contains("  .further/4, used at nurse.asl:2\n  .reverse/2, used at nurse.asl:3\n"), "{said:?}");
    assert!(said.err.contains("ward.Nurse plays as a medic"), "{said:?}");
    let unwritten = Match::play(&folder, "course --set time=1");
    assert!(unwritten.faults()[0].contains(".further is yet to be written, in actions.lua"), "{}", unwritten.log);

    let further = "local flag, word = argument1[1], argument1[3]:sub(3, 7)
        return true, { flag[1] + argument2, troop.health, argument1[2][3] }, word --";
    let stubs = folder.read("course/actions.lua").replace("return false, \".further", further);
    let folder =
        folder.with("course/actions.lua", stubs.replace("return false, \".reverse", "return true, argument1 --"));
    assert_eq!(Match::play(&folder, "course --set time=1").printed("nurse_0"), ["2 [66, 100, 2.5] place"]);
}
