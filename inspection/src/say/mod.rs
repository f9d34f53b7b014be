//! Sends one message on a running world's radio, as a guest or as an agent, and waits for replies.

mod compose;
mod typed;

use std::{sync::Arc, time::Duration};

use muss_laboratory::{Error, Observer};
use muss_protocol::{
    Briefing, Setting, Society,
    kqml::{Message, fipa},
    link::{Client, HANDSHAKE_LIMIT, Target},
    radio::Datagram,
    wire::{self, from_world::Kind, hello::Role, to_world},
};
use tokio::time::{Instant, timeout, timeout_at};

pub use self::compose::Options;
use self::typed::Typed;
use crate::RadioMessage;

/// How long to wait for more replies after one has come. Agents answer within a tick or two of each other.
const QUIET_AFTER_REPLY: Duration = Duration::from_millis(500);

/// A message that the world has accepted, and the link on which its replies come.
pub struct Sent {
    message: Message,
    text: String,
    client: Client,
    setting: Arc<Setting>,
}

/// Fills in what the message lacks, and sends it.
pub async fn send(world: &Target, options: &Options, observer: &dyn Observer) -> Result<Sent, Error> {
    let Typed { message, is_fipa } = typed::read(options, observer)?;
    let mut client = Client::connect(world, Role::Radio(wire::RadioRole {})).await?;
    let briefing =
        receive(&mut client, |frame| if let Kind::Briefing(briefing) = frame { Some(briefing) } else { None });
    let setting = Briefing::try_from(briefing.await?)?.setting;
    let agent = options.speaking_agent(&message, &setting.society)?;
    let message = compose::portable(options.fill_in(message, agent, &setting.society)?);
    let text = if is_fipa { fipa::write(&message) } else { message.to_string() };
    Datagram::parse(text.as_bytes()).map_err(|reason| Error::bad_input(format!("MESSAGE: {reason}")))?;
    let speech = wire::Speech { agent: agent.map(|agent| agent.0), text: text.clone(), group: None };
    client.send(to_world::Kind::Say(speech)).await?;
    let said = receive(&mut client, |frame| if let Kind::Said(said) = frame { Some(said) } else { None }).await?;
    if !said.refusal.is_empty() {
        return Err(Error::failed(format!("the world refused: {}", said.refusal)));
    }
    Ok(Sent { message, text, client, setting })
}

impl Sent {
    /// The datagram that was sent.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The message in KQML's words.
    pub fn message(&self) -> &Message {
        &self.message
    }

    pub fn society(&self) -> &Society {
        &self.setting.society
    }

    /// Waits up to `patience` for the first reply, passes each to `on_reply`, and returns how many came. An order that
    /// is obeyed gets no reply, so only a question that gets none is an error.
    pub async fn await_replies(
        mut self,
        patience: Duration,
        mut on_reply: impl FnMut(&RadioMessage) -> Result<(), Error>,
    ) -> Result<usize, Error> {
        let mut deadline = Instant::now() + patience;
        let last_deadline = deadline + QUIET_AFTER_REPLY;
        let mut replies = 0;
        while let Ok(frame) = timeout_at(deadline, self.client.receive()).await {
            let traffic = match frame? {
                Kind::Traffic(traffic) => traffic,
                Kind::MatchEnd(_) => break,
                _ => continue,
            };
            for said in &traffic.transmissions {
                let mut heard = RadioMessage::sequenced(said, &self.setting);
                if self.is_answered_by(&heard) {
                    heard.is_unheard &= self.setting.society.agent_named(&self.message.shown("sender")).is_some();
                    on_reply(&heard)?;
                    replies += 1;
                    deadline = last_deadline.min(Instant::now() + QUIET_AFTER_REPLY);
                }
            }
        }
        if replies == 0 && self.message.performative().starts_with("ask") {
            return Err(Error::failed("nobody replied").help("agents reply only while they live and the match runs"));
        }
        Ok(replies)
    }

    /// A reply repeats the message's label, or is addressed to its sender in the same conversation.
    fn is_answered_by(&self, heard: &RadioMessage) -> bool {
        let sender = self.message.shown("sender");
        let conversation = self.message.shown("conversation-id");
        heard.parameter("in-reply-to") == self.message.shown("reply-with")
            || !conversation.is_empty()
                && heard.parameter("conversation-id") == conversation
                && heard.parameter("sender") != sender
                && heard.receivers(None).any(|name| name == sender)
    }
}

/// Skips frames until `pick` accepts one.
async fn receive<T>(client: &mut Client, pick: impl Fn(Kind) -> Option<T>) -> Result<T, Error> {
    let find = async {
        loop {
            if let Some(found) = pick(client.receive().await?) {
                return Ok(found);
            }
        }
    };
    timeout(HANDSHAKE_LIMIT, find).await.unwrap_or_else(|_| Err(Error::failed("the world did not answer")))
}
