//! Small scenes of the language, which need no other tool.

use crate::scene::{compile, failure, printed, run};

#[test]
fn higher_salience_fires_first_and_then_the_newer_or_older_match() {
    let rules = "(deffacts s (n 1) (n 2)) (defrule each (n ?n) => (print ?n)) \
                 (defglobal ?*urgent* = 5) (defrule first (declare (salience ?*urgent*)) => (print go))";
    assert_eq!(printed(rules), "go21");
    assert_eq!(printed(&format!("(set-strategy breadth) {rules}")), "go12");
}

#[test]
fn not_finds_the_largest_as_facts_leave() {
    let rules =
        "(deffacts s (n 2) (n 3) (n 1)) (defrule top ?f <- (n ?n) (not (n ?m&:(> ?m ?n))) => (print ?n) (retract ?f))";
    assert_eq!(printed(rules), "321");
}

#[test]
fn exists_fires_once_and_or_fires_for_each_alternative() {
    assert_eq!(printed("(deffacts s (n 1) (n 2)) (defrule r (exists (n ?)) => (print x))"), "x");
    assert_eq!(printed("(deffacts s (a 1) (b 2)) (defrule r (or (a ?n) (b ?n) (c ?n)) => (print ?n))"), "21");
}

#[test]
fn forall_waits_for_the_last_one() {
    let rules = "(deffacts s (job 1) (job 2)) (defrule work (job ?j) => (print ?j) (assert (done ?j))) \
                 (defrule rest (declare (salience 9)) (forall (job ?j) (done ?j)) => (print rest))";
    assert_eq!(printed(rules), "21rest");
}

#[test]
fn a_multifield_pattern_matches_in_every_way() {
    assert_eq!(printed("(deffacts s (row a x b x)) (defrule r (row $?l x $?r) => (print ?l ?r))"), "(a)(b x)(a x b)()");
}

#[test]
fn a_logical_fact_leaves_with_its_last_support() {
    let rules = "(deffacts s (smoke 1) (smoke 2)) (defrule alarm (logical (smoke ?)) => (assert (alarm))) \
                 (defrule air (declare (salience -1)) ?f <- (smoke ?) => (retract ?f) (print (length$ (get-fact-list))))";
    assert_eq!(printed(rules), "20");
}

#[test]
fn modify_keeps_the_fact_and_matches_it_again() {
    let rules = "(deftemplate c (slot n (type INTEGER))) (deffacts s (c) (other)) \
                 (defrule up ?c <- (c (n ?n&:(< ?n 3))) => (modify ?c (n (+ ?n 1))))";
    assert_eq!(run(rules).describe_facts(), ["(c (n 3))", "(other)"]);
}

#[test]
fn defaults_are_given_derived_or_dynamic() {
    let rules = "(deftemplate t (slot a (type INTEGER) (range 3 9)) (slot b (allowed-values x y)) (slot c (type STRING)) \
                 (multislot d (cardinality 2 3)) (slot e (default (gensym))) (slot f (default-dynamic (str-cat x 1)))) \
                 (deffacts s (t))";
    assert_eq!(run(rules).describe_facts(), ["(t (a 3) (b x) (c \"\") (d nil nil) (e gen1) (f \"x1\"))"]);
}

#[test]
fn computed_values_are_checked_only_when_asked() {
    let rules =
        |switch| format!("(deftemplate t (slot a (range 1 2))) (defrule r => {switch} (assert (t (a (+ 2 1)))))");
    assert_eq!(run(&rules("")).describe_facts(), ["(t (a 3))"]);
    assert!(failure(&rules("(set-dynamic-constraint-checking TRUE)")).message.contains("3 does not fit the range"));
}

#[test]
fn only_the_module_in_focus_fires() {
    let rules = "(defrule go => (focus A B)) (defmodule A) (defrule a => (print (get-focus-stack)) (return)) \
                 (defrule skipped (declare (salience -1)) => (print no)) (defmodule B) (defrule b => (print b)) \
                 (defmodule C) (defrule c => (print no))";
    assert_eq!(printed(rules), "(A B MAIN)b");
}

#[test]
fn queries_see_sets_of_facts() {
    let rules = "(deftemplate p (slot n)) (deffacts s (p (n 1)) (p (n 2))) (defrule r => \
                 (print (find-all-facts ((?a p) (?b p)) (< ?a:n ?b:n)) (any-factp ((?a p)) (> ?a:n 2))) \
                 (assert-string \"(p (n 3))\") (do-for-all-facts ((?a p)) (oddp ?a:n) (print ?a:n)))";
    assert_eq!(printed(rules), "(<Fact-1> <Fact-2>)FALSE13");
}

#[test]
fn old_programs_still_get_their_initial_fact() {
    assert_eq!(printed("(defrule start ?f<-(initial-fact) => (retract ?f) (print ok))"), "ok");
}

#[test]
fn a_file_from_windows_loads() {
    assert_eq!(printed("\u{feff}; a comment\r\n(defrule r \"and another\"\r\n=> (print ok))\r\n"), "ok");
}

#[test]
fn a_load_error_says_where_and_what() {
    for (text, message) in [
        ("(defrule r (a)\n=> (assert (b))", "1: this \"(\" is never closed"),
        ("(defrule r\n(a))", "1: the rule \"r\" has no =>"),
        ("(defrule r =>\n(prinout t 1))", "2: there is no function \"prinout\""),
        ("(defrule r (not (a ?x)) =>\n(print ?x))", "2: the variable ?x is not bound here"),
        ("(defrule r =>\n\n(abs 1 2))", "3: \"abs\" takes 1 argument, but is given 2"),
        ("(deftemplate t (slot a))\n(defrule r (t (b 1)) =>)", "2: \"t\" has no slot \"b\""),
        (
            "(deftemplate t (slot a (type FLOAT)))\n(deffacts s (t (a x)))",
            "2: x does not fit the type of the slot \"a\"",
        ),
        (
            "(deftemplate t (slot a (default ?NONE)))\n(deffacts s (t))",
            "2: the slot \"a\" needs a value, because its default is ?NONE",
        ),
        ("(defrule r (a)\n(logical (b)) =>)", "2: logical conditions must be the first of their rule"),
        ("(deffunction f ())\n(defmodule B) (defrule r => (f))", "2: there is no function \"f\""),
    ] {
        assert_eq!(compile(text).unwrap_err().to_string(), format!("test.clp:{message}"));
    }
}

#[test]
fn objects_generics_files_and_the_system_are_refused_by_name() {
    for (text, name) in [
        ("(defclass A (is-a USER))", "defclass"),
        ("(defrule r (object (is-a A)) =>)", "object"),
        ("(defmethod f ())", "defmethod"),
        ("(defrule r => (open notes.txt notes \"w\"))", "open"),
        ("(deffunction f () (system \"ls\"))", "system"),
        ("(defglobal ?*now* = (time))", "time"),
        ("(defrule r => (eval \"(+ 1 2)\"))", "eval"),
    ] {
        assert!(compile(text).unwrap_err().message.starts_with(&format!("\"{name}\" is refused: ")), "{text}");
    }
    assert!(failure("(defrule r => (funcall system \"ls\"))").message.contains("no ordinary function \"system\""));
}
