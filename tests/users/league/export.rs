//! Sixty entries as course sites export them, marked with one command.

use super::{bidder, bidders, can_confine, standing, zip_of};
use crate::support::can_run;

const NAMES: [&str; 5] = ["Student Á", "Student Ñ", "O'Student", "学生", "Student, B"];
const LANGUAGES: [(&str, &str); 6] = [
    ("brain.lua", "return function() return { act = { 'bid', 20 } } end"),
    ("brain.clp", "; muss rules, version 2\n(defrule r => (assert (act bid 20)))"),
    ("brain.asl", "!start. +!start <- .act(bid(20))."),
    ("brain.xml", "<root BTCPP_format=\"4\"><BehaviorTree ID=\"t\"><Act action=\"bid 20\"/></BehaviorTree></root>"),
    ("brain.py", "import sys\nfor _ in sys.stdin: print('{\"act\": [\"bid\", 20]}')"),
    (
        "brain.js",
        "require('readline').createInterface(process.stdin).on('line', () => console.log('{\"act\": [\"bid\", 20]}'))",
    ),
];

/// The ways in which one good brain is handed in.
fn packed(way: usize, file: &str, source: &str) -> (String, Vec<u8>) {
    let manifest = format!("\u{feff}name = \"Team\"\r\nbrain = \"{file}\"\r\n");
    let within =
        |folder: &str| [format!("{folder}team.toml"), format!("{folder}{file}"), format!("__MACOSX/{folder}._{file}")];
    let zip = |[toml, brain, fork]: [String; 3]| {
        zip_of(&[(&toml, &manifest), (&brain, source), (&fork, "\0\u{5}"), (".DS_Store", "\0")])
    };
    match way % 5 {
        0 => ("team.zip".into(), zip(within(""))),
        1 => ("my team (1).zip".into(), zip(within("mi equipo n\u{303}/"))),
        2 => ("TEAM.ZIP".into(), zip(within("homework\\final\\"))),
        3 => ("team.zip".into(), zip_of(&[(&format!("team/{file}"), source), ("team/report.pdf", "%PDF")])),
        _ => (file.into(), source.into()),
    }
}

/// Each with the words that tell its author what to do.
fn broken() -> [(&'static str, Vec<u8>, &'static str); 10] {
    let good = bidder(20);
    let whole = zip_of(&[("a.lua", &good)]);
    [
        ("team.zip", whole[..whole.len() / 2].into(), "zip the folder again"),
        ("team.zip", zip_of(&[("report.pdf", "%PDF")]), "it has no brain in it"),
        ("team.zip", zip_of(&[("a.lua", &good), ("b.lua", &good)]), "add one that says which plays"),
        ("team.zip", zip_of(&[("team.toml.txt", "brain = 'a.lua'"), ("a.lua", &good)]), "rename that file"),
        (
            "team.zip",
            zip_of(&[("team.toml", "brain = 'soldeir.lua'"), ("soldier.lua", &good)]),
            "did you mean \"soldier.lua\"?",
        ),
        ("team.zip", zip_of(&[("t/a.lua", "return function()\n  if then\nend")]), "team.zip/a.lua:2"),
        ("team.zip", zip_of(&[("team.toml", "brain = 'a.lua'"), ("a.lua", "return require('helpers')")]), "helpers"),
        ("team.zip", zip_of(&[("a.lua", "return function(know)\n  return know.x.y\nend")]), "a.lua:2"),
        ("team.zip", zip_of(&[("a.lua", "return function() while true do end end")]), "endless"),
        ("team.rar", b"Rar!".into(), "hand in a zip file"),
    ]
}

#[test]
fn each_broken_entry_gets_a_line_and_costs_the_others_nothing() {
    let has_programs = can_confine() && can_run(&["node", "--version"]);
    let languages = &LANGUAGES[..if has_programs { 6 } else { 4 }];
    let mut folder = bidders(&[0, 10, 30]);
    let folder_of = |number: usize| format!("export/{}_{}_assignsubmission_file", NAMES[number / 2 % 5], 1000 + number);
    for number in 0..50 {
        let (file, source) = languages[number % languages.len()];
        let (name, bytes) = packed(number, file, source);
        folder = folder.with(&format!("{}/{name}", folder_of(number)), bytes);
    }
    for ((name, bytes, _), number) in broken().iter().zip(50..) {
        folder = folder.with(&format!("{}/{name}", folder_of(number)), bytes);
    }
    let against = "--against in/b0.lua --against in/b10.lua --against in/b30.lua";
    let flag = if has_programs { "--allow-programs" } else { "" };
    let results =
        folder.run(&format!("tournament export --scenario bid.lua {against} --matches 1 --json {flag}")).json();

    assert_eq!(results["played"], 59 * 3);
    for number in 0..50 {
        let entry = standing(&results, &format!("_{}_", 1000 + number));
        assert!(entry["wins"] == 2 && entry["losses"] == 1 && entry["error"].is_null(), "{entry}");
    }
    for ((name, _, advice), number) in broken().iter().zip(1050..) {
        let line = if *name == "team.rar" {
            &results["left_out_files"][0]
        } else {
            &standing(&results, &format!("_{number}_"))["error"]
        };
        assert!(
            line.as_str().is_some_and(|line| line.contains(advice) && !line.contains("muss-team-")),
            "{number}: {line}"
        );
    }
    assert_eq!(standing(&results, "b30.lua")["opponent"], true);
}
