//! A KQML facilitator: a brain that records which agent offers which service, and introduces agents to each other.

mod outbox;
mod service;

use std::sync::Arc;

use muss_files::Diagnostic;
use muss_protocol::{
    Brain, Delivery, Speech,
    kqml::{Message, Term, Value},
};

use self::{
    outbox::{Client, Outbox, forward},
    service::{Service, enclosed, topic},
};
use crate::{
    decision::Decision,
    facts::{Facts, Interest, NO_INTEREST},
    knowledge::Knowledge,
    navigation::Navigator,
    reasoner::{CompiledBrain, Reasoner},
};

const MAX_ADVERTS: usize = 256;
const MAX_SUBSCRIPTIONS: usize = 64;
const MAX_OPEN_QUESTIONS: usize = 256;
/// How long a provider gets to answer a brokered question.
const ANSWER_TIMEOUT_SECONDS: f32 = 5.0;

/// A performative and a reason.
type Refusal = (&'static str, &'static str);
const FULL: Refusal = ("sorry", "the facilitator is full");
const NOBODY: Refusal = ("sorry", "nobody offers that");
const GARBLED: Refusal = ("error", "the content must be a message with content, or an XML element");
const TOO_MANY: Refusal = ("error", "too many offer that for one message");
const TOO_LONG: Refusal = ("error", "the question is too long to pass on");

#[derive(Clone)]
struct Advert {
    provider: Client,
    service: Service,
    message: Message,
}

/// A brokered question that waits for its answer.
struct Question {
    asker: Client,
    provider: String,
    label: String,
    asked_at: f32,
}

pub(crate) fn load(_: &Brain) -> Result<Arc<dyn CompiledBrain>, Diagnostic> {
    Ok(Arc::new(FacilitatorBrain))
}

struct FacilitatorBrain;

impl CompiledBrain for FacilitatorBrain {
    fn reasoner(self: Arc<Self>, _seed: u64) -> Box<dyn Reasoner> {
        Box::new(Facilitator::default())
    }
}

#[derive(Default)]
struct Facilitator {
    /// The one that was chosen longest ago comes first.
    adverts: Vec<Advert>,
    /// Each subscriber with its topic.
    subscriptions: Vec<(Client, String)>,
    questions: Vec<Question>,
    questions_asked: u64,
    outbox: Outbox,
}

impl Reasoner for Facilitator {
    fn interest(&self) -> &Interest {
        &NO_INTEREST
    }

    /// It chooses no goal, so its agent does its task or stands still.
    fn decide(&mut self, _: &Facts, _: &Knowledge, _: &Navigator) -> Result<Decision, Diagnostic> {
        Ok(Decision::default())
    }

    fn handles_messages(&self) -> bool {
        true
    }

    fn hear(&mut self, delivery: &Delivery, knowledge: &Knowledge) {
        let message = delivery.datagram.message();
        let Some(name) = message.sender() else { return };
        let client = Client { name: name.into(), group: delivery.association, request: delivery.datagram.clone() };
        let outcome = match message.performative() {
            "advertise" => self.advertise(message, &client, knowledge),
            "unadvertise" => self.unadvertise(message, &client, knowledge),
            "recommend-one" => self.recommend(&client, knowledge),
            "recommend-all" => self.list_providers(&client, knowledge),
            "broker-one" => self.broker(&client, knowledge),
            "recruit-one" => self.recruit(message, &client, knowledge),
            "subscribe" => self.subscribe(&client, knowledge),
            "discard" => return self.unsubscribe(name),
            "cancel" if delivery.datagram.is_fipa() => return self.unsubscribe(name),
            _ => return self.pass_on(message, knowledge),
        };
        if let Err((performative, reason)) = outcome {
            self.outbox.decline(performative, reason, &client, knowledge);
        }
    }

    fn speak(&mut self, knowledge: &Knowledge, out: &mut Vec<Speech>) {
        for question in
            self.questions.extract_if(.., |question| knowledge.now - question.asked_at > ANSWER_TIMEOUT_SECONDS)
        {
            self.outbox.decline("sorry", "the provider did not answer", &question.asker, knowledge);
        }
        out.extend(self.outbox.take());
    }
}

impl Facilitator {
    fn advertise(&mut self, message: &Message, client: &Client, knowledge: &Knowledge) -> Result<(), Refusal> {
        let (_, service) = request(client)?;
        if self.advert_of(client, &service).is_none() {
            if self.adverts.len() >= MAX_ADVERTS {
                return Err(FULL);
            }
            self.publish(message, &service.topic, knowledge);
            self.adverts.push(Advert { provider: client.clone(), service, message: message.clone() });
        }
        Ok(())
    }

    fn unadvertise(&mut self, message: &Message, client: &Client, knowledge: &Knowledge) -> Result<(), Refusal> {
        let (_, service) = request(client)?;
        let index = self.advert_of(client, &service).ok_or(("sorry", "you do not offer that"))?;
        self.adverts.remove(index);
        self.publish(message, &service.topic, knowledge);
        Ok(())
    }

