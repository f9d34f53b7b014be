//! The words of version 2 are free for an older rule file's own use.

use crate::{ada_with, support::Folder};

#[test]
fn an_older_file_keeps_the_new_words_for_facts_of_its_own() {
    let rules = "(deftemplate outcome (slot score))
        (deffacts own (target north) (level 3) (roster a b) (outcome (score 1)) (draw lots) (sticks 2) (manners good) (heard nothing))
        (defrule go (target north) (level 3) (roster a b) (outcome (score 1)) (draw lots) (sticks 2) (manners good)
           (not (heard ~nothing $?)) (not (parameter $?)) (enemy (name ?) (seen ?) (distance ?) (x ?) (z ?) (age ?age&:(< ?age 9)))
           => (assert (goal flee) (parameter 1)))";
    let scene = ada_with("old.clp", rules).red("bob", [0.0, 9.0], "");
    let mut play = scene
        .file("c.lua", "return function() return { send = { { term = { 1 } } } } end")
        .blue("cy", [3.0, 0.0], "brain = 'c.lua'")
        .start();
    assert_eq!(play.wait(0.5).summary("ada").goal, "flee");
    assert_eq!(Folder::default().with("old.clp", rules).run("check old.clp").ok().err, "");
}

#[test]
fn an_older_file_that_waits_for_a_new_word_is_told_of_the_first_line() {
    for rule in [
        "(heard ?who cfp $?) => (assert (goal flee))",
        "(target) => (assert (goal flee))",
        "(target (name ?who)) => (assert (goal attack-far ?who))",
        "(self (side blue)) => (assert (goal flee))",
        "=> (assert (draw circle 1 2 3))",
        "=> (assert (sticks (forward 1)))",
    ] {
        let check = |first_line| {
            Folder::default().with("a.clp", format!("{first_line}\n(defrule r {rule})")).run("check a.clp")
        };
        let old = check("");
        assert!(old.err.contains("a.clp:2: ") && old.err.contains("; muss rules, version 2"), "{old:#?}");
        assert_eq!(check("; muss rules, version 2").ok().err, "");
    }
}
