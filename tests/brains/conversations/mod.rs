//! The libraries of conversations, with each role in each language.
//!
//! A test's brain reports with a `report` message, which the test reads where it is sent and no loss can hide it.

mod auction;
mod contract_net;
mod example;
mod loading;
mod request;
mod subscribe;

use std::collections::BTreeSet;

use muss_protocol::kqml::{Element, Message, Term};

use crate::{Play, Scene};

#[derive(Clone, Copy, Debug)]
enum Language {
    Lua,
    Rules,
    AgentSpeak,
}

const LANGUAGES: [Language; 3] = [Language::Lua, Language::Rules, Language::AgentSpeak];

fn pairings() -> impl Iterator<Item = (Language, Language)> + Clone {
    LANGUAGES.into_iter().flat_map(|one| LANGUAGES.map(|other| (one, other)))
}

/// One role in each language. Each has `report`, and the Lua has the library as `library`.
struct Role<'a> {
    library: &'a str,
    lua: &'a str,
    rules: &'a str,
    agentspeak: &'a str,
}

impl Role<'_> {
    fn source(&self, language: Language) -> (&'static str, String) {
        let Self { library, lua, rules, agentspeak } = self;
        match language {
            Language::Lua => (
                "lua",
                format!(
                    "local library, reports = require('muss.{library}'), {{}}
                    local function report(...) table.insert(reports, {{ performative = 'report', term = {{ ... }} }}) end
                    local each = function(know) end
                    {lua}
                    return function(know)
                      each(know)
                      local send = library.step(know)
                      for _, message in ipairs(reports) do table.insert(send, message) end
                      reports = {{}}
                      return {{ send = send }}
                    end"
                ),
            ),
            Language::AgentSpeak => (
                "asl",
                format!(
                    "{{ include(\"muss/{library}.asl\") }} +!report(Term) <- .send(all, report, Term).
                    +!report(Name, Parts) <- .replace(Name, no_, \"no-\", Text); Term =.. [Text, Parts, []]; !report(Term).
                    {agentspeak}"
                ),
            ),
            Language::Rules => (
                "clp",
                format!(
                    "; muss rules, version 2\n(require muss.{library})
                    (deffunction report ($?words) (assert (say report all ?words)))\n{rules}"
                ),
            ),
        }
    }
}

impl Scene {
    /// Ten decisions a second, as usual, in a third of the ticks.
    fn with_loss(loss: f32) -> Self {
        Self::default().level("size = { 40, 40 }").and(&format!("tick_rate = 10, radio = {{ loss = {loss} }}"))
    }

    /// Adds an agent at (`x`, 0).
    fn playing(self, name: &str, x: f32, role: &Role, language: Language) -> Self {
        let (extension, source) = role.source(language);
        let file = format!("{name}.{extension}");
        self.file(&file, &source).blue(name, [x, 0.0], &format!("brain = '{file}', decide_every = 1, health = 5"))
    }

    /// Adds an enemy that kills the agent at (`x`, 0) when [`Play::kill`] tells it to.
    fn aiming_at(self, x: f32) -> Self {
        self.red("gun", [x, -2.0], "ammo = 1")
    }
}

impl Play {
    fn kill(&mut self, name: &str) -> &mut Self {
        assert!(self.hold("gun", crate::scene::shoot()).until(1.0, |play| !play.summary(name).alive));
        self
    }

    /// Each message that was sent, with its term.
    fn terms(&self) -> impl Iterator<Item = (Message, Term)> {
        let read = |text: &String| {
            let message = Message::parse(text).unwrap();
            let term = Term::from_element(&Element::parse(message.text("content")?).ok()?)?;
            Some((message, term))
        };
        self.messages.iter().filter_map(read)
    }

    fn reports(&self, name: &str) -> Vec<String> {
        assert_eq!(self.summary(name).fault, None);
        let own =
            self.terms().filter(|(message, _)| message.performative() == "report" && message.sender() == Some(name));
        own.map(|(_, term)| term.to_string()).collect()
    }

    fn sorted_reports(&self, name: &str) -> Vec<String> {
        let mut reports = self.reports(name);
        reports.sort();
        reports
    }

    /// Plays until an agent has made this many reports.
    fn await_reports(&mut self, name: &str, count: usize, seconds: u32) -> &mut Self {
        let sent = format!("(report :sender {name} ");
        for _ in 0..seconds {
            if self.wait(1.0).messages_with(&sent).len() >= count {
                return self;
            }
        }
        panic!("{name} reported only {:?}", self.reports(name));
    }

    /// The messages of all conversations, as `SENDER ACT RECEIVER TERM`, each where it was first sent.
    fn transcript(&self, protocol: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for (message, term) in self.terms().filter(|(message, _)| message.performative() != "report") {
            assert!(
                message.get("conversation-id").is_some() && message.text("protocol") == Some(protocol),
                "{message}"
            );
            lines.push(format!(
                "{} {} {} {term}",
                message.shown("sender"),
                message.performative(),
                message.shown("receiver")
            ));
        }
        let mut seen = BTreeSet::new();
        lines.retain(|line| seen.insert(line.clone()));
        lines
    }

    /// Speaks to an agent as a guest that has no library. The term has a name and at most one number.
    fn guest_says(&mut self, act: &str, to: &str, id: &str, name: &str, number: Option<f64>) -> &mut Self {
        let term = Term::Structure(name.into(), number.map(Term::Number).into_iter().collect());
        let envelope = format!(":receiver {to} :association blue :conversation-id {id}");
        self.say(act, "guest", &envelope, &term.to_element().to_string()).wait(0.5)
    }
}
