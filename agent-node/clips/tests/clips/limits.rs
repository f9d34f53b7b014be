//! Rules that would run or grow for ever end in an error with a place.

use crate::scene::{compile, failure, printed, try_run};

/// Half of what a Rust thread has by default, so that the host keeps room of its own.
const SMALL_STACK: usize = 1 << 20;

#[test]
fn endless_work_uses_up_the_budget() {
    for rules in [
        "\n(defrule spin => (while TRUE))",
        "(deffacts s (a))\n(defrule spin ?f <- (a) => (retract ?f) (assert (a)))",
        "(deffacts s (n 1) (n 2) (n 3) (n 4) (n 5) (n 6) (n 7) (n 8) (n 9))\n\
         (defrule spin (n ?) (n ?) (n ?) (n ?) (n ?) (n ?) (test (< 2 1)) =>)",
        "(deffacts s (row a b c d e f g h i j k l m n o p q r s t))\n(defrule spin (row $? $? $? $? $? $? $? $? x) =>)",
        "(deffacts s (a))\n(defrule spin (a) (test (while TRUE)) =>)",
        "(deffacts s (n 0))\n(defrule spin => (do-for-all-facts ((?f n)) TRUE (assert (n (gensym)))))",
    ] {
        let error = try_run(rules, 20_000).err().unwrap();
        assert_eq!(error.to_string(), "test.clp:2: in rule \"spin\": the budget of 20000 steps is used up", "{rules}");
    }
}

#[test]
fn loading_has_a_budget_too() {
    assert!(compile("(defglobal ?*x* = (while TRUE))").unwrap_err().message.contains("steps is used up"));
}

#[test]
fn endless_recursion_stops_within_a_small_stack() {
    let deep_rule = format!("(defrule r (a {}) {} (test (f)) =>)", "$? ".repeat(128), "(a) ".repeat(126));
    for rules in [
        "(deffunction f () (f)) (defrule r => (f))".to_owned(),
        "(deffunction f ($?x) (sort f 1 2 3 4 5 6 7 8 9)) (defrule r => (f))".to_owned(),
        "(deffunction f () (funcall f)) (defrule r => (f))".to_owned(),
        "(deffacts s (a)) (deffunction f () (do-for-fact ((?a a) (?b a)) TRUE (f))) (defrule r => (f))".to_owned(),
        "(deffunction f ()) (deftemplate t (slot a (default-dynamic (f)))) \
         (deffunction f () (assert-string \"(t)\")) (defrule r => (f))"
            .to_owned(),
        format!("(deffunction f () (f)) (deffacts s (a)) {deep_rule}"),
    ] {
        let thread = std::thread::Builder::new().stack_size(SMALL_STACK).spawn(move || failure(&rules)).unwrap();
        assert!(thread.join().unwrap().message.contains("calls are nested more than"));
    }
}

#[test]
fn memory_hogs_meet_a_limit_whatever_the_budget() {
    for (actions, limit) in [
        ("(bind ?s x) (while TRUE (bind ?s (str-cat ?s ?s)))", "larger than"),
        ("(bind ?m x) (while TRUE (bind ?m ?m ?m))", "larger than"),
        ("(bind ?s aaaa) (while TRUE (bind ?s (str-replace ?s a ?s)))", "larger than"),
        ("(format nil \"%999999999d\" 1)", "not a usable width"),
        ("(while TRUE (assert (a (gensym))))", "more than 100000 facts"),
        (
            "(bind ?s x) (loop-for-count 17 (bind ?s (str-cat ?s ?s))) (while TRUE (assert (a ?s (gensym))))",
            "hold more than",
        ),
        ("(loop-for-count (?n 200) (assert (n ?n)))", "partial matches"),
        ("(while TRUE (focus A MAIN))", "waiting for the focus"),
    ] {
        let error =
            failure(&format!("(defrule hog => {actions}) (defrule triples (n ?) (n ?) (n ?) =>) (defmodule A)"));
        assert!(error.message.contains(limit), "{actions}: {error}");
    }
}

#[test]
fn output_beyond_its_limit_is_dropped() {
    assert_eq!(printed("(defrule r => (loop-for-count 100000 (print é123456)))").len(), 256 << 10);
}

#[test]
fn a_condition_cannot_change_the_facts() {
    assert!(failure("(deffacts s (a)) (defrule r ?f <- (a) (test (retract ?f)) =>)").message.contains("cannot change"));
}

#[test]
fn oversized_files_are_refused() {
    for (text, limit) in [
        (" ".repeat((1 << 20) + 1), "longer than"),
        ("(".repeat(100_000), "nested more than"),
        (format!("(defrule r {} =>)", "(or (a) (b)) ".repeat(40)), "alternatives"),
        (format!("(defrule r {} =>)", "(a) ".repeat(10_000)), "conditions"),
        (format!("(defrule r (a {}) =>)", "? ".repeat(10_000)), "fields"),
        ("(deftemplate t (multislot m (cardinality 1000000000 ?VARIABLE)))".to_owned(), "expressions"),
    ] {
        let error = compile(&text).unwrap_err();
        assert!(error.message.contains(limit), "{error}");
    }
}
