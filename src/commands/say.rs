//! `muss say`

use std::{
    io::{IsTerminal, stdout},
    time::Duration,
};

use clap::Args;
use muss::Error;
use muss_inspection::say::{self, Sent};

use crate::{
    hosting::block_on,
    options::WorldOptions,
    terminal::{TerminalObserver, Transcript, print, print_json, tell},
};

const EXAMPLES: &str = r#"Examples:
  muss say '(ask-all :content "<position/>")' --association blue --wait
  muss say "(achieve :content \"<go-to pos_x='0' pos_z='0'/>\")" --as ada
  muss say "<help pos_x='10' pos_z='-4'/>" --association blue
  muss say '(cfp :conversation-id c1)' --term 'job(t1, 3, 4)' --association blue --wait
  muss say '(query-ref :receiver ada :content "<position/>")' --fipa --wait"#;

/// Send one message on the radio, as a guest or as an agent
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Say {
    /// KQML or FIPA ACL, whose missing fields are filled in, or a term or one XML element to tell
    #[arg(required_unless_present = "term")]
    message: Option<String>,

    /// The message's content, as a term such as 'job(t1, 3, 4)'
    #[arg(long, value_name = "TERM")]
    term: Option<String>,

    /// Send it in FIPA ACL's form, as is done anyway if it has an agent-identifier
    #[arg(long)]
    fipa: bool,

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
        let mut options = say::Options::new(self.message.as_deref().unwrap_or("(tell)"));
        options.term.clone_from(&self.term);
        options.is_fipa = self.fipa;
        options.association.clone_from(&self.association);
        options.speaker.clone_from(&self.speaker);
        options.expects_replies = self.wait;
        block_on(async {
            let sent = say::send(&self.world.target(), &options, &TerminalObserver::default()).await?;
            tell(&format!("sent {}", sent.text()));
            if self.wait { self.print_replies(sent).await } else { Ok(()) }
        })
    }

    async fn print_replies(&self, sent: Sent) -> Result<(), Error> {
        let mut transcript = Transcript::new(Some(sent.society()), stdout().is_terminal());
        let replies = sent.await_replies(self.timeout, |reply| {
            if self.json { print_json(&reply.json()) } else { print(&transcript.line(reply)) }
        });
        if replies.await? == 0 {
            tell("nobody replied, as is usual for news and for an order that is obeyed");
        }
        Ok(())
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim_end_matches('s').parse() {
        Ok(seconds @ 0.0..=3600.0) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds, up to 3600"),
    }
}
