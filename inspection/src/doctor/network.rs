//! Tests the link, and multicast in both directions.

use std::{
    io::ErrorKind,
    net::{Ipv4Addr, SocketAddrV4},
    time::Duration,
};

use muss_laboratory::Error;
use muss_protocol::{
    Invalid,
    link::{self, Client, DEFAULT_ADDRESS, Target},
    radio::{Probe, draw_groups},
    wire::{self, from_world, hello::Role, to_world},
};
use tokio::time::timeout;

use super::{
    causes::{self, Cause, MulticastTest},
    finding::{Finding, Verdict},
};

/// A test takes about a second.
const TEST_LIMIT: Duration = Duration::from_secs(15);

/// Tests the link, and multicast on `interface` or else on the link's. It does not disturb a match.
pub async fn examine_network(target: &Target, interface: Option<Ipv4Addr>) -> Result<Vec<Finding>, Error> {
    let test = timeout(TEST_LIMIT, try_with_world(target, interface)).await;
    match test.unwrap_or(Err(link::Error::Silent)) {
        Ok(test) => {
            let found = format!("the world at {} answers, from {}", target.address, causes::describe(test.local));
            Ok(vec![Finding::new("link", Verdict::Ok, found), judge_multicast(&test)])
        }
        Err(error @ link::Error::BadAddress(_)) => Err(error.into()),
        Err(error) => {
            Ok(vec![explain_link_error(&error, target), try_alone(interface.unwrap_or(Ipv4Addr::LOCALHOST)).await?])
        }
    }
}

async fn try_with_world(target: &Target, interface: Option<Ipv4Addr>) -> Result<MulticastTest, link::Error> {
    let mut client = Client::connect(target, Role::Probe(wire::ProbeRole {})).await?;
    let from_world::Kind::ProbeInvitation(invitation) = client.receive().await? else {
        return Err(Invalid("answer to a doctor").into());
    };
    let group = invitation.group.parse().ok().filter(|group: &SocketAddrV4| group.ip().is_multicast());
    let interface = interface.unwrap_or(client.interface());
    let mut probe = Probe::of_doctor(group.ok_or(Invalid("group"))?, interface);
    probe.ping().await;
    client.send(to_world::Kind::Pinged(wire::Pinged {})).await?;
    let from_world::Kind::ProbeCount(there) = client.receive().await? else {
        return Err(Invalid("answer to a doctor").into());
    };
    let (local, dialled) = client.ends();
    Ok(MulticastTest {
        interface,
        local,
        dialled,
        world: invitation.world_address.parse().map_err(|_| Invalid("address"))?,
        seen_as: invitation.client_address.parse().map_err(|_| Invalid("address"))?,
        radio_by_link: invitation.radio_by_link,
        here: probe.count(),
        there,
    })
}

fn judge_multicast(test: &MulticastTest) -> Finding {
    let found = format!(
        "on {}, {} of {pings} pings reached the world and {} of {pings} came from it",
        causes::describe(test.interface.into()),
        test.there.other,
        test.here.other,
        pings = Probe::PINGS
    );
    match test.there.other.min(test.here.other) {
        _ if test.radio_by_link => Finding::new(
            "multicast",
            Verdict::Ok,
            format!("not needed, as this world's radio travels by the link; {found}"),
        ),
        Probe::PINGS => Finding::new("multicast", Verdict::Ok, found),
        0 => with_cause(Finding::new("multicast", Verdict::Failed, found), test.cause()),
        _ => Finding::new("multicast", Verdict::Note, found)
            .help("the link repairs what is lost, at one more round trip in that tick; a cable loses less than Wi-Fi"),
    }
}

/// Without a world, a machine can still show that it hears itself.
async fn try_alone(interface: Ipv4Addr) -> Result<Finding, Error> {
    let mut probe = Probe::of_doctor(draw_groups(1).map_err(Error::failed)?[0], interface);
    probe.ping().await;
    let count = probe.count();
    let name = causes::describe(interface.into());
    let found = format!("on {name}, this machine heard {} of its own {} pings", count.own, Probe::PINGS);
    Ok(match causes::on_one_machine("this machine", &count) {
        Some(cause) => with_cause(Finding::new("multicast", Verdict::Failed, found), cause),
        None => Finding::new("multicast", Verdict::Ok, found),
    })
}

fn with_cause(finding: Finding, Cause { what, remedy }: Cause) -> Finding {
    Finding { cause: Some(what), ..finding.help(remedy) }
}

fn explain_link_error(error: &link::Error, target: &Target) -> Finding {
    let finding = Finding::new("link", Verdict::Failed, error.to_string());
    let link::Error::Unreachable { cause, .. } = error else {
        return finding.help("check that this is a world's address, with the same release of muss and the right key");
    };
    match cause.kind() {
        ErrorKind::ConnectionRefused if target.address == DEFAULT_ADDRESS => {
            Finding { verdict: Verdict::Note, ..finding }
                .help("to test the way to a world, start one with `muss world`, or name one with --world")
        }
        ErrorKind::ConnectionRefused => finding.help(
            "start the world there with --listen 0.0.0.0:PORT, since it listens on loopback by default; \
             if it is in a container, publish that port",
        ),
        ErrorKind::TimedOut | ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable => finding
            .help("check the address, and that the firewall on the world's machine lets TCP in on the world's port"),
        _ => finding.help("check the host's name, or give its address"),
    }
}
