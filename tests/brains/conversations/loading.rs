//! How a brain gets a library, and where its mistakes are reported.

use crate::{ada_with, support::Folder};

const VERSION_2: &str = "; muss rules, version 2\n";

#[test]
fn every_library_is_listed_and_loads_alone_and_with_the_others_without_a_warning() {
    let mut folder = Folder::default();
    let listed = folder.run("list --libraries").ok().out;
    let (mut lua, mut rules) = (String::new(), String::from(VERSION_2));
    let mut agentspeak = String::new();
    let mut files = Vec::new();
    for library in muss_agent::libraries() {
        assert!(listed.contains(library.file));
        let file = library.file.replace('/', "-");
        let brain = if file.ends_with(".lua") {
            lua += &format!("require('{}')\n", library.name);
            format!("return require('{}') and function() end", library.name)
        } else if file.ends_with(".asl") {
            let include = format!("{{ include(\"{}\") }}\n", library.file);
            agentspeak += &include;
            include
        } else {
            rules += &format!("(require {})\n", library.name);
            format!("{VERSION_2}(require {})", library.name)
        };
        folder = folder.with(&file, brain);
        files.push(file);
    }
    let folder =
        folder.with("all.lua", lua + "return function() end").with("all.clp", rules).with("all.asl", agentspeak);
    assert_eq!(folder.run(&format!("check all.lua all.clp all.asl {}", files.join(" "))).ok().err, "");
    let source = include_str!("../../../scripts/libraries/contract-net.clp");
    assert_eq!(folder.run("list muss/contract-net.clp").ok().out, source);
    folder.run("list muss.contract_net").fails(2, &["muss/contract_net.lua or muss/contract-net.clp"]);
}

#[test]
fn a_mistake_with_a_library_is_refused_at_the_students_own_line() {
    let required = format!("{VERSION_2}(require muss.request)\n");
    for (file, source, words) in [
        ("b.lua", "\nrequire('muss.auctoin')".into(), ["b.lua:2: ", "did you mean \"muss.auction\"?"]),
        ("b.lua", "\nrequire('muss.standard_level')".into(), ["b.lua:2: ", "only muss's libraries"]),
        ("b.lua", "local r = require('muss.request')\nr.ask('bob', 'dig')".into(), ["b.lua:2: ", "expected a term"]),
        ("b.lua", "local a = require('muss.auction')\na.english('x', { stpe = 1 })".into(), ["b.lua:2: ", "\"stpe\""]),
        ("b.clp", format!("{VERSION_2}(require muss.auctoin)"), ["b.clp:2: ", "did you mean \"muss.auction\"?"]),
        ("b.clp", format!("{required}(deffacts f (request.aks (to bob)))"), ["b.clp:3: ", "\"request.ask\"?"]),
        ("b.clp", "(require muss.auction)".into(), ["b.clp:1: ", "; muss rules, version 2"]),
        ("b.clp", format!("{required}(deffacts f (request.ask (to bob)))"), ["b.clp:3: ", "term"]),
        (
            "b.clp",
            format!("{required}(deftemplate self (slot a))"),
            ["b.clp:2: in muss/conversation.clp:", "(name ...)"],
        ),
    ] {
        let source: String = if file == "b.lua" { source + "\nreturn function() end" } else { source };
        Folder::default().with(file, source).run(&format!("run duel --brain blue={file}")).fails(2, &words);
    }
}

#[test]
fn a_mistake_in_play_stops_its_agent_with_the_students_own_line() {
    let lua = "local request = require('muss.request')
        request.serve(function() return 'done' end)
        return function(know)
          return { send = request.step(know) }
        end";
    let rules = format!(
        "{VERSION_2}(require muss.request)
        (defrule r (request.task (term ?name))
          => (assert (request.reply (term ?name) (act ?name))))"
    );
    for (file, source, start) in [("b.lua", lua, "b.lua:4: in muss/request.lua:"), ("b.clp", &rules, "b.clp:4: ")] {
        let mut play = ada_with(file, source).start();
        let fault = play.guest_says("request", "ada", "g1", "dig", None).summary("ada").fault.unwrap();
        assert!(fault.starts_with(start), "{fault}");
    }
}

#[test]
fn a_planner_can_converse() {
    let planner = "local request = require('muss.request')
        request.serve(function() return 'inform' end)
        return { goals = {}, actions = {}, always = function(know) return { send = request.step(know) } end }";
    assert_eq!(muss_agent::kind_of_lua(planner), Some("goap"));
    let mut play = ada_with("plan.lua", planner).start();
    assert_eq!(play.guest_says("request", "ada", "g1", "dig", None).messages_with("(inform :sender ada").len(), 1);
}

#[test]
fn only_rules_of_version_2_keep_more_than_64_notes() {
    let rules = "(defrule fill (not (remembered $?)) => (loop-for-count (?i 100) (assert (remember n ?i yes))))
        (defrule check (remembered n 65 yes) => (assert (goal flee)))";
    for (first_line, goal) in [("", "hold"), (VERSION_2, "flee")] {
        assert_eq!(ada_with("b.clp", &format!("{first_line}{rules}")).start().wait(0.5).summary("ada").goal, goal);
    }
}
