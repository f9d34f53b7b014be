//! Why multicast did not pass, from what both ends saw.

use std::{
    fs,
    net::{IpAddr, Ipv4Addr},
    path::Path,
};

use if_addrs::{IfAddr, Interface};
use muss_protocol::{
    radio::{PORTS, interface_towards},
    wire::ProbeCount,
};

const LINK_FALLBACK: &str = "or leave it: the link carries the radio, and the match is the same";

/// What this machine and the world saw when they sent each other pings.
pub(super) struct MulticastTest {
    /// Where this machine's multicast was tried.
    pub interface: Ipv4Addr,
    /// The link's ends, as this machine sees them.
    pub local: IpAddr,
    pub dialled: IpAddr,
    /// The same ends, as the world sees them.
    pub seen_as: IpAddr,
    pub world: IpAddr,
    pub radio_by_link: bool,
    /// The pings that this machine heard.
    pub here: ProbeCount,
    /// The pings that the world heard.
    pub there: ProbeCount,
}

pub(super) struct Cause {
    pub what: String,
    pub remedy: String,
}

fn cause(what: String, remedy: &str) -> Cause {
    Cause { what, remedy: format!("{remedy}; {LINK_FALLBACK}") }
}

impl MulticastTest {
    /// The surest explanation comes first.
    pub(super) fn cause(&self) -> Cause {
        self.address_translation()
            .or_else(|| self.wrong_interface())
            .or_else(|| on_one_machine("this machine", &self.here))
            .or_else(|| on_one_machine("the world's machine", &self.there))
            .or_else(|| self.router())
            .unwrap_or_else(|| self.in_between())
    }

    fn address_translation(&self) -> Option<Cause> {
        let Self { local, dialled, seen_as, world, .. } = self;
        if world != dialled {
            let what = format!(
                "{dialled} is forwarded to {world}, as a port that Docker publishes is, and multicast does not follow"
            );
            return Some(cause(what, "run nodes on the world's Docker network, or the world with --network host"));
        }
        if seen_as == local {
            return None;
        }
        let what = format!(
            "the world sees {local} as {seen_as}, so this is behind NAT, as on a Docker bridge, in a virtual machine or \
             in WSL"
        );
        Some(cause(what, "run this container with --network host, or give the virtual machine a bridged network"))
    }

    fn wrong_interface(&self) -> Option<Cause> {
        if self.local.is_ipv6() {
            let what = "the link is IPv6, and the radio's groups are IPv4".into();
            return Some(cause(what, "give --world the world's IPv4 address"));
        }
        if self.interface == interface_towards(self.local) {
            return None;
        }
        let chosen = describe(self.interface.into());
        let linked = describe(self.local);
        let what = format!("the interface {chosen} does not lead to the world, and {linked} does");
        Some(cause(what, "drop --interface"))
    }

    fn router(&self) -> Option<Cause> {
        let IfAddr::V4(own) = interface_at(self.local)?.addr else { return None };
        let IpAddr::V4(world) = self.world else { return None };
        if own.ip & own.netmask == world & own.netmask {
            return None;
        }
        let what = format!(
            "{world} is outside the subnet of the interface {}, and multicast crosses no router, VPN or Docker bridge",
            describe(self.local)
        );
        Some(cause(what, "put both machines on one subnet, and give --world the world's address there"))
    }

    /// The cause when each machine hears itself, but not the other.
    fn in_between(&self) -> Cause {
        let is_linux = cfg!(target_os = "linux");
        let is_wireless = |name: &String| is_linux && Path::new("/sys/class/net").join(name).join("wireless").exists();
        let is_wsl = is_linux && fs::read_to_string("/proc/version").is_ok_and(|version| version.contains("microsoft"));
        match (self.there.other, self.here.other, interface_at(self.local).map(|interface| interface.name)) {
            (1.., ..) => firewall("this machine", "from other machines"),
            (_, 1.., _) => firewall("the world's machine", "from other machines"),
            (.., Some(name)) if is_wireless(&name) => cause(
                format!("the interface {name} is Wi-Fi, and many access points drop multicast"),
                "use a cable, or turn off the access point's client isolation",
            ),
            _ if is_wsl => cause("WSL often drops multicast".into(), "run muss outside WSL"),
            _ => cause(
                "the network between the machines drops it, as overlay and cloud networks and some switches do, or \
                 both firewalls do"
                    .into(),
                &format!("{} on both; on a switch, turn IGMP snooping off or its querier on", firewall_advice()),
            ),
        }
    }
}

/// What keeps a machine from hearing its own pings, if anything does.
pub(super) fn on_one_machine(machine: &str, count: &ProbeCount) -> Option<Cause> {
    match count {
        ProbeCount { own: 1.., .. } => None,
        ProbeCount { error, .. } if error.is_empty() => Some(firewall(machine, "even from itself")),
        ProbeCount { error, .. } => Some(cause(
            format!("the firewall or the interface of {machine} refuses multicast: {error}"),
            &format!("{} there, outgoing too, and check that the interface is up", firewall_advice()),
        )),
    }
}

fn firewall(machine: &str, senders: &str) -> Cause {
    let remedy = format!("{} there, as with `ufw allow in proto udp to 239.0.0.0/8`", firewall_advice());
    cause(format!("a firewall on {machine} drops multicast {senders}"), &remedy)
}

fn firewall_advice() -> String {
    format!("allow UDP to 239.0.0.0/8 on ports {} to {}", PORTS.start, PORTS.end - 1)
}

fn interface_at(address: IpAddr) -> Option<Interface> {
    if_addrs::get_if_addrs().ok()?.into_iter().find(|interface| interface.ip() == address)
}

/// One of this machine's addresses, with its interface's name.
pub(super) fn describe(address: IpAddr) -> String {
    interface_at(address).map_or(address.to_string(), |interface| format!("{} ({address})", interface.name))
}
