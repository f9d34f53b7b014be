//! Times this engine against C CLIPS (through clipspy) in one run, and measures an engine's memory.

use muss_clips::{Engine, Program, Relation, Source, Value};
use std::hint::black_box;
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

/// The two engines take turns, and the best time of each counts.
const ROUNDS: usize = 7;
const ENGINES: usize = 10_000;

struct Case {
    title: &'static str,
    rules: &'static str,
    facts: Vec<String>,
    repeats: usize,
}

/// A case, with its facts as the values that a host would hold.
struct Prepared {
    program: Arc<Program>,
    facts: Vec<(Relation, Vec<Value>)>,
    goal: Relation,
}

fn main() {
    let cases = [
        Case { title: "soldier, 6 facts", rules: include_str!("soldier.clp"), facts: situation(0), repeats: 20_000 },
        Case { title: "soldier, 15 facts", rules: include_str!("soldier.clp"), facts: situation(3), repeats: 10_000 },
        Case { title: "soldier, 30 facts", rules: include_str!("soldier.clp"), facts: situation(8), repeats: 5_000 },
        Case { title: "Manners, 64 guests", rules: include_str!("manners.clp"), facts: party(64), repeats: 1 },
    ];
    // Memory comes first, and the engines are kept, so that none of them reuses freed pages.
    let crowds: Vec<_> = cases[..3].iter().map(report_memory).collect();
    drop(crowds);
    for case in &cases {
        report_time(case);
    }
}

/// Six facts about the soldier, and `each` facts for each of enemies, friends and items.
fn situation(each: usize) -> Vec<String> {
    let own =
        ["(self (health 80) (ammo 50) (rank 1))", "(danger)", "(health-ok)", "(ammo-ok)", "(team-near)", "(cover)"];
    let others = (0..each).flat_map(|n| {
        let distance = 6 + n * 7 % 11;
        let kind = ["health", "ammo"][n % 2];
        [
            format!("(enemy (name gold-{n}) (distance {distance}.5) (seen TRUE) (x {n}.0) (z 4.0))"),
            format!("(friend (name blue-{n}) (distance {distance}.0) (rank {}) (target gold-1))", 1 + n % 2),
            format!("(item (kind {kind}) (distance {distance}.0) (x {n}.0) (z 9.0))"),
        ]
    });
    own.map(str::to_owned).into_iter().chain(others).collect()
}

/// Each guest has two or three of three hobbies, so any two share one.
fn party(guests: usize) -> Vec<String> {
    let hobbies =
        (0..guests).flat_map(|n| (0..3).filter(move |&hobby| hobby != n / 2 % 5).map(move |hobby| (n, hobby)));
    let facts = hobbies.map(|(n, hobby)| format!("(guest (name n{n}) (sex {}) (hobby h{hobby}))", ["f", "m"][n % 2]));
    facts.chain([format!("(seats {guests})"), "(counter (next 1))".into(), "(phase (is start))".into()]).collect()
}

impl Prepared {
    fn new(case: &Case) -> Prepared {
        let program = Arc::new(Program::compile(Source { name: case.title, text: case.rules }, None).unwrap());
        let mut reader = Engine::new(program.clone(), 0);
        let read = |fact: &String| {
            let relation = program.relation(fact.split(['(', ' ', ')']).nth(1).unwrap()).unwrap();
            reader.reset(u64::MAX).and_then(|()| reader.assert_text(fact)).unwrap();
            (relation, reader.facts(relation).next().unwrap().to_vec())
        };
        Prepared { facts: case.facts.iter().map(read).collect(), goal: program.relation("goal").unwrap(), program }
    }

    fn decide(&self, engine: &mut Engine) {
        engine.reset(u64::MAX).unwrap();
        for (relation, values) in &self.facts {
            engine.assert(*relation, values).unwrap();
        }
        engine.run().unwrap();
        black_box(engine.facts(self.goal).next());
    }

    /// An engine that has reached its steady size.
    fn warm_engine(&self) -> Engine {
        let mut engine = Engine::new(self.program.clone(), 0);
        for _ in 0..20 {
            self.decide(&mut engine);
        }
        engine
    }
}

fn resident_kilobytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?.parse().ok()
}

fn report_memory(case: &Case) -> Vec<Engine> {
    let prepared = Prepared::new(case);
    let before = resident_kilobytes();
    let engines = (0..ENGINES).map(|_| prepared.warm_engine()).collect();
    if let Some((before, after)) = before.zip(resident_kilobytes()) {
        println!("{:<19} {:>10.1} KiB an engine", case.title, (after - before) / ENGINES as f64);
    }
    engines
}

fn report_time(case: &Case) {
    let prepared = Prepared::new(case);
    let mut engine = Engine::new(prepared.program.clone(), 0);
    let mut ours = f64::INFINITY;
    let mut theirs = f64::INFINITY;
    for _ in 0..ROUNDS {
        let start = Instant::now();
        for _ in 0..case.repeats {
            prepared.decide(&mut engine);
        }
        ours = ours.min(start.elapsed().as_secs_f64());
        let (seconds, goal) = in_c_clips(case);
        assert!(engine.describe_facts().contains(&goal), "only C CLIPS reaches the goal \"{goal}\"");
        theirs = theirs.min(seconds);
    }
    let [ours, theirs] = [ours, theirs].map(|seconds| seconds * 1e6 / case.repeats as f64);
    println!("{:<19} {ours:>10.1} µs, C CLIPS {theirs:>10.1} µs, ratio {:.2}", case.title, ours / theirs);
}

fn in_c_clips(case: &Case) -> (f64, String) {
    let work = format!("(loop-for-count {} (reset) (assert {}) (run))", case.repeats, case.facts.join(" "));
    let python = std::env::var_os("MUSS_TEST_PYTHON").unwrap_or_else(|| "python3".into());
    let output = Command::new(python).args(["-c", include_str!("time_clips.py"), case.rules, &work]).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}run `pip install clipspy`, or set MUSS_TEST_PYTHON");
    let text = String::from_utf8(output.stdout).unwrap();
    let (seconds, goal) = text.split_once('\n').unwrap();
    (seconds.trim().parse().unwrap(), goal.trim().to_owned())
}
