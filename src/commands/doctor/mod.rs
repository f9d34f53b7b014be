//! `muss doctor`

mod causes;
mod devices;
mod network;

use std::net::Ipv4Addr;

use clap::Args;
use muss::Error;
use muss_files::printable;
use serde::Serialize;

use super::{WorldOptions, agent::interface};
use crate::{
    hosting::block_on,
    terminal::{print, print_json},
};

/// Test the link, multicast, graphics and gamepads, and say how to mend each
///
/// Run it on a node's machine while the world is up. It does not disturb a match.
#[derive(Args)]
#[command(after_help = "Example:\n  muss doctor --world 192.168.1.20:7700")]
pub(crate) struct Doctor {
    #[command(flatten)]
    world: WorldOptions,

    /// Try the radio on this interface, by name or IPv4 address [default: the link's]
    #[arg(long, value_parser = interface)]
    interface: Option<Ipv4Addr>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Ok,
    /// Something is missing that not everyone needs.
    Note,
    Failed,
}

#[derive(Serialize)]
struct Finding {
    check: &'static str,
    verdict: Verdict,
    found: String,
    cause: Option<String>,
    help: Option<String>,
}

impl Finding {
    fn new(check: &'static str, verdict: Verdict, found: impl Into<String>) -> Self {
        Self { check, verdict, found: found.into(), cause: None, help: None }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn print(&self) -> Result<(), Error> {
        let verdict = match self.verdict {
            Verdict::Ok => "ok",
            Verdict::Note => "note",
            Verdict::Failed => "FAILED",
        };
        print(&printable(&format!("{verdict:<7}{}: {}", self.check, self.found)))?;
        self.cause.iter().try_for_each(|cause| print(&printable(&format!("{:9}cause: {cause}", ""))))?;
        self.help.iter().try_for_each(|help| print(&printable(&format!("{:9}help: {help}", ""))))
    }
}

impl Doctor {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut findings = block_on(network::examine(&self.world.target(), self.interface))?;
        findings.extend(devices::examine());
        if self.json {
            print_json(&serde_json::json!({ "checks": findings }))?;
        } else {
            findings.iter().try_for_each(Finding::print)?;
        }
        match findings.iter().find(|finding| finding.verdict == Verdict::Failed) {
            Some(finding) => Err(Error::failed(format!("the {} check failed", finding.check))),
            None => Ok(()),
        }
    }
}