    fn recommend(&mut self, client: &Client, knowledge: &Knowledge) -> Result<(), Refusal> {
        let (_, service) = request(client)?;
        let advert = self.choose(&service, client)?;
        self.outbox.relay(&advert.message, client, knowledge);
        Ok(())
    }

    /// Tells the names of all who offer a service, the asker too, as a list.
    fn list_providers(&mut self, client: &Client, knowledge: &Knowledge) -> Result<(), Refusal> {
        let (_, service) = request(client)?;
        let offers = self.adverts.iter().filter(|advert| advert.service == service);
        let mut names: Vec<_> = offers.map(|advert| advert.provider.name.clone()).collect();
        names.sort();
        let list = Term::List(names.into_iter().map(Term::Symbol).collect());
        let answer = Message::new("tell", "", "", "", list.to_element().to_string());
        let fits = self.outbox.send(answer.in_reply_to(client.request.message()), client, knowledge);
        if fits { Ok(()) } else { Err(TOO_MANY) }
    }

    fn broker(&mut self, client: &Client, knowledge: &Knowledge) -> Result<(), Refusal> {
        let (question, service) = request(client)?;
        if self.questions.len() >= MAX_OPEN_QUESTIONS {
            return Err(FULL);
        }
        let provider = self.choose(&service, client)?.provider;
        self.questions_asked += 1;
        let label = format!("brokered-{}", self.questions_asked);
        let question = question.with("reply-with", Value::name(&label));
        if !self.outbox.send(question, &provider, knowledge) {
            return Err(TOO_LONG);
        }
        self.questions.push(Question {
            asker: client.clone(),
            provider: provider.name,
            label,
            asked_at: knowledge.now,
        });
        Ok(())
    }

    fn recruit(&mut self, message: &Message, client: &Client, knowledge: &Knowledge) -> Result<(), Refusal> {
        let (question, service) = request(client)?;
        let provider = self.choose(&service, client)?.provider;
        let own_label =
            message.get("reply-with").map(|label| label.as_text().map_or_else(|| label.clone(), Value::name));
        let label = question.get("reply-with").cloned().or(own_label);
        let labelled = |message: Message| match &label {
            Some(label) => message.with("reply-with", label.clone()),
            None => message,
        };
        let question = labelled(question.with("sender", Value::name(&client.name)));
        let mut forwarded = labelled(forward(&question, &provider));
        if client.request.is_fipa() {
            forwarded = forwarded.with("answer-in", Value::name("FIPA"));
        }
        if self.outbox.send(forwarded, &provider, knowledge) { Ok(()) } else { Err(TOO_LONG) }
    }

    fn subscribe(&mut self, client: &Client, knowledge: &Knowledge) -> Result<(), Refusal> {
        let (_, Service { topic, .. }) = request(client)?;
        self.subscriptions.retain(|(subscriber, known)| subscriber.name != client.name || *known != topic);
        if self.subscriptions.len() >= MAX_SUBSCRIPTIONS {
            return Err(FULL);
        }
        for advert in self.adverts.iter().filter(|advert| advert.service.topic == topic) {
            self.outbox.relay(&advert.message, client, knowledge);
        }
        self.subscriptions.push((client.clone(), topic));
        Ok(())
    }

    fn unsubscribe(&mut self, name: &str) {
        self.subscriptions.retain(|(subscriber, _)| subscriber.name != name);
    }

    /// Passes an answer to the agent that asked, and a `tell` to the subscribers of its topic.
    fn pass_on(&mut self, message: &Message, knowledge: &Knowledge) {
        let is_answered = |question: &Question| {
            message.sender() == Some(&question.provider) && message.text("in-reply-to") == Some(&question.label)
        };
        if let Some(index) = self.questions.iter().position(is_answered) {
            self.outbox.relay(message, &self.questions.remove(index).asker, knowledge);
        } else if message.performative() == "tell"
            && !self.subscriptions.is_empty()
            && let Some(topic) = topic(message)
        {
            self.publish(message, &topic, knowledge);
        }
    }

    fn publish(&mut self, message: &Message, topic: &str, knowledge: &Knowledge) {
        for (subscriber, wanted) in &self.subscriptions {
            if wanted == topic && message.sender() != Some(&subscriber.name) {
                self.outbox.relay(message, subscriber, knowledge);
            }
        }
    }

    fn advert_of(&self, provider: &Client, service: &Service) -> Option<usize> {
        self.adverts.iter().position(|advert| advert.provider.name == provider.name && advert.service == *service)
    }

    /// Chooses a provider other than the asker. The providers of a service are chosen in turn.
    fn choose(&mut self, service: &Service, asker: &Client) -> Result<Advert, Refusal> {
        let serves = |advert: &Advert| advert.service == *service && advert.provider.name != asker.name;
        let advert = self.adverts.remove(self.adverts.iter().position(serves).ok_or(NOBODY)?);
        self.adverts.push(advert.clone());
        Ok(advert)
    }
}

/// The message inside a request to the facilitator, and the service that it is about.
fn request(client: &Client) -> Result<(Message, Service), Refusal> {
    let inner = enclosed(client.request.message(), client.request.is_fipa()).ok_or(GARBLED)?;
    let service = Service::of(&inner).ok_or(GARBLED)?;
    Ok((inner, service))
}
