//! `muss say`

use std::{
    io::{IsTerminal, stdout},
    time::Duration,
};

use clap::Args;
use muss::Error;
use muss_files::{suggest, typography_advice};
use muss_protocol::{
    AgentId, Briefing, Setting, Society,
    kqml::{ALL, Element, Message, Value},
    link::{Client, HANDSHAKE_LIMIT, Key},
    radio::{Datagram, MAX_MESSAGE_BYTES},
    wire::{self, from_world::Kind, hello::Role, to_world},
};
use tokio::time::{Instant, timeout, timeout_at};

use super::{WorldOptions, shell_word};
use crate::{
    hosting::block_on,
    inspection::{Heard, Transcript},
    terminal::{print, print_json, tell},
};

const EXAMPLES: &str = r#"Examples:
  muss say '(ask-all :content "<position/>")' --association blue --wait
  muss say "(achieve :content \"<go-to pos_x='0' pos_z='0'/>\")" --as ada
  muss say "<help pos_x='10' pos_z='-4'/>" --association blue"#;

const GUEST: &str = "guest";
/// Agents answer within a tick or two of each other.
const QUIET_AFTER_REPLY: Duration = Duration::from_millis(500);
/// The parameters whose value is a name, or a list of them.
const NAMES: [&str; 8] =
    ["sender", "receiver", "association", "language", "ontology", "reply-with", "in-reply-to", "content"];

/// Send one message on the radio, as a guest or as an agent
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Say {
    /// KQML, whose missing fields are filled in, or one XML element to tell
    message: String,

    /// The group to speak on [default: the message's, or the agent's own]
    #[arg(long, value_name = "NAME")]
    association: Option<String>,

    /// Speak as this agent; on a keyed world that takes its side's key
    #[arg(long = "as", value_name = "NAME")]
    speaker: Option<String>,

    /// Print the replies
    #[arg(long)]
    wait: bool,

    /// How long to wait for the first reply
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = seconds, requires = "wait")]
    timeout: Duration,

    /// Print the replies as JSON, one a line
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    world: WorldOptions,
}

impl Say {
    pub(super) fn run(self) -> Result<(), Error> {
        let message = read(&self.message)?;
        block_on(async {
            let mut client = Client::connect(&self.world.target(), Role::Radio(wire::RadioRole {})).await?;
            let briefing = expect(&mut client, |kind| if let Kind::Briefing(it) = kind { Some(it) } else { None });
            let setting = Briefing::try_from(briefing.await?)?.setting;
            let agent = self.agent(&message, &setting.society)?;
            let message = portable(self.fill_in(message, agent, &setting.society)?);
            let text = message.to_string();
            Datagram::parse(text.as_bytes()).map_err(|reason| Error::bad_input(format!("MESSAGE: {reason}")))?;
            let speech = wire::Speech { agent: agent.map(|agent| agent.0), text: text.clone(), group: None };
            client.send(to_world::Kind::Say(speech)).await?;
            let said = expect(&mut client, |kind| if let Kind::Said(it) = kind { Some(it) } else { None }).await?;
            if !said.refusal.is_empty() {
                return Err(Error::failed(format!("the world refused: {}", said.refusal)));
            }
            tell(&format!("sent {text}"));
            if self.wait { self.print_replies(&mut client, &message, &setting).await } else { Ok(()) }
        })
    }

    fn agent(&self, message: &Message, society: &Society) -> Result<Option<AgentId>, Error> {
        match (self.speaker.as_deref(), message.sender()) {
            (Some(name), Some(sender)) if name != sender => {
                Err(Error::bad_input(format!("--as is \"{name}\", but the message's :sender is \"{sender}\"")))
            }
            (Some(name), _) => society.agent_named(name).map(Some).ok_or_else(|| {
                let known = society.members().iter().map(|member| member.name.as_str());
                Error::bad_input(format!("--as: there is no agent \"{name}\"")).help(suggest(name, known))
            }),
            (None, Some(sender)) if society.agent_named(sender).is_some() => {
                let error = Error::bad_input(format!("\"{sender}\" is an agent, and a guest may not use its name"));
                Err(error.help(format!("speak as that agent with --as {}", shell_word(sender))))
            }
            (None, _) => Ok(None),
        }
    }

    fn fill_in(&self, message: Message, agent: Option<AgentId>, society: &Society) -> Result<Message, Error> {
        let mut guest_names = (1..).map(|number| if number == 1 { GUEST.into() } else { format!("{GUEST}-{number}") });
        let sender = self.speaker.clone().or_else(|| guest_names.find(|name| society.agent_named(name).is_none()));
        let [a, b, c, d, ..] = Key::nonce().map_err(Error::failed)?;
        let is_xml = message.text("content").is_some_and(|content| Element::parse(content).is_ok());
        let defaults = [
            ("sender", sender),
            ("receiver", Some(ALL.into())),
            ("language", is_xml.then(|| "XML".into())),
            ("ontology", Some("muss".into())),
            ("reply-with", self.wait.then(|| format!("say-{:08x}", u32::from_le_bytes([a, b, c, d])))),
        ];
        let association = Value::name(&self.association(&message, agent, society)?);
        Ok(defaults.into_iter().fold(message.with("association", association), |message, (keyword, value)| match value
            .filter(|_| message.get(keyword).is_none())
        {
            Some(value) => message.with(keyword, Value::name(&value)),
            None => message,
        }))
    }

