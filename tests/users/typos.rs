//! A typo gets a message that names its cause.

use crate::support::{Folder, MUSS};

const REQUIRED_KEYS: &str = "society = { { name = 's' } }, agents = { { name = 'a', association = 's' } }";

fn tree(node: &str) -> String {
    format!("<root BTCPP_format='4'><BehaviorTree ID='T'>\n{node}\n</BehaviorTree></root>")
}

fn program(main: &str) -> String {
    format!("(version 1) (base veteran)\n(main {main}) (f1 0) (f2 0) (f3 0)")
}

#[test]
fn a_file_that_is_refused_for_a_typo_says_which() {
    for (file, source, place, cause) in [
        ("b.lua", "return function()\nreturn ‘flee’ end".into(), "b.lua:2", "curly quotes"),
        ("b.lua", "\nreturn\u{a0}function() end".into(), "b.lua:2", "no-break space"),
        ("b.lua", "-- Mine\nfunction(know)\n  return 'flee'\nend".into(), "b.lua:2", "put \"return\" before"),
        ("b.lua", "local function think() return 'flee' end".into(), "b.lua", "end the file with: return"),
        ("s.lua", format!("-- “Mine”\n{{ {REQUIRED_KEYS} }}"), "s.lua:2", "put \"return\" before"),
        (
            "s.lua",
            format!("local level = require('muss.standard_level')\n{{ {REQUIRED_KEYS} }}"),
            "s.lua",
            "put \"return\"",
        ),
        ("s.lua", format!("return {{ {REQUIRED_KEYS}, radio = {{ loss = 0,5 }} }}"), "s.lua: radio", "with a point"),
        ("s.lua", format!("return {{ {REQUIRED_KEYS}, radio = {{ loss = '0,5' }} }}"), "radio.loss", "not a comma"),
        ("b.xml", tree("<Pursue goal=“flee”/>"), "b.xml:2", "curly quotes"),
        ("b.xml", tree("<Pursue goal='go-to 1,5 2'/>"), "b.xml:2", "not a comma"),
        ("b.gp", program("(strafe 1,5)"), "b.gp:2", "not a comma"),
        ("b.gp", program("(strafe –1)"), "b.gp:2", "long dash"),
        ("b.clp", "\n(defrule r “my rule” =>)".into(), "b.clp:2", "curly quotes"),
        ("b.clp", "\n(defrule r (declare (salience 1,5)) =>)".into(), "b.clp:2", "decimal comma"),
    ] {
        Folder::default().with(file, source).run(&format!("check {file}")).fails(2, &[place, cause]);
    }
}

#[test]
fn a_typo_in_a_required_file_is_named_too() {
    for (level, words) in [
        ("\nreturn { name = “x” }", ["level.lua:2", "curly quotes"]),
        ("{ size = { 9, 9 } }", ["level.lua:1", "put \"return\" before"]),
        ("local level = {}", ["s.lua: level", "end that file with: return"]),
    ] {
        let folder = Folder::default().with("s.lua", format!("return {{ {REQUIRED_KEYS}, level = require('level') }}"));
        folder.with("level.lua", level).run("check s.lua").fails(2, &words);
    }
}

#[test]
fn a_curly_quote_in_a_comment_is_not_blamed_for_another_mistake() {
    let refusal = Folder::default().with("s.lua", "-- “Mine”\nreturn { a = = 1 }").run("check s.lua");
    refusal.fails(2, &["s.lua:2"]);
    assert!(!refusal.err.contains("curly"), "{}", refusal.err);
}

#[test]
fn a_typo_that_clips_reads_as_a_symbol_gets_a_warning() {
    let rules = "; “fine” 1,5\n(defrule r => (printout t \"1,5 “fine”\")\n(printout t “hi”)\n(assert (limit 0,5)))";
    let warnings = Folder::default().with("b.clp", rules).run("check b.clp").ok().err;
    let [quotes, comma] = warnings.lines().collect::<Vec<_>>()[..] else { panic!("{warnings}") };
    assert!(quotes.starts_with("warning: b.clp:3: “hi” has curly quotes"), "{quotes}");
    assert!(comma.starts_with("warning: b.clp:4: 0,5 has a decimal comma"), "{comma}");
}

