//! A KQML facilitator: it knows who offers what, so that others need not.

mod brain;
mod post;
mod service;

pub(crate) use brain::load;
use muss_protocol::{
    Delivery, Speech,
    kqml::{Message, Value},
};

use self::{
    post::{Caller, Post, forward},
    service::{Service, enclosed, topic},
};
use crate::knowledge::Knowledge;

const MAX_ADVERTS: usize = 256;
const MAX_SUBSCRIPTIONS: usize = 64;
const MAX_OPEN_QUESTIONS: usize = 256;
/// How long a provider gets to answer a brokered question.
const PATIENCE_SECONDS: f32 = 5.0;

/// A performative and a reason.
type Refusal = (&'static str, &'static str);
const FULL: Refusal = ("sorry", "the facilitator is full");
const NOBODY: Refusal = ("sorry", "nobody offers that");
const GARBLED: Refusal = ("error", "the content must be a message with content, or an XML element");
const TOO_LONG: Refusal = ("error", "the question is too long to pass on");

#[derive(Clone)]
struct Advert {
    provider: Caller,
    service: Service,
    message: Message,
}

/// A brokered question that waits for its answer.
struct Question {
    asker: Caller,
    provider: String,
    label: String,
    asked_at: f32,
}

#[derive(Default)]
pub(crate) struct Facilitator {
    /// The one that has waited longest for work comes first.
    adverts: Vec<Advert>,
    /// Each with its topic.
    subscriptions: Vec<(Caller, String)>,
    questions: Vec<Question>,
    questions_asked: u64,
    post: Post,
}

impl Facilitator {
    pub(crate) fn hear(&mut self, delivery: &Delivery, knowledge: &Knowledge) {
        let message = delivery.datagram.message();
        let Some(name) = message.sender() else { return };
        let label = message.get("reply-with").map(|label| label.as_text().map_or_else(|| label.clone(), Value::name));
        let caller = Caller { name: name.into(), group: delivery.association, label };
        let outcome = match message.performative() {
            "advertise" => self.advertise(message, &caller, knowledge),
            "unadvertise" => self.unadvertise(message, &caller, knowledge),
            "recommend-one" => self.recommend(message, &caller, knowledge),
            "broker-one" => self.broker(message, &caller, knowledge),
            "recruit-one" => self.recruit(message, &caller, knowledge),
            "subscribe" => self.subscribe(message, &caller, knowledge),
            "discard" => return self.subscriptions.retain(|(subscriber, _)| subscriber.name != name),
            _ => return self.pass_on(message, knowledge),
        };
        if let Err((performative, reason)) = outcome {
            self.post.decline(performative, reason, &caller, knowledge);
        }
    }

    /// This tick's messages.
    pub(crate) fn speak(&mut self, knowledge: &Knowledge) -> impl Iterator<Item = Speech> {
        for question in self.questions.extract_if(.., |question| knowledge.now - question.asked_at > PATIENCE_SECONDS) {
            self.post.decline("sorry", "the provider did not answer", &question.asker, knowledge);
        }
        self.post.take()
    }

    fn advertise(&mut self, message: &Message, caller: &Caller, knowledge: &Knowledge) -> Result<(), Refusal> {
        let (_, service) = request(message)?;
        if self.advert_of(caller, &service).is_none() {
            (self.adverts.len() < MAX_ADVERTS).then_some(()).ok_or(FULL)?;
            self.publish(message, &service.topic, knowledge);
            self.adverts.push(Advert { provider: caller.clone(), service, message: message.clone() });
        }
        Ok(())
    }

    fn unadvertise(&mut self, message: &Message, caller: &Caller, knowledge: &Knowledge) -> Result<(), Refusal> {
        let (_, service) = request(message)?;
        let place = self.advert_of(caller, &service).ok_or(("sorry", "you do not offer that"))?;
        self.adverts.remove(place);
        self.publish(message, &service.topic, knowledge);
        Ok(())
    }

