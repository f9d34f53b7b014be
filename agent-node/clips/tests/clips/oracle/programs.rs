//! Generated programs fire the same rules with the same bindings, and end with the same facts.

use super::{RunResult, generator, in_our_engine, in_real_clips};

const PROGRAMS: u64 = 4000;

/// The seeds on which CLIPS 6.4 departs from its own manual.
const CLIPS_IS_WRONG: [usize; 5] = [
    702,  // It asserts a fact for a rule that has lost its logical support.
    810,  // It fires a rule whose first of two `forall`s does not hold.
    2312, // It fires one match twice, after a `(not (and ...))` inside `logical`.
    2738, // It does not fire a rule whose `(not (exists PATTERN (test ...)))` holds.
    3241, // As 702.
];

fn defined_firings(printed: &str, real: &RunResult) -> Vec<String> {
    printed.lines().take(real.firings_before_a_tie.unwrap_or(usize::MAX)).map(str::to_owned).collect()
}

#[test]
fn generated_programs_run_as_in_clips() {
    let programs: Vec<String> = (0..PROGRAMS).map(generator::program).collect();
    let Some(results) = in_real_clips(&programs, &["--ties"]) else { return };
    let mut left_out = 0;
    let mut tied = 0;
    let mut same = 0;
    let mut firings = 0;
    for (seed, (program, real)) in programs.iter().zip(&results).enumerate() {
        let ours = in_our_engine(program);
        assert_eq!(ours.error, "", "seed {seed}:\n{program}");
        if real.error == "CLIPS crashed" || CLIPS_IS_WRONG.contains(&seed) {
            left_out += 1;
            continue;
        }
        assert_eq!(real.error, "", "seed {seed}:\n{program}");
        assert_eq!(
            defined_firings(&ours.printed, real),
            defined_firings(&real.printed, real),
            "seed {seed}:\n{program}"
        );
        if real.firings_before_a_tie.is_none() {
            assert_eq!(ours.facts, real.facts, "seed {seed}:\n{program}");
        }
        tied += u64::from(real.firings_before_a_tie.is_some());
        same += u64::from(ours.printed == real.printed && ours.facts == real.facts);
        firings += real.printed.lines().count();
    }
    println!(
        "{PROGRAMS} programs, {firings} firings: {same} the same throughout, {tied} with ties, {left_out} left out"
    );
    assert!(same * 100 >= PROGRAMS * 98, "only {same} programs ran the same throughout");
}