#[test]
fn a_typo_on_the_command_line_is_named() {
    let folder = Folder::default().with("m.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
    let folder = folder.with("p.scen", "version 1\n0 m.map 2 1 0 0 1 0 1,0\n");
    for (line, cause) in [
        ("path m.map --scen p.scen", "not a comma"),
        ("run squads --set loss=20%", "found text: \"20%\""),
        ("run squads --set loss=0,5", "not a comma"),
        ("run --speed 0,5", "not a comma"),
        ("run duel –seed 3", "long dash"),
    ] {
        folder.run(line).fails(2, &[cause]);
    }
    folder.spawn(MUSS, &["say", "(tell :content “<help x='1'/>”)"]).finish().fails(2, &["curly quotes"]);
    let warnings = folder.run("batch squads --seeds 1 --ticks 1 --sweep loss=0,1,0,0").ok().err;
    assert!(warnings.contains("a decimal has a point"));
}

#[test]
fn a_setting_that_the_scenario_ignores_gets_a_warning() {
    let computed_key = format!("local _ = params['bl' .. 'ue']\nreturn {{ {REQUIRED_KEYS} }}");
    let folder = Folder::default().with("s.lua", computed_key);
    folder.run("new team").ok();
    for (line, warning) in [
        ("run squads --in-process --set los=0.5", Some("did you mean \"loss\"?")),
        ("batch duel --seeds 1 --sweep loss=0,1", Some("--sweep loss: duel never mentions this")),
        ("batch team --seeds 1 --sweep los=0,1", Some("did you mean \"loss\"?")),
        ("run tanks --in-process --set tnaks=3", Some("never mentions")),
        ("run tanks --in-process --set tanks=3", None),
        ("batch squads --seeds 1 --sweep loss=0,1 --set delay=1", None),
        ("run s.lua --in-process --set blue=1", None),
    ] {
        let errors = folder.run(&format!("{line} --ticks 1")).ok().err;
        match warning {
            Some(words) => assert!(errors.contains(words), "{line}: {errors}"),
            None => assert!(!errors.contains("warning"), "{line}: {errors}"),
        }
    }
}

#[test]
fn a_misspelt_goal_gets_a_warning_before_its_rule_ever_fires() {
    let rules = "(deffacts own (goal bananas) (tactic dodge swep))\n(defrule r (cover) (goal ?any) =>
        (assert (goal atack-far) (say halp))) ; (goal fle)";
    let warnings = Folder::default().with("b.clp", rules).run("check b.clp").ok().err;
    // Each line is `warning: PLACE: …`, and its last quoted word is the suggestion.
    let suggestions: Vec<_> = warnings.lines().map(|line| (&line[9..16], line.rsplit('"').nth(1).unwrap())).collect();
    assert_eq!(suggestions, [("b.clp:1", "sweep"), ("b.clp:3", "attack-far"), ("b.clp:3", "help")]);
}

#[test]
fn a_teams_folder_plays_and_a_brain_in_the_wrong_place_is_pointed_to_the_right_one() {
    let folder = Folder::default();
    folder.run("new team").ok();
    assert_eq!(folder.run("run team --in-process --ticks 1 --set loss=0.5 --json").json()["scenario"], "practice");
    folder.run("run team/brain.clp").fails(2, &["--brain blue=team/brain.clp"]);
    folder.run("run squads --brain team/brain.clp").fails(2, &["blue=team/brain.clp"]);
    for team in ["team", "team/"] {
        folder.run(&format!("run squads --brain blue={team}")).fails(2, &["name a file in it, as in team/brain.clp"]);
    }
}

#[test]
fn a_misspelt_fact_for_think_is_named_and_one_that_the_rules_or_the_mind_know_is_not() {
    let folder = Folder::default().with("b.clp", "(defrule r (raining) => (assert (goal flee)))");
    for all in ["", "--all"] {
        let warnings = folder.run(&format!("think b.clp --facts helpcall,raining,danger {all}")).ok().err;
        assert_eq!(warnings.lines().count(), 1, "{warnings}");
        assert!(warnings.contains("fact \"helpcall\"") && warnings.contains("did you mean \"help-call\"?"));
    }
}
