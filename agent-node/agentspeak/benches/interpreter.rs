//! The cost of a turn of `counter.asl`, of an agent's memory, and of looking up a belief.
//!
//! `cargo bench -p muss-agentspeak`. Each time is the best of many short runs, so that a busy machine hardly shows.

use std::time::{Duration, Instant};

use muss_agentspeak::{Agent, Error, Failure, Host, Limits, Message, Options, Program, Reply, Source, Term, Ticket};

const COUNTER: &str = include_str!("../tests/agentspeak/programs/counter.asl");
/// One replaces the belief, and one posts the next goal.
const CYCLES_PER_TURN: u64 = 2;
const TURNS_PER_RUN: u64 = 1000;
const RUNS: usize = 45;
const AGENTS: usize = 20_000;

/// The allocator of the `muss` binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

struct NoWorld;

impl Host for NoWorld {
    fn now(&self) -> f64 {
        0.0
    }

    fn print(&mut self, _: &str) {}

    fn send(&mut self, _: Message) -> Result<(), Failure> {
        Ok(())
    }

    fn act(&mut self, _: &Term, _: Option<Ticket>) -> Reply {
        Reply::Done
    }

    fn warn(&mut self, failure: Error, _: &[Term]) {
        panic!("{failure}");
    }
}

fn compile(text: &str) -> Program {
    Program::compile(Source::new("bench.asl", text), &Options::default()).unwrap()
}

fn tally(agent: &Agent) -> u32 {
    let beliefs = agent.beliefs(1);
    let tally = beliefs.iter().find_map(|belief| belief.strip_prefix("tally(")?.split_once(')'));
    tally.unwrap().0.parse().unwrap()
}

/// Of a program that counts its turns in the belief `tally`.
fn time_of_a_turn(program: &Program) -> Duration {
    let mut agent = Agent::new("agent", program, 1, Limits::SHARED);
    agent.run(&mut NoWorld, 1, u64::MAX).unwrap();
    let run = |_| {
        let before = tally(&agent);
        let start = Instant::now();
        agent.run(&mut NoWorld, TURNS_PER_RUN * CYCLES_PER_TURN, u64::MAX).unwrap();
        start.elapsed() / (tally(&agent) - before)
    };
    (0..RUNS).map(run).min().unwrap()
}

/// `None` on a system with no `/proc`.
fn resident_kibibytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse().ok())
}

fn kibibytes_of_an_agent(program: &Program) -> Option<f64> {
    let before = resident_kibibytes()?;
    let mut agents: Vec<_> = (0..AGENTS).map(|_| Agent::new("agent", program, 1, Limits::SHARED)).collect();
    for agent in &mut agents {
        agent.run(&mut NoWorld, 20, u64::MAX).unwrap();
    }
    Some((resident_kibibytes()? - before) / agents.len() as f64)
}

fn main() {
    let counter = compile(COUNTER);
    println!("a turn of counter.asl: {:.2?}", time_of_a_turn(&counter));
    if let Some(kibibytes) = kibibytes_of_an_agent(&counter) {
        println!("an agent that runs counter.asl: {kibibytes:.1} KiB");
    }
    for count in [10, 100, 10_000] {
        let beliefs: String = (0..count).map(|number| format!("road(town, {number}).\n")).collect();
        let looking_up = COUNTER.replace("Count < 50000", &format!("road(town, Count * 7919 mod {count})"));
        println!(
            "a turn that looks up one of {count} beliefs: {:.2?}",
            time_of_a_turn(&compile(&(beliefs + &looking_up)))
        );
    }
}
