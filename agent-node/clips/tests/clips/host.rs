//! What a host program relies on: preludes, handles, traces and resets.

use crate::scene::{AMPLE_STEPS, compile, run};
use muss_clips::{Engine, Host, HostFunction, Program, Source, Value};
use std::sync::Arc;

const PRELUDE: &str = "(deftemplate enemy (slot name) (slot distance (default 99)) (multislot weapons))";

fn with_prelude(text: &str) -> Arc<Program> {
    let prelude = Source { name: "prelude.clp", text: PRELUDE };
    Arc::new(Program::compile(Source { name: "test.clp", text }, Some(prelude)).unwrap())
}

fn started(program: &Arc<Program>) -> Engine {
    let mut engine = Engine::new(program.clone(), 1);
    engine.reset(AMPLE_STEPS).unwrap();
    engine
}

#[test]
fn a_decision_is_reset_assert_run_and_read() {
    let program = with_prelude("(defrule aim (enemy (name ?n) (distance ?d&:(< ?d 9))) => (assert (goal attack ?n)))");
    let enemy = program.relation("enemy").unwrap();
    let goal = program.relation("goal").unwrap();
    let mut engine = started(&program);
    for near in ["ada", "bob"] {
        engine.reset(100).unwrap();
        engine.assert(enemy, &[Value::symbol("far")]).unwrap();
        engine.assert(enemy, &[Value::symbol(near), Value::Float(2.5)]).unwrap();
        engine.run().unwrap();
        assert_eq!(engine.facts(goal).collect::<Vec<_>>(), [[Value::symbol("attack"), Value::symbol(near)]]);
        assert_eq!(engine.fired().collect::<Vec<_>>(), ["aim"]);
        assert_eq!(engine.describe_facts()[0], "(enemy (name far) (distance 99) (weapons))");
    }
}

#[test]
fn a_name_that_the_file_never_mentions_has_no_relation() {
    let program = with_prelude("(defrule idle (calm) =>)");
    assert_eq!((program.relation("enemy"), program.relation("danger")), (None, None));
    let mut engine = started(&program);
    engine.assert_text("(danger)").unwrap();
    engine.assert_text("(calm)").unwrap();
    assert_eq!(engine.describe_facts(), ["(calm)"]);
}

#[test]
fn the_files_own_use_of_a_name_wins_over_the_prelude() {
    for (text, from_prelude) in [
        ("(defrule r (enemy) =>)", true),
        ("(defmodule FIGHT) (defrule r (enemy (name ?n)) =>)", true),
        ("(deftemplate enemy (slot rank)) (defrule r (enemy (rank 1)) =>)", false),
        ("(defrule r (enemy) =>) (defrule s (enemy near ?who) =>)", false),
        ("(defrule r => (assert (enemy (+ 1 2))))", false),
    ] {
        let program = with_prelude(text);
        assert_eq!(program.is_from_prelude(program.relation("enemy").unwrap()), from_prelude, "{text}");
    }
}

#[test]
fn a_slot_is_read_when_a_pattern_names_it_or_its_fact_can_be_reached() {
    for (text, read) in [
        ("(defrule r (enemy (name ?) (distance 3) (weapons $?)) =>)", [false, true, false]),
        ("(defrule r (not (enemy (weapons ?))) =>)", [false, false, true]),
        ("(defrule r ?e <- (enemy) =>)", [true; 3]),
        ("(defrule r => (any-factp ((?e enemy)) TRUE))", [true; 3]),
        ("(defrule r (enemy) => (fact-slot-value 1 name))", [true; 3]),
        ("(defrule r (enemy) => (duplicate 1 (name x)))", [true; 3]),
    ] {
        let program = with_prelude(text);
        assert_eq!([0, 1, 2].map(|slot| program.reads_slot(program.relation("enemy").unwrap(), slot)), read, "{text}");
    }
}

#[test]
fn a_malformed_fact_from_the_host_is_refused_and_harms_nothing() {
    let mut engine = started(&with_prelude("(defrule r (enemy) =>)"));
    let error = engine.assert_text("(enemy (nmae bob))").unwrap_err();
    assert_eq!(error.help.unwrap(), "did you mean \"name\"?");
    engine.assert_text("(enemy (weapons gun \"big axe\") (name bob))").unwrap();
    assert_eq!(engine.describe_facts(), ["(enemy (name bob) (distance 99) (weapons gun \"big axe\"))"]);
}

#[test]
fn the_trace_shows_facts_and_firings() {
    let mut engine = started(&Arc::new(compile("(defrule r ?f <- (a) (not (b)) => (retract ?f))").unwrap()));
    engine.set_tracing(true);
    engine.assert_text("(a)").unwrap();
    engine.run().unwrap();
    assert_eq!(engine.take_trace(), ["==> f-1     (a)", "FIRE    1 r: f-1,*", "<== f-1     (a)"]);
}

#[test]
fn an_error_repeats_until_the_next_reset() {
    let mut engine = started(&Arc::new(compile("(defrule r\n (n ?n&:(> ?n 1)) =>)").unwrap()));
    let error = engine.assert_text("(n many)").unwrap_err().to_string();
    assert_eq!(error, "test.clp:2: in rule \"r\": >: expected a number, but got many");
    assert_eq!(engine.run().unwrap_err().to_string(), error);
    engine.reset(100).unwrap();
    engine.assert_text("(n 2)").unwrap();
    engine.run().unwrap();
    assert_eq!(engine.fired().count(), 1);
}

