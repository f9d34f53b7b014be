//! `muss doctor`

mod devices;

use std::net::Ipv4Addr;

use clap::Args;
use muss::Error;
use muss_files::printable;
use muss_inspection::doctor::{Finding, Verdict, examine_network};

use crate::{
    hosting::block_on,
    options::{WorldOptions, interface},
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

impl Doctor {
    pub(super) fn run(self) -> Result<(), Error> {
        let mut findings = block_on(examine_network(&self.world.target(), self.interface))?;
        findings.extend(devices::examine());
        if self.json {
            print_json(&serde_json::json!({ "checks": findings }))?;
        } else {
            for finding in &findings {
                print_finding(finding)?;
            }
        }
        match findings.iter().find(|finding| finding.verdict == Verdict::Failed) {
            Some(finding) => Err(Error::failed(format!("the {} check failed", finding.check))),
            None => Ok(()),
        }
    }
}

fn print_finding(finding: &Finding) -> Result<(), Error> {
    let verdict = match finding.verdict {
        Verdict::Ok => "ok",
        Verdict::Note => "note",
        Verdict::Failed => "FAILED",
    };
    print(&printable(&format!("{verdict:<7}{}: {}", finding.check, finding.found)))?;
    if let Some(cause) = &finding.cause {
        print(&printable(&format!("{:9}cause: {cause}", "")))?;
    }
    if let Some(help) = &finding.help {
        print(&printable(&format!("{:9}help: {help}", "")))?;
    }
    Ok(())
}
