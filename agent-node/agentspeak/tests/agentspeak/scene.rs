//! Runs programs, and gives what they print.

use muss_agentspeak::{Ending, Error, Options, Program, Source, System};

pub(crate) const IN_PYTHON: &str = "{ dialect(python) }";

pub(crate) fn compile(text: &str) -> Result<Program, Error> {
    Program::compile(Source::new("a.asl", text), &Options::default())
}

/// Each agent is a name and a program.
pub(crate) fn run_together(agents: &[(&str, &str)]) -> System<'static> {
    let mut system = System::new(1);
    for (name, text) in agents {
        system.add(name, &compile(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))).unwrap();
    }
    assert!(matches!(system.run(f64::INFINITY), Ending::Idle | Ending::Stopped));
    system
}

pub(crate) fn run(text: &str) -> System<'static> {
    run_together(&[("agent", text)])
}

/// The lines of a run that had no fault and no failure, joined by `|`.
pub(crate) fn lines(system: &System) -> String {
    assert_eq!([system.faults(), system.warnings()].concat(), []);
    system.printed().iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("|")
}

pub(crate) fn printed(text: &str) -> String {
    lines(&run(text))
}

pub(crate) fn printed_by_body(body: &str) -> String {
    printed(&format!("!main. +!main <- {body}."))
}