    /// Failing all else, it is that of the agent who is spoken to, or the only one that there is.
    fn association(&self, message: &Message, agent: Option<AgentId>, society: &Society) -> Result<String, Error> {
        let known = || society.associations().iter().map(|association| association.name.as_str());
        let member = agent.or_else(|| society.agent_named(message.text("receiver")?));
        let name = (self.association.as_deref().or(message.text("association")))
            .or(member.map(|member| society[society[member].association].name.as_str()))
            .or(known().next().filter(|_| known().len() == 1));
        match name {
            Some(name) if society.association_named(name).is_some() => Ok(name.into()),
            Some(name) => {
                Err(Error::bad_input(format!("there is no association \"{name}\"")).help(suggest(name, known())))
            }
            None => {
                let example = shell_word(known().next().unwrap_or_default());
                Err(Error::bad_input("the message names no association")
                    .help(format!("add one, as in --association {example}")))
            }
        }
    }

    /// An order that is obeyed gets no reply, so only a question that gets none is a failure.
    async fn print_replies(&self, client: &mut Client, asked: &Message, setting: &Setting) -> Result<(), Error> {
        let mut transcript = Transcript::new(Some(&setting.society), stdout().is_terminal());
        let (mut limit, mut is_answered) = (Instant::now() + self.timeout, false);
        let last_limit = limit + QUIET_AFTER_REPLY;
        while let Ok(frame) = timeout_at(limit, client.receive()).await {
            let traffic = match frame? {
                Kind::Traffic(traffic) => traffic,
                Kind::MatchEnd(_) => break,
                _ => continue,
            };
            let heard = traffic.transmissions.iter().map(|said| Heard::sequenced(said, setting));
            for reply in heard.filter(|heard| heard.parameter("in-reply-to") == asked.shown("reply-with")) {
                if self.json { print_json(&reply.json()) } else { print(&transcript.line(&reply)) }?;
                (limit, is_answered) = (last_limit.min(Instant::now() + QUIET_AFTER_REPLY), true);
            }
        }
        if !is_answered && asked.performative().starts_with("ask") {
            return Err(Error::failed("nobody replied").help("agents reply only while they live and the match runs"));
        }
        if !is_answered {
            tell("nobody replied, as is usual for news and for an order that is obeyed");
        }
        Ok(())
    }
}

fn read(text: &str) -> Result<Message, Error> {
    // Its spaces and entities may shrink, so only what is far too long is refused before it is read.
    if text.len() > 10 * MAX_MESSAGE_BYTES {
        return Err(Error::bad_input(format!("MESSAGE: a message may have at most {MAX_MESSAGE_BYTES} bytes")));
    }
    if Element::parse(text).is_ok_and(|element| element.name != "msg") {
        return read("(tell)").map(|message| message.with("content", Value::String(text.trim().into())));
    }
    let message = Message::parse(text).map_err(|reason| {
        let help = typography_advice(text).unwrap_or("write KQML, as in '(ask-all :content \"<position/>\")'");
        Error::bad_input(format!("MESSAGE: {reason}")).help(help)
    })?;
    if let Some(Value::Word(word)) = message.get("content") {
        typography_advice(word)
            .into_iter()
            .for_each(|advice| tracing::warn!("MESSAGE: :content is no string; {advice}"));
    }
    Ok(message)
}

/// The same message in the form that every KQML library reads: no bare word beyond ASCII, and no backslash in XML.
fn portable(message: Message) -> Message {
    NAMES.into_iter().fold(message, |message, keyword| match message.get(keyword) {
        Some(Value::String(xml))
            if keyword == "content" && !xml.contains("<![CDATA[") && Element::parse(xml).is_ok() =>
        {
            let content = Value::String(xml.replace('\\', "&#92;"));
            message.with(keyword, content)
        }
        Some(value) => {
            let value = quoted(value);
            message.with(keyword, value)
        }
        None => message,
    })
}

fn quoted(value: &Value) -> Value {
    match value {
        Value::Word(word) if !word.is_ascii() => Value::String(word.clone()),
        Value::List(values) => Value::List(values.iter().map(quoted).collect()),
        other => other.clone(),
    }
}

/// The first frame that `pick` takes.
async fn expect<T>(client: &mut Client, pick: impl Fn(Kind) -> Option<T>) -> Result<T, Error> {
    let find = async {
        loop {
            if let Some(found) = pick(client.receive().await?) {
                return Ok(found);
            }
        }
    };
    timeout(HANDSHAKE_LIMIT, find).await.unwrap_or_else(|_| Err(Error::failed("the world did not answer")))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim_end_matches('s').parse() {
        Ok(seconds @ 0.0..=3600.0) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds, up to 3600"),
    }
}
