//! Sends one message on a running world's radio, as a guest or as an agent, and waits for replies.

mod compose;

use std::{sync::Arc, time::Duration};

use muss_laboratory::{Error, Observer};
use muss_protocol::{
    Briefing, Setting, Society,
    kqml::Message,
    link::{Client, HANDSHAKE_LIMIT, Target},
    radio::Datagram,
    wire::{self, from_world::Kind, hello::Role, to_world},
};
use tokio::time::{Instant, timeout, timeout_at};

pub use self::compose::Options;
use crate::RadioMessage;

/// How long to wait for more replies after one has come. Agents answer within a tick or two of each other.
const QUIET_AFTER_REPLY: Duration = Duration::from_millis(500);

/// A message that the world has accepted, and the link on which its replies come.
pub struct Sent {
    message: Message,
    client: Client,
    setting: Arc<Setting>,
}

/// Fills in what the message lacks, and sends it.
pub async fn send(world: &Target, options: &Options, observer: &dyn Observer) -> Result<Sent, Error> {
    let message = compose::parse(&options.message, observer)?;
    let mut client = Client::connect(world, Role::Radio(wire::RadioRole {})).await?;
    let briefing =
        receive(&mut client, |frame| if let Kind::Briefing(briefing) = frame { Some(briefing) } else { None });
    let setting = Briefing::try_from(briefing.await?)?.setting;
    let agent = options.speaking_agent(&message, &setting.society)?;
    let message = compose::portable(options.fill_in(message, agent, &setting.society)?);
    let text = message.to_string();
    Datagram::parse(text.as_bytes()).map_err(|reason| Error::bad_input(format!("MESSAGE: {reason}")))?;
    client.send(to_world::Kind::Say(wire::Speech { agent: agent.map(|agent| agent.0), text, group: None })).await?;
    let said = receive(&mut client, |frame| if let Kind::Said(said) = frame { Some(said) } else { None }).await?;
    if !said.refusal.is_empty() {
        return Err(Error::failed(format!("the world refused: {}", said.refusal)));
    }
    Ok(Sent { message, client, setting })
}

impl Sent {
    /// The message as it was sent.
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
        let label = self.message.shown("reply-with");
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
                let heard = RadioMessage::sequenced(said, &self.setting);
                if heard.parameter("in-reply-to") == label {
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
