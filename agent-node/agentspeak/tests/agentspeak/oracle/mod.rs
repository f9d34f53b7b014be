//! Compares Python's dialect with PyPI's `agentspeak`, on seeded random programs.

pub(crate) mod generator;

use std::{
    io::Write,
    process::{Command, Stdio},
};

use crate::scene::{IN_PYTHON, run};

const FAILED: &str = "(failed)\n";

fn python() -> Command {
    Command::new(std::env::var_os("MUSS_TEST_PYTHON").unwrap_or_else(|| "python3".into()))
}

/// `None` when there is no such package.
fn under_python(programs: &[String]) -> Option<Vec<String>> {
    if !python().args(["-c", "import agentspeak"]).output().is_ok_and(|output| output.status.success()) {
        let missing = "no Python with agentspeak: run `pip install agentspeak`, or set MUSS_TEST_PYTHON";
        assert!(std::env::var("MUSS_REQUIRE_TOOLS").as_deref() != Ok("1"), "{missing}");
        // The test harness would hide `eprintln!` from a test that passes.
        std::io::stderr().write_all(format!("skipped: {missing}\n").as_bytes()).unwrap();
        return None;
    }
    let mut command = python();
    command.args(["-c", include_str!("run_agentspeak.py")]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let input: String = programs.iter().map(|program| format!("{program}\0")).collect();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let outputs: Vec<String> = String::from_utf8_lossy(&output.stdout).split_terminator('\0').map(Into::into).collect();
    assert_eq!(outputs.len(), programs.len(), "Python stopped near\n{}", programs[outputs.len()]);
    Some(outputs)
}

fn under_ours(program: &str) -> String {
    let system = run(&format!("{IN_PYTHON}{program}"));
    let printed: String = system.printed().iter().map(|line| line.text.clone() + "\n").collect();
    printed + if system.faults().is_empty() { "" } else { FAILED }
}

/// `MUSS_ORACLE_CASES` sets how many programs.
#[test]
fn random_programs_print_the_same_as_under_python_agentspeak() {
    let count = std::env::var("MUSS_ORACLE_CASES").map_or(100, |count| count.parse().unwrap());
    let programs: Vec<String> = (0..count).map(generator::program).collect();
    let Some(outputs) = under_python(&programs) else { return };
    for (seed, (program, theirs)) in programs.iter().zip(&outputs).enumerate() {
        assert_eq!(&under_ours(program), theirs, "seed {seed}:\n{program}");
    }
    let lines: usize = outputs.iter().map(|output| output.lines().count()).sum();
    let failures = outputs.iter().filter(|output| output.ends_with(FAILED)).count();
    println!("{count} programs printed {lines} lines, and {failures} of them ended in a failure");
    assert!(lines > 10 * programs.len() && (1..programs.len() / 2).contains(&failures));
}
