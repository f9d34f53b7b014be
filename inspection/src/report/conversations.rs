//! The match's conversations, as sequence diagrams.

use muss_files::{Diagnostic, suggest};
use muss_protocol::{Setting, wire};

use crate::{
    RadioMessage, Recording, TransmissionReader,
    conversation::Conversations,
    diagram::Diagram,
    markup::{escaped, shortened},
};

/// The most that are drawn, unless they are chosen by name.
const MAX_DRAWN: usize = 20;
/// How many names are kept, to suggest one for a misspelt name.
const MAX_SUGGESTED: usize = 1000;
const NAME_COLUMNS: usize = 40;
const OPENING_COLUMNS: usize = 60;

pub(super) struct DrawnConversations {
    /// The names of those to draw. If there are none, the first ones are drawn.
    chosen: Vec<String>,
    reader: TransmissionReader,
    conversations: Conversations,
    drawn: Vec<Drawn>,
    /// The first names among those that are not drawn.
    others: Vec<String>,
}

struct Drawn {
    name: String,
    /// Whether it has a `:conversation-id`, and is not only a question and its replies.
    has_id: bool,
    opening: String,
    start: f64,
    end: f64,
    unheard: u64,
    diagram: Diagram,
}

impl DrawnConversations {
    pub(super) fn new(chosen: &[String]) -> Self {
        Self {
            chosen: chosen.into(),
            reader: TransmissionReader::default(),
            conversations: Conversations::default(),
            drawn: Vec::new(),
            others: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, said: &wire::Transmission, setting: &Setting) {
        // Most messages are agents' news, which is not worth parsing.
        let text = said.text.to_ascii_lowercase();
        if said.sender.is_some() && !text.contains("reply") && !text.contains("conversation-id") {
            return;
        }
        let heard = self.reader.read(said, setting);
        let Some(name) = self.conversations.name_of(&heard) else { return };
        let known = self.drawn.iter().position(|drawn| drawn.name == name);
        let Some(index) = known.or_else(|| self.begin(name, &heard)) else { return };
        let drawn = &mut self.drawn[index];
        drawn.end = heard.seconds;
        drawn.unheard += u64::from(heard.is_unheard);
        drawn.diagram.add(&heard, Some(&setting.society));
    }

    /// Starts a conversation's diagram, if it is to have one, and returns its index.
    fn begin(&mut self, name: String, first: &RadioMessage) -> Option<usize> {
        let has_id = !first.parameter("conversation-id").is_empty();
        let is_wanted = if self.chosen.is_empty() { self.make_room(has_id) } else { self.chosen.contains(&name) };
        if !is_wanted {
            self.leave_out(name);
            return None;
        }
        self.drawn.push(Drawn {
            name,
            has_id,
            opening: format!("{}: {} {}", first.parameter("sender"), first.performative(), first.readable_content()),
            start: first.seconds,
            end: first.seconds,
            unheard: 0,
            diagram: Diagram::default(),
        });
        Some(self.drawn.len() - 1)
    }

    /// Returns whether there is room for one more. One that has an id takes the place of one that has none.
    fn make_room(&mut self, has_id: bool) -> bool {
        if self.drawn.len() == MAX_DRAWN
            && has_id
            && let Some(index) = self.drawn.iter().rposition(|drawn| !drawn.has_id)
        {
            let replaced = self.drawn.remove(index);
            self.leave_out(replaced.name);
        }
        self.drawn.len() < MAX_DRAWN
    }

    fn leave_out(&mut self, name: String) {
        if self.others.len() < MAX_SUGGESTED && !self.others.contains(&name) {
            self.others.push(name);
        }
    }

    /// Fails if a chosen conversation was not found.
    pub(super) fn check(&self, recording: &Recording) -> Result<(), Diagnostic> {
        let is_missing = |name: &&String| self.drawn.iter().all(|drawn| drawn.name != **name);
        let Some(name) = self.chosen.iter().find(is_missing) else { return Ok(()) };
        let known = self.drawn.iter().map(|drawn| &drawn.name).chain(&self.others).map(String::as_str);
        Err(recording.diagnostic(format!("it has no conversation \"{name}\"")).help(suggest(name, known)))
    }

    /// `None` if the match has no conversation. The first that has an id is open, as is any that was chosen.
    pub(super) fn section(&self) -> Option<String> {
        let first = self.drawn.iter().find(|drawn| drawn.has_id).or(self.drawn.first())?;
        let details = |drawn: &Drawn| drawn.details(drawn.name == first.name || !self.chosen.is_empty());
        let mut section: String = self.drawn.iter().map(details).collect();
        if let Some(other) = self.others.first() {
            section += &format!("<p>There are more. To draw one, add --conversation {}.</p>\n", escaped(other));
        }
        Some(section)
    }
}

impl Drawn {
    fn details(&self, is_open: bool) -> String {
        let Self { name, opening, start, end, unheard, diagram, .. } = self;
        let messages = diagram.drawn() as u64 + diagram.left_out();
        let mut facts =
            format!("{start:.1} to {end:.1} s · {messages} message{}", if messages == 1 { "" } else { "s" });
        if *unheard > 0 {
            facts += &format!(" · {unheard} unheard");
        }
        if diagram.left_out() > 0 {
            facts += &format!(" · {} are not drawn", diagram.left_out());
        }
        format!(
            "<details{}><summary><b>{}</b> {} · {facts}</summary>\n{}</details>\n",
            if is_open { " open" } else { "" },
            shortened(name, NAME_COLUMNS),
            shortened(opening, OPENING_COLUMNS),
            diagram.element(),
        )
    }
}