#[test]
fn a_halted_engine_goes_on_where_it_stopped() {
    let mut engine = run("(defrule first (declare (salience 1)) => (halt) (print a)) (defrule second => (print b))");
    assert_eq!(engine.take_printed(), "a");
    engine.run().unwrap();
    assert_eq!(engine.take_printed(), "b");
}

#[test]
fn random_numbers_follow_the_engines_seed() {
    let program = Arc::new(compile("(defrule roll => (loop-for-count 60 (print (random 1 3))))").unwrap());
    let rolls = |seed| {
        let mut engine = Engine::new(program.clone(), seed);
        engine.reset(AMPLE_STEPS).and_then(|()| engine.run()).unwrap();
        engine.take_printed()
    };
    assert_eq!(rolls(7), rolls(7));
    assert_ne!(rolls(7), rolls(8));
    assert_eq!(String::from_iter(std::collections::BTreeSet::from_iter(rolls(7).chars())), "123");
}

#[test]
fn warnings_name_repeated_rules_and_facts_that_never_come() {
    let text = "(defrule a (danger) => (assert (alarm)))\n(defrule b (alarm) (helth-ok) =>)\n(defrule a (danger) => (assert (alarm)))";
    let warnings = compile(text).unwrap().warnings(&["danger", "health-ok"]);
    assert_eq!(
        warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "test.clp:2: nothing asserts or provides the fact \"helth-ok\"",
            "test.clp:3: the rule \"a\" is defined twice, and this replaces the one on line 1"
        ]
    );
    assert_eq!(warnings[0].help.as_deref(), Some("did you mean \"health-ok\"?"));
}

#[test]
fn a_module_that_does_not_import_the_hosts_fact_is_warned() {
    let warnings =
        compile("(defrule a (danger) =>) (defmodule B) (defrule b (danger) =>)").unwrap().warnings(&["danger"]);
    assert_eq!(warnings.len(), 1);
    assert!(warnings[0].help.as_ref().unwrap().contains("import"));
}

#[test]
fn a_file_that_may_draw_random_numbers_or_symbols_is_not_repeatable() {
    assert!(compile("(defglobal ?*n* = 0) (defrule r (a ?x) => (bind ?*n* (+ ?x 1)))").unwrap().is_repeatable());
    for call in ["(random)", "(gensym)", "(gensym*)", "(funcall (sym-cat ran dom))", "(sort random 1 2)"] {
        assert!(!compile(&format!("(defrule r => (print {call}))")).unwrap().is_repeatable(), "{call}");
    }
}

#[test]
fn each_written_ordered_fact_is_listed_once_with_its_line_and_leading_constants() {
    let program = with_prelude(
        "(deffacts s (calm 1))\n(defrule r (or (a x y|z) (enemy)) (b ?n)\n=> (assert (goal go =(+ ?n 1) far)))",
    );
    let listed = program.written_facts().iter().map(|fact| (&*fact.relation, fact.line, fact.constants.clone()));
    assert_eq!(
        listed.collect::<Vec<_>>(),
        [
            ("calm", 1, vec![Value::Integer(1)]),
            ("a", 2, vec![Value::symbol("x")]),
            ("b", 2, vec![]),
            ("goal", 3, vec![Value::symbol("go")]),
        ]
    );
}

static FUNCTIONS: [HostFunction; 1] = [HostFunction { name: "twice", arguments: 1, without_host: "nobody is there" }];

struct Doubler;

impl Host for Doubler {
    fn call(&self, _: &str, arguments: &[Value]) -> Result<(Value, u64), String> {
        Ok((Value::Float(2.0 * arguments[0].as_number().ok_or("no number")?), 100))
    }
}

fn for_host(text: &str) -> Result<Arc<Program>, muss_clips::Error> {
    Program::compile_for_host(Source { name: "test.clp", text }, None, &FUNCTIONS).map(Arc::new)
}

#[test]
fn the_hosts_functions_work_in_patterns_and_actions_and_cost_steps() {
    let program = for_host("(defrule r (n ?n&:(> (twice ?n) 5)) => (assert (result (twice ?n))))").unwrap();
    assert!(program.calls_host() && !program.is_cacheable() && !program.is_repeatable());
    let mut engine = Engine::new(program.clone(), 1);
    let numbers = [[Value::Integer(2)], [Value::Integer(3)]];
    let facts = || numbers.iter().map(|fields| (program.relation("n").unwrap(), &fields[..]));
    engine.run_afresh(400, facts(), Some(&Doubler)).unwrap();
    assert_eq!(engine.describe_facts(), ["(n 2)", "(n 3)", "(result 6.0)"]);
    assert!(engine.run_afresh(300, facts(), Some(&Doubler)).unwrap_err().message.contains("steps is used up"));
    assert!(engine.run_afresh(400, facts(), None).unwrap_err().message.ends_with("twice: nobody is there"));
}

#[test]
fn a_call_of_the_host_is_checked_on_loading_unless_the_file_has_its_own_function() {
    assert!(for_host("(defrule r => (twice 1 2))").unwrap_err().message.contains("takes 1 argument"));
    assert!(for_host("(defglobal ?*x* = (twice 1))").unwrap_err().message.contains("nobody is there"));
    assert!(!for_host("(deffunction twice (?a ?b) 0) (defrule r => (twice 1 2))").unwrap().calls_host());
}
