//! Fills in what a user's message lacks.

use muss_files::suggest;
use muss_laboratory::{Error, output::shell_word};
use muss_protocol::{
    AgentId, Society,
    kqml::{ALL, Element, Message, Value, fipa},
    link::Key,
};

const GUEST: &str = "guest";
/// The parameters whose value is a name, or a list of them.
const NAME_PARAMETERS: [&str; 8] =
    ["sender", "receiver", "association", "language", "ontology", "reply-with", "in-reply-to", "content"];

/// What to say, and as whom.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// KQML or FIPA ACL, whose missing fields are filled in, or a term or one XML element to tell.
    pub message: String,
    /// The message's content, such as `job(t1, 3, 4)`.
    pub term: Option<String>,
    /// Sends it in FIPA's form, even if it has no `agent-identifier`.
    pub is_fipa: bool,
    /// The group to speak on. By default it is the message's, or the agent's own.
    pub association: Option<String>,
    /// The agent to speak as. By default a guest speaks.
    pub speaker: Option<String>,
    /// Gives the message a `:reply-with` label, by which its replies are known.
    pub expects_replies: bool,
}

impl Options {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            term: None,
            is_fipa: false,
            association: None,
            speaker: None,
            expects_replies: false,
        }
    }

    /// Returns `None` for a guest.
    pub(super) fn speaking_agent(&self, message: &Message, society: &Society) -> Result<Option<AgentId>, Error> {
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

    pub(super) fn fill_in(
        &self,
        message: Message,
        agent: Option<AgentId>,
        society: &Society,
    ) -> Result<Message, Error> {
        let mut guest_names = (1..).map(|number| if number == 1 { GUEST.into() } else { format!("{GUEST}-{number}") });
        let sender = self.speaker.clone().or_else(|| guest_names.find(|name| society.agent_named(name).is_none()));
        let [a, b, c, d, ..] = Key::nonce().map_err(Error::failed)?;
        let is_xml = message.text("content").is_some_and(|content| Element::parse(content).is_ok());
        let defaults = [
            ("sender", sender),
            ("receiver", Some(ALL.into())),
            ("language", is_xml.then(|| "XML".into())),
            ("ontology", Some("muss".into())),
            ("reply-with", self.expects_replies.then(|| format!("say-{:08x}", u32::from_le_bytes([a, b, c, d])))),
        ];
        let association = Value::name(&self.association(&message, agent, society)?);
        let mut message = message.with("association", association);
        for (keyword, default) in defaults {
            if let Some(value) = default
                && message.get(keyword).is_none()
            {
                message = message.with(keyword, Value::name(&value));
            }
        }
        Ok(message)
    }

    /// The first of these that there is: the option's association, the message's, the speaker's, the receiver's, and
    /// the society's only one.
    fn association(&self, message: &Message, agent: Option<AgentId>, society: &Society) -> Result<String, Error> {
        let known = || society.associations().iter().map(|association| association.name.as_str());
        let named = |name| society.agent_named(name).or_else(|| society.agent_named(fipa::local_name(name)));
        let member = agent.or_else(|| named(message.text("receiver")?));
        let of_member = member.map(|member| society[society[member].association].name.as_str());
        let only_one = if known().len() == 1 { known().next() } else { None };
        match self.association.as_deref().or(message.text("association")).or(of_member).or(only_one) {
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
}

/// The same message in the form that every KQML library reads: no bare word beyond ASCII, and no backslash in XML.
pub(super) fn portable(mut message: Message) -> Message {
    for keyword in NAME_PARAMETERS {
        let value = match message.get(keyword) {
            Some(Value::String(xml))
                if keyword == "content" && !xml.contains("<![CDATA[") && Element::parse(xml).is_ok() =>
            {
                Value::String(xml.replace('\\', "&#92;"))
            }
            Some(value) => quote_non_ascii(value),
            None => continue,
        };
        message = message.with(keyword, value);
    }
    message
}

fn quote_non_ascii(value: &Value) -> Value {
    match value {
        Value::Word(word) if !word.is_ascii() => Value::String(word.clone()),
        Value::List(values) => Value::List(values.iter().map(quote_non_ascii).collect()),
        other => other.clone(),
    }
}
