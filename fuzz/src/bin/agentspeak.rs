//! A program is refused, or else an agent runs it within its limits. A project file is read or refused.
#![no_main]

use muss_agentspeak::{
    Agent, Error, Failure, Host, Limits, Message, Options, Program, Project, Reply, Source, Term, Ticket,
};

const ROUNDS: u32 = 4;
const CYCLES_PER_ROUND: u64 = 50;
const STEPS: u64 = 20_000;

/// Sends every message back to the agent, and ends every action a round later.
#[derive(Default)]
struct Mirror {
    now: f64,
    messages: Vec<Message>,
    tickets: Vec<Ticket>,
}

impl Host for Mirror {
    fn now(&self) -> f64 {
        self.now
    }

    fn print(&mut self, _: &str) {}

    fn send(&mut self, message: Message) -> Result<(), Failure> {
        std::hint::black_box(Term::parse(&message.content.to_source())).ok();
        self.messages.push(message);
        Ok(())
    }

    fn act(&mut self, _: &Term, ticket: Option<Ticket>) -> Reply {
        self.tickets.extend(ticket);
        Reply::Later
    }

    fn warn(&mut self, _: Error, _: &[Term]) {}
}

fn run(text: &str) -> Result<(), Error> {
    let program = Program::compile(Source::new("fuzz.asl", text), &Options::default())?;
    let mut limits = Limits::SHARED;
    limits.steps_per_cycle = STEPS;
    limits.terms = STEPS as usize;
    limits.depth = 70;
    let mut agent = Agent::new("agent", &program, 1, limits);
    let mut host = Mirror::default();
    for round in 0..ROUNDS {
        agent.perceive(&"danger".into(), 0, vec![Term::atom("danger"); round as usize % 2]);
        agent.run(&mut host, CYCLES_PER_ROUND, STEPS)?;
        host.now += 500.0;
        for message in host.messages.drain(..) {
            agent.receive(message);
        }
        for ticket in host.tickets.drain(..) {
            agent.finish(ticket, if round == 1 { Err(Failure::of_action("no", None)) } else { Ok(None) });
        }
    }
    std::hint::black_box((agent.beliefs(4), agent.events().count(), agent.intentions(4).count()));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = Project::parse("fuzz.mas2j", text);
    if let Err(error) = run(text) {
        assert!((1..=text.split('\n').count()).contains(&(error.line as usize)), "{error}");
    }
});
