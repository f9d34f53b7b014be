//! The host of a system's agents: it carries their messages, keeps the yellow pages, and starts and ends agents.

use super::{Loader, MAX_AGENTS};
use crate::{
    error::Error,
    host::{Failure, Host, Message, Reply, Ticket},
    program::Program,
    term::{Term, Text},
};

const MAX_PRINTED_BYTES: usize = 4 << 20;
/// Of warnings, and of actions.
const MAX_KEPT: usize = 100;
/// Offers of services, and subscriptions to them.
const MAX_LISTINGS: usize = 2000;

/// A line that an agent has printed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Printed {
    pub agent: Text,
    pub text: String,
}

/// What the system does for an agent at the end of a round.
pub(super) enum Request {
    Deliver(Message),
    Believe(Text, Term),
    SignalAll(Term),
    Kill(Text),
    Create(Text, Program),
    Clone { original: Text, name: Text, ticket: Ticket },
}

/// An agent, and the name of a service that it offers or watches.
#[derive(PartialEq)]
struct Listing(Text, Text);

#[derive(Default)]
pub(super) struct Platform<'a> {
    pub now: f64,
    pub is_tracing: bool,
    pub stops_at: Option<f64>,
    /// The agent that runs.
    pub actor: Option<Text>,
    pub loader: Option<Loader<'a>>,
    pub requests: Vec<Request>,
    pub printed: Vec<Printed>,
    pub warnings: Vec<(Text, Error)>,
    pub actions: Vec<Term>,
    names: Vec<Text>,
    printed_bytes: usize,
    offers: Vec<Listing>,
    subscriptions: Vec<Listing>,
}

impl Host for Platform<'_> {
    fn now(&self) -> f64 {
        self.now
    }

    fn print(&mut self, line: &str) {
        self.printed_bytes += line.len() + 1;
        if self.overflow().is_none() {
            self.printed.push(Printed { agent: self.actor(), text: line.into() });
        }
    }

    fn send(&mut self, message: Message) -> Result<(), Failure> {
        match &message.receiver {
            Some(name) if !self.names.contains(name) => Err(no_agent(name)),
            _ => {
                self.requests.push(Request::Deliver(message));
                Ok(())
            }
        }
    }

    fn act(&mut self, action: &Term, ticket: Option<Ticket>) -> Reply {
        if action.is_literal() {
            self.actions.extend((self.actions.len() < MAX_KEPT).then(|| action.clone()));
            return Reply::Done;
        }
        self.serve(action, ticket).unwrap_or_else(Reply::Failed)
    }

    fn trace(&mut self, describe: &dyn Fn() -> String) {
        if self.is_tracing {
            self.print(&describe());
        }
    }

    fn warn(&mut self, failure: Error, _: &[Term]) {
        if self.warnings.len() < MAX_KEPT {
            self.warnings.push((self.actor(), failure));
        }
    }
}

fn no_agent(name: &str) -> Failure {
    Failure::of_internal_action(format!("there is no agent {}", Term::atom(name).brief()))
}

impl Platform<'_> {
    fn actor(&self) -> Text {
        self.actor.clone().unwrap_or_else(|| "".into())
    }

    pub(super) fn overflow(&self) -> Option<String> {
        (self.printed_bytes > MAX_PRINTED_BYTES).then(|| format!("printing {MAX_PRINTED_BYTES} bytes"))
    }

    pub(super) fn admit(&mut self, name: &str) -> Result<Text, String> {
        let name = Text::from(name);
        if self.names.contains(&name) {
            return Err(format!("two agents are called {name}"));
        }
        if self.names.len() == MAX_AGENTS {
            return Err(format!("there are more than {MAX_AGENTS} agents"));
        }
        self.names.push(name.clone());
        Ok(name)
    }

    pub(super) fn forget(&mut self, name: &Text) {
        self.names.retain(|known| known != name);
        self.offers.retain(|Listing(agent, _)| agent != name);
        self.subscriptions.retain(|Listing(agent, _)| agent != name);
    }

    fn serve(&mut self, action: &Term, ticket: Option<Ticket>) -> Result<Reply, Failure> {
        let wrong = || Failure::of_internal_action(format!("{} has a wrong argument", action.brief()));
        let arguments = action.arguments();
        let word = |index: usize| arguments.get(index).and_then(Term::as_text).ok_or_else(wrong);
        let listing = || word(0).map(|service| Listing(self.actor(), service.clone()));
        match action.functor().map_or("", |name| name) {
            ".all_names" => return Ok(Reply::Value(Term::list(self.names.iter().cloned().map(Term::Atom)))),
            ".df_search" => return Ok(Reply::Value(Term::list(self.providers(word(0)?)))),
            ".df_register" => self.list(listing()?, true)?,
            ".df_subscribe" => self.list(listing()?, false)?,
            ".df_deregister" => {
                let listing = listing()?;
                self.offers.retain(|offer| *offer != listing);
            }
            ".kill_agent" if !self.names.contains(word(0)?) => return Err(no_agent(word(0)?)),
            ".kill_agent" => self.requests.push(Request::Kill(word(0)?.clone())),
            ".create_agent" => {
                let file =
                    word(1).map_or_else(|_| word(0).map(|name| format!("{name}.asl")), |file| Ok(file.to_string()))?;
                let program = self.loader.as_ref().ok_or_else(wrong)?(&file);
                let program = program.map_err(|error| Failure::of_internal_action(error.to_string()))?;
                let name = self.admit(word(0)?).map_err(Failure::of_internal_action)?;
                self.requests.push(Request::Create(name, program));
            }
            ".clone" => {
                let ticket = ticket.ok_or_else(wrong)?;
                let name = self.admit(word(0)?).map_err(Failure::of_internal_action)?;
                self.requests.push(Request::Clone { original: self.actor(), name, ticket });
                return Ok(Reply::Later);
            }
            ".stopMAS" => {
                let delay = arguments.first().and_then(Term::as_number).unwrap_or(0.0).max(0.0);
                self.stops_at = Some(self.now + delay);
                self.requests.push(Request::SignalAll(Term::literal("jag_shutting_down", [delay.into()])));
            }
            _ => self.actions.extend((self.actions.len() < MAX_KEPT).then(|| action.clone())),
        }
        Ok(Reply::Done)
    }

    fn providers(&self, service: &Text) -> Vec<Term> {
        let offers = self.offers.iter().filter(|Listing(_, offered)| offered == service);
        Term::sorted_set(offers.map(|Listing(agent, _)| Term::Atom(agent.clone())).collect())
    }

    /// Adds an offer or a subscription. A subscriber comes to believe `provider(Agent, Service)` of each offer.
    fn list(&mut self, listing: Listing, is_offer: bool) -> Result<(), Failure> {
        if self.offers.len() + self.subscriptions.len() >= MAX_LISTINGS {
            return Err(Failure::of_internal_action(format!("the yellow pages have {MAX_LISTINGS} entries")));
        }
        let (same, others) = match is_offer {
            true => (&mut self.offers, &self.subscriptions),
            false => (&mut self.subscriptions, &self.offers),
        };
        for other in others.iter().filter(|other| other.1 == listing.1) {
            let (provider, subscriber) = if is_offer { (&listing.0, &other.0) } else { (&other.0, &listing.0) };
            let belief = Term::literal("provider", [Term::Atom(provider.clone()), Term::String(listing.1.clone())]);
            self.requests.push(Request::Believe(subscriber.clone(), belief.annotate([Term::source(Term::atom("df"))])));
        }
        if !same.contains(&listing) {
            same.push(listing);
        }
        Ok(())
    }
}
