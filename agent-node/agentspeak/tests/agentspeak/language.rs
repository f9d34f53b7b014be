//! The language in both dialects. Each `.out` file in `programs/` has what Jason 3.3 prints for its program.

use std::{fs, path::Path};

use muss_agentspeak::{Options, Program, Source, System};

use crate::scene::{IN_PYTHON, lines, printed, printed_by_body, run};

#[test]
fn every_program_prints_what_jason_prints() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/agentspeak/programs");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let programs: Vec<_> = paths.filter(|path| path.extension().unwrap() == "asl").collect();
    assert!(programs.len() >= 47);
    for path in programs {
        let system = run(&fs::read_to_string(&path).unwrap());
        let printed: String = system.printed().iter().map(|line| line.text.clone() + "\n").collect();
        assert_eq!(printed, fs::read_to_string(path.with_extension("out")).unwrap(), "{}", path.display());
        assert_eq!(system.faults(), []);
    }
}

#[test]
fn the_dialects_differ_as_the_manual_says() {
    for (text, in_jason, in_python) in [
        ("!a. !b. +!a <- .print(1); .print(2); .print(3). +!b <- .print(4).", "1|2|4|3", "1|2|3|4"),
        ("!a. !b. +!a <- .print(1); .wait(5); .print(2). +!b <- .print(3).", "1|3|2", "1|3|2"),
        ("!a. +!a <- +p; +p. +p <- .print(p).", "p", "p|p"),
        ("p(1). p(2). !a. +!a <- -+p(9); .findall(X, p(X), L); .print(L).", "[9,2]", "[9, 1, 2]"),
        ("p. !a. +!a : p[source(self)] <- .print(own). +!a <- .print(bare).", "own", "bare"),
        ("!a. +!a <- .print(\"a\", 2, -7 div 2, -7 mod 2, -2 ** 2).", "a2-3-14", "a 2 -4 1 -4"),
        ("p(1). !a. +!a <- ?p(X); .print(X). +?p(2).", "1", "2"),
        ("p(1). p(2). +p(X) <- .print(X).", "2|1", "1|2"),
    ] {
        assert_eq!(printed(text), in_jason, "{text}");
        assert_eq!(printed(&format!("{IN_PYTHON} {text}")), in_python, "{text}");
    }
}

#[test]
fn a_failure_stops_an_agent_in_pythons_dialect_and_only_an_intention_in_jasons() {
    let text = "!a. !b.\n+!a <- !c.\n+!b <- .wait(1); .print(b).\n+!c\n <- ?missing(1).";
    let report = "a.asl:5: missing(1) has no answer, in the plan for +!c at line 4, under +!a at line 2";
    let in_jason = run(text);
    assert_eq!(in_jason.warnings()[0].1.to_string(), report);
    assert_eq!(in_jason.printed().len(), 1);
    let in_python = run(&format!("{IN_PYTHON}{text}"));
    assert_eq!(in_python.faults()[0].1.to_string(), report);
    assert_eq!(in_python.printed(), []);
}

#[test]
fn plans_and_rules_define_internal_actions_and_may_replace_a_standard_one() {
    let definitions = ".double(X, Y) :- Y = 2 * X. +!.slowly(X, X) <- .wait(50). .delete(_, _, gone).";
    let body =
        ".double(2, A); .slowly(A, B); .delete(0, [a], C); if (.double(1, 2)) { .print(B, C, system.time div 50) }";
    assert_eq!(printed(&format!("{definitions} !a. +!a <- {body}.")), "4gone1");
}

#[test]
fn a_file_is_included_once_in_its_place_in_the_dialect_of_the_first() {
    let include = |name: &str, _: &str| match name {
        "first.asl" => Ok(Source::new(name, "+!g(1) <- .print(first, 1).")),
        _ => Ok(Source::new(
            name,
            "# a comment\n{ include(\"first.asl\") } !g(1). !g(2). !g(3).\n+!g(X) <- X < 3; .print(X).",
        )),
    };
    let main = Source::new("a.asl", format!("{IN_PYTHON} {{ include(\"first.asl\") }} {{ include(\"user.asl\") }}"));
    let program = Program::compile(main, &Options { include: Some(&include), ..Options::default() }).unwrap();
    assert_eq!(program.files().collect::<Vec<_>>(), ["a.asl", "first.asl", "user.asl"]);
    let mut system = System::new(1);
    system.add("agent", &program).unwrap();
    system.run(f64::INFINITY);
    assert_eq!(system.printed().iter().map(|line| &line.text).collect::<Vec<_>>(), ["first 1", "2"]);
    assert!(system.faults()[0].1.to_string().starts_with("user.asl:3: (3 < 3) does not hold"));
}

#[test]
fn time_is_simulated_and_chance_is_seeded() {
    assert_eq!(
        printed_by_body(".wait(3723000); .time(H, M, S); .wait({+no}, 70, T); .print([H, M, S, T])"),
        "[1,2,3,70]"
    );
    let draws = ".random(X); .shuffle([a, b, c, d, e], L); .random([p, q], Y); .print(X, L, Y, math.random(9))";
    assert_eq!(lines(&run(&format!("!a. +!a <- {draws}."))), printed_by_body(draws));
    assert_ne!(printed_by_body(&format!(".set_random_seed(7); {draws}")), printed_by_body(draws));
}

#[test]
fn steps_that_are_a_term_can_be_run() {
    assert_eq!(printed_by_body("B = { X = 2; +p(X) }; B; ?p(Y); .print(X, Y)"), "22");
    let walker = "+!walk({}). +!walk({ Step; Rest }) <- .print(Step); Step; !walk(Rest).";
    assert_eq!(printed(&format!("p(1). !walk({{ ?p(X); .print(X) }}). {walker}")), "?p(X)|.print(1)|1");
}
