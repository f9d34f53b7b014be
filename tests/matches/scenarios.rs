//! Loading scenarios, and refusing bad ones.

use crate::support::{Folder, agent};

const SOCIETY: &str = "society = { { name = 'blue' } }";
const AGENTS: &str = "agents = { { name = 'ada', association = 'blue' } }";

#[track_caller]
fn assert_refused(script: &str, words: &[&str]) {
    Folder::default().with("s.lua", script).run("run s.lua --ticks 1").fails(2, words);
}

#[test]
fn a_version_1_scenario_with_every_key_opens_whole() {
    let folder = Folder::default().with("v1.lua", include_str!("../fixtures/scenario-v1.lua"));
    let summary = folder.run("run v1.lua --set grunts=3 --ticks 1 --json").json();
    let names: Vec<_> =
        summary["agents"].as_array().unwrap().iter().map(|agent| agent["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["ada", "Ζωή", "grunt-1", "grunt-2", "grunt-3"]);
    assert_eq!((&summary["scenario"], &summary["seconds"]), (&"ambush".into(), &0.05.into()));
    assert_eq!((&agent(&summary, "ada")["health"], &agent(&summary, "ada")["ammo"]), (&150.into(), &120.into()));
    assert_eq!(agent(&summary, "Ζωή")["alive"], false);
}

#[test]
fn a_mistake_is_named_by_its_field_with_the_likely_cure() {
    for (fields, words) in [
        (
            format!("{SOCIETY}, {AGENTS}, time_limt = 3"),
            ["s.lua: time_limt: there is no key", "did you mean \"time_limit\"?"],
        ),
        (
            format!("{SOCIETY}, agents = {{ {{ name = 'a', association = 'bleu' }} }}"),
            ["agents[1].association", "did you mean \"blue\"?"],
        ),
        (
            format!("{SOCIETY}, agents = {{ {{ name = 'a', association = 'blue', at = {{ 1,5, 2 }} }} }}"),
            ["agents[1].at", "with a point"],
        ),
        (
            format!("{SOCIETY}, agents = {{ {{ name = 'a', association = 'blue', health = 0/0 }} }}"),
            ["agents[1].health", "NaN"],
        ),
        (
            format!("{SOCIETY}, agents = {{ {{ name = 'a', association = 'blue', count = 1e9 }} }}"),
            ["agents[1].count", "20000"],
        ),
        (
            format!(
                "{SOCIETY}, agents = {{ {{ name = 'a', association = 'blue', count = 999 }} }}, level = {{ size = {{ 5, 5 }} }}"
            ),
            ["agents[1]", "no room"],
        ),
        (
            format!("{SOCIETY}, {AGENTS}, level = {{ walls = {{ {{ at = {{ 0, 0 }}, size = {{ 4, 3, 4 }} }} }} }}"),
            ["agents[1]", "inside a wall"],
        ),
        (format!("{SOCIETY}, {AGENTS}, version = 2, new_key = 1"), ["version 2", "newer muss"]),
        (SOCIETY.into(), ["s.lua", "\"agents\" is missing"]),
    ] {
        assert_refused(&format!("return {{ {fields} }}"), &words);
    }
    assert_refused("local x = 1", &["s.lua", "return {"]);
    assert_refused("\nreturn { name = “x” }", &["s.lua:2", "curly quotes"]);
    assert_refused(
        "local s = { name = 'a' } s.children = { s } return { society = { s }, agents = {} }",
        &["two associations"],
    );
    Folder::default().run("run batle").fails(2, &["did you mean \"battle\"?"]);
    Folder::default().run("run gone.lua").fails(2, &["gone.lua: No such file"]);
}

#[test]
fn an_endless_or_greedy_script_is_stopped_at_its_place() {
    assert_refused("\n\nwhile true do end", &["s.lua:3", "endless"]);
    assert_refused("\nwhile true do pcall(function() while true do end end) end", &["s.lua:2", "endless"]);
    assert_refused("local function f() return 1 + f() end\nf()", &["s.lua:1", "stack overflow"]);
    assert_refused("local s = 'x' while true do s = s .. s end", &["s.lua", "memory"]);
}

#[test]
fn a_script_reaches_no_file_or_process_but_the_modules_beside_it() {
    for script in ["io.open('x')", "os.execute('true')", "loadstring('return 1')()"] {
        assert_refused(script, &["s.lua:1"]);
    }
    let folder =
        Folder::default().with("secret.lua", "return 1").with("in/parts/society.lua", "return { { name = 'blue' } }");
    let folder = folder.with("in/s.lua", format!("return {{ society = require('parts.society'), {AGENTS} }}"));
    let folder = folder.with("in/out.lua", "require('../secret')").with("in/loop.lua", "require('loop')");
    folder.run("check in/s.lua").ok();
    folder.run("check in/out.lua").fails(2, &["out.lua:1", "outside the scenario's folder"]);
    folder.run("check in/loop.lua").fails(2, &["requires itself"]);
}

#[test]
fn names_stay_text_on_the_terminal_and_on_the_radio() {
    let script = r#"return { society = { { name = 'b (1)' }, { name = 'r' } }, agents = {
        { name = '\27[2J"<\\', association = 'b (1)', count = 2 }, { name = "--é'&", association = 'r', at = { 0, 9 } } } }"#;
    let folder = Folder::default().with("s.lua", script);
    let finished = folder.run("run s.lua --ticks 30").ok();
    assert!(
        !finished.out.contains('\x1b') && finished.out.contains("0 repaired") && !finished.out.contains("malformed")
    );
}
