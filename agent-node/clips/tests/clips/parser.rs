//! Seeded properties of reading and compiling.

use crate::oracle::generator;
use crate::scene::{compile, try_run};
use muss_clips::{Engine, Value};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use std::sync::Arc;

fn ends_well_or_names_a_line(text: &str) -> bool {
    try_run(text, 20_000).err().is_none_or(|error| (1..=text.split('\n').count()).contains(&(error.line as usize)))
}

fn constant() -> impl Strategy<Value = (String, Value)> {
    prop_oneof![
        any::<i64>().prop_map(|integer| (integer.to_string(), Value::Integer(integer))),
        prop::num::f64::NORMAL.prop_map(|float| (format!("{float:e}"), Value::Float(float))),
        "[a-zé*][a-z0-9é?*:.-]{0,20}".prop_map(|word| (word.clone(), Value::symbol(&word))),
        "[ -~é\n]{0,30}".prop_map(|text| {
            (format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")), Value::string(&text))
        }),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_ends_well_or_names_a_line(text in "[()?$*&|~\"\\\\;:=<> \na1.é-]{0,40}") {
        let rule = format!("(defrule r (a {text}) => (print {text}))");
        prop_assert!(ends_well_or_names_a_line(&text) && ends_well_or_names_a_line(&rule));
    }

    #[test]
    fn a_program_with_a_misplaced_word_ends_well_or_names_a_line(seed: u64, from: Index, to: Index, copy: bool) {
        let program = generator::program(seed).replace('(', "( ").replace(')', " )");
        let mut words: Vec<&str> = program.split(' ').collect();
        let movable: Vec<usize> = (0..words.len()).filter(|&index| !words[index].contains(['(', ')'])).collect();
        words[*to.get(&movable)] = if copy { words[*from.get(&movable)] } else { "" };
        prop_assert!(ends_well_or_names_a_line(&words.join(" ")));
    }

    #[test]
    fn constants_are_read_as_they_were_written(constants in prop::collection::vec(constant(), 0..6)) {
        let (texts, values): (Vec<String>, Vec<Value>) = constants.into_iter().unzip();
        let program = Arc::new(compile(&format!("(deffacts s (a {}))", texts.join(" "))).unwrap());
        let mut engine = Engine::new(program.clone(), 0);
        engine.reset(1000).unwrap();
        prop_assert_eq!(engine.facts(program.relation("a").unwrap()).next(), Some(&values[..]));
    }
}
