//! Percepts, and actions that end later.

use muss_agentspeak::{Agent, Error, Failure, Host, Limits, Message, Reply, Term, Ticket};

use crate::scene::compile;

#[derive(Default)]
pub(crate) struct Recorder {
    printed: Vec<String>,
    tickets: Vec<Ticket>,
}

impl Host for Recorder {
    fn now(&self) -> f64 {
        0.0
    }

    fn print(&mut self, line: &str) {
        self.printed.push(line.into());
    }

    fn send(&mut self, _: Message) -> Result<(), Failure> {
        Ok(())
    }

    fn act(&mut self, _: &Term, ticket: Option<Ticket>) -> Reply {
        self.tickets.extend(ticket);
        Reply::Later
    }

    fn warn(&mut self, failure: Error, _: &[Term]) {
        self.printed.push(failure.to_string());
    }
}

pub(crate) fn agent(text: &str) -> Agent {
    Agent::new("ada", &compile(text).unwrap(), 1, Limits::SHARED)
}

impl Recorder {
    /// What the agent prints until it is idle.
    fn run(&mut self, agent: &mut Agent) -> String {
        assert!(agent.run(self, 1000, u64::MAX).unwrap().is_idle);
        std::mem::take(&mut self.printed).join("|")
    }
}

#[test]
fn a_percept_raises_events_as_it_comes_and_goes_and_a_changed_annotation_only_for_plans_that_name_it() {
    let mut agent = agent(
        "+seen(X)[far(D)] : X == b <- .print(X, D). +seen(X)[source(S)] <- .print(X, S). -seen(X) <- .print(no, X).",
    );
    let mut host = Recorder::default();
    for (percepts, printed) in [
        ("[seen(a)[far(1)], seen(b)[far(2)]]", "apercept|b2"),
        ("[seen(a)[far(1)], seen(b)[far(2)]]", ""),
        ("[seen(b)[far(3)], seen(a)[far(4)]]", "b3"),
        ("[seen(b)[far(3)]]", "noa"),
    ] {
        agent.perceive(&"seen".into(), 1, Term::parse(percepts).unwrap().items().cloned().collect());
        assert_eq!(host.run(&mut agent), printed);
    }
    assert_eq!(agent.beliefs(9), ["seen(b)[far(3),source(percept)]"]);
}

#[test]
fn an_action_holds_its_intention_until_it_ends_with_a_value_or_a_failure() {
    let mut agent = agent("!a. +!a <- !b.\n+!b <- look(X); .print(X); walk. -!b[why(W), code(C)] <- .print(W, C).");
    let mut host = Recorder::default();
    assert_eq!(host.run(&mut agent), "");
    let intention = agent.intentions(9).next().unwrap();
    assert_eq!(intention.state, "acting");
    assert_eq!(intention.stack, ["+!b at line 2: look(X)", "+!a at line 1: !b"]);
    agent.finish(host.tickets[0], Ok(Some(Term::atom("sea"))));
    assert_eq!(host.run(&mut agent), "sea");
    agent.finish(host.tickets[0], Ok(None));
    agent.finish(host.tickets[1], Err(Failure::of_action("no", Term::parse("why(wet)").ok())));
    assert_eq!(host.run(&mut agent), "wetwalk");
}

#[test]
fn the_action_of_a_dropped_intention_is_awaited_no_more() {
    let mut agent = agent("!a. +!a <- walk. +stop <- .drop_intention(a).");
    let mut host = Recorder::default();
    host.run(&mut agent);
    assert!(agent.awaits(host.tickets[0]));
    agent.believe(Term::atom("stop"));
    host.run(&mut agent);
    assert!(!agent.awaits(host.tickets[0]));
}

#[test]
fn looking_up_one_of_10000_beliefs_takes_hardly_more_steps_than_one_of_10() {
    for query in ["p(7, _, _)", "p(_, _, at(7))", "p(_, same, at(N))", "p(7, same, at(7))", "p(-1, _, _) | true"] {
        let steps = |count: usize| {
            let beliefs: String = (0..count).rev().map(|n| format!("p({n}, same, at({n})). ")).collect();
            let mut agent =
                agent(&format!("{beliefs} +!find(N) : {query} <- -p(N, _, _); +p(N, same, at(N)); .print(ok)."));
            let mut host = Recorder::default();
            host.run(&mut agent);
            agent.achieve(Term::parse("find(7)").unwrap());
            let steps = agent.run(&mut host, 99, u64::MAX).unwrap().steps;
            assert_eq!(host.printed, ["ok"]);
            steps
        };
        assert!(steps(10_000) <= steps(10) + 10, "{query}: {} against {}", steps(10_000), steps(10));
    }
}
