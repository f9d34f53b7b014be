//! Slips that a brain survives loading with get a warning, and sound brains get none.

use std::{collections::BTreeSet, fs, path::Path};

use crate::support::{Folder, MUSS};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn warnings(file: &str, source: &str) -> Vec<String> {
    Folder::default().with(file, source).run(&format!("check {file}")).ok().err.lines().map(Into::into).collect()
}

fn tree(nodes: &str) -> String {
    format!("<root><BehaviorTree ID='T'><Sequence>\n{nodes}\n</Sequence></BehaviorTree></root>")
}

#[test]
fn a_slip_in_any_kind_of_brain_is_named_with_its_line_and_the_nearest_name() {
    let goap = "return { goals = { { name = 'a', wants = { health_ok = true } } },
        actions = { { name = 'b', gives = { helth_ok = true }, does = 'seek-health' } } }";
    for (file, source, meant) in [
        ("b.lua", "\nreturn function(k) if k.danger then return 'atack-far' end end".into(), "attack-far"),
        ("b.lua", "\nreturn function(k) if not k.helth_ok then return 'flee' end end".into(), "health_ok"),
        ("b.lua", goap.into(), "health_ok"),
        ("b.clp", "(defrule r (danger) =>\n(assert (gaol flee)))".into(), "goal"),
        ("b.clp", "(defrule r (or (danger) (cover))\n(item (kind helth)) =>)".into(), "health"),
        ("b.xml", tree("<Read fact='item' where='kind=amo'/>"), "ammo"),
        ("b.xml", tree("<SetBlackboard output_key='post' value='1'/><GoTo x='{post}' z='{psot}'/>"), "post"),
    ] {
        let [warning] = &warnings(file, &source)[..] else { panic!("expected one warning of {source}") };
        assert!(warning.starts_with(&format!("warning: {file}:2: ")), "{warning}");
        assert!(warning.ends_with(&format!("did you mean \"{meant}\"?")), "{warning}");
    }
}

#[test]
fn rules_may_have_facts_and_kinds_of_their_own() {
    let rules = "(deffacts own (goals flee) (day monday) (item (kind flag)))
        (defrule r (goals ?goal) (item (kind flag)) => (assert (goal ?goal)))";
    assert_eq!(warnings("b.clp", rules), [""; 0]);
}

#[test]
fn a_misspelt_field_is_reported_once_in_a_match_and_reads_as_nil() {
    let brain = |flag| format!("return function(k) if not {flag} then return 'flee' end return 'seek-enemy' end");
    let play =
        |flag| Folder::default().with("b.lua", brain(flag)).run("run squads --brain blue=b.lua --ticks 30 --json");
    let misspelt = play("k.helth_ok");
    assert_eq!(misspelt.err.matches("b.lua:1: know has no field \"helth_ok\"").count(), 1, "{}", misspelt.err);
    assert_eq!(misspelt.json()["digest"], play("nil").json()["digest"]);
}

#[test]
fn no_built_in_starter_or_released_brain_gets_a_warning() {
    let mut arguments = vec!["check".to_owned()];
    for folder in
        ["scripts/brains", "scripts/starters", "tests/released/files/brains", "tests/released/files/stored/starters"]
    {
        let files = fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path());
        let brains =
            files.filter(|file| muss::catalogue::kind_in_file(file).is_some() && !muss_agent::is_program(file));
        arguments.extend(brains.map(|file| file.display().to_string()));
    }
    let checked =
        Folder::default().spawn(MUSS, &arguments.iter().map(String::as_str).collect::<Vec<_>>()).finish().ok();
    assert!(checked.out.lines().count() > 25 && !checked.err.contains("warning"), "{checked:?}");
}

/// The check has a list of its own of what `know` holds, and this keeps it complete.
#[test]
fn every_field_and_kind_that_a_brain_meets_in_play_passes_the_check() {
    let explorer = r#"
        local met = {}
        local function explore(value, path)
            if type(value) == "table" and not path:find("attributes$") then
                for key, inner in value do explore(inner, path .. if tonumber(key) then "[1]" else `.{key}`) end
            elseif not met[path] or path:find("kind$") and not met[path .. value] then
                met[path], met[path .. tostring(value)] = true, true
                print(`met {path} == '{if path:find("kind$") then value else ""}'`)
            end
        end
        return function(know) explore(know, "know") end"#;
    let folder = Folder::default().with("explorer.lua", explorer);
    let drill = Path::new(ROOT).join("tests/released/files/drill.lua");
    let brain = format!("--set=brain={}", folder.path("explorer.lua").display());
    let log = folder.spawn(MUSS, &["run", drill.to_str().unwrap(), "--in-process", &brain]).finish().ok().err;
    let met: BTreeSet<_> = log.lines().filter_map(|line| Some(line.split_once("met ")?.1)).collect();
    assert!(met.len() > 80, "{log}");
    let reads: String = met.iter().map(|comparison| format!("print({comparison})\n")).collect();
    let warned = warnings("b.lua", &format!("return function(know)\n{reads} print(know.dangr) end"));
    assert!(warned.len() == 1 && warned[0].contains("dangr"), "{warned:?}");
}