    fn recommend(&mut self, message: &Message, caller: &Caller, knowledge: &Knowledge) -> Result<(), Refusal> {
        let advert = self.choose(&request(message)?.1, caller)?;
        self.post.relay(&advert.message, caller, knowledge);
        Ok(())
    }

    fn broker(&mut self, message: &Message, caller: &Caller, knowledge: &Knowledge) -> Result<(), Refusal> {
        let (question, service) = request(message)?;
        (self.questions.len() < MAX_OPEN_QUESTIONS).then_some(()).ok_or(FULL)?;
        let provider = self.choose(&service, caller)?.provider;
        self.questions_asked += 1;
        let label = format!("brokered-{}", self.questions_asked);
        let question = question.with("reply-with", Value::name(&label));
        self.post.send(question, &provider, knowledge).then_some(()).ok_or(TOO_LONG)?;
        self.questions.push(Question {
            asker: caller.clone(),
            provider: provider.name,
            label,
            asked_at: knowledge.now,
        });
        Ok(())
    }

    fn recruit(&mut self, message: &Message, caller: &Caller, knowledge: &Knowledge) -> Result<(), Refusal> {
        let (question, service) = request(message)?;
        let provider = self.choose(&service, caller)?.provider;
        let label = question.get("reply-with").cloned().or(caller.label.clone());
        let labelled = |message: Message| label.iter().fold(message, |it, label| it.with("reply-with", label.clone()));
        let question = labelled(question.with("sender", Value::name(&caller.name)));
        self.post.send(labelled(forward(&question, &provider.name)), &provider, knowledge).then_some(()).ok_or(TOO_LONG)
    }

    fn subscribe(&mut self, message: &Message, caller: &Caller, knowledge: &Knowledge) -> Result<(), Refusal> {
        let topic = request(message)?.1.topic;
        self.subscriptions.retain(|(subscriber, known)| subscriber.name != caller.name || *known != topic);
        (self.subscriptions.len() < MAX_SUBSCRIPTIONS).then_some(()).ok_or(FULL)?;
        for advert in self.adverts.iter().filter(|advert| advert.service.topic == topic) {
            self.post.relay(&advert.message, caller, knowledge);
        }
        self.subscriptions.push((caller.clone(), topic));
        Ok(())
    }

    /// An answer goes to whoever asked, and news to its subscribers.
    fn pass_on(&mut self, message: &Message, knowledge: &Knowledge) {
        let is_answered = |question: &Question| {
            message.sender() == Some(&question.provider) && message.text("in-reply-to") == Some(&question.label)
        };
        if let Some(place) = self.questions.iter().position(is_answered) {
            self.post.relay(message, &self.questions.remove(place).asker, knowledge);
        } else if message.performative() == "tell" && !self.subscriptions.is_empty() {
            topic(message).into_iter().for_each(|topic| self.publish(message, &topic, knowledge));
        }
    }

    fn publish(&mut self, message: &Message, topic: &str, knowledge: &Knowledge) {
        for (subscriber, wanted) in &self.subscriptions {
            if wanted == topic && message.sender() != Some(&subscriber.name) {
                self.post.relay(message, subscriber, knowledge);
            }
        }
    }

    fn advert_of(&self, provider: &Caller, service: &Service) -> Option<usize> {
        self.adverts.iter().position(|advert| advert.provider.name == provider.name && advert.service == *service)
    }

    /// Providers take turns, and nobody is sent to itself.
    fn choose(&mut self, service: &Service, asker: &Caller) -> Result<Advert, Refusal> {
        let serves = |advert: &Advert| advert.service == *service && advert.provider.name != asker.name;
        let advert = self.adverts.remove(self.adverts.iter().position(serves).ok_or(NOBODY)?);
        self.adverts.push(advert.clone());
        Ok(advert)
    }
}

fn request(message: &Message) -> Result<(Message, Service), Refusal> {
    let inner = enclosed(message).ok_or(GARBLED)?;
    let service = Service::of(&inner).ok_or(GARBLED)?;
    Ok((inner, service))
}
