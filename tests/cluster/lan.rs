//! Hosts on a switch, each a network namespace. Nothing in them can reach this machine's own network.

use std::{
    process::{Child, Command, Stdio},
    sync::atomic::{AtomicU32, Ordering},
};

use serde_json::Value;

use crate::{
    outputs::{seats, tick},
    support::{Folder, MUSS, Running, can_run, wait_for},
};

/// Where a world on host 0 listens. Host N is 192.168.1.(20 + N) on its `eth0`.
pub(crate) const WORLD: &str = "192.168.1.20:7700";

pub(crate) struct Lan {
    pub folder: Folder,
    name: String,
    hosts: usize,
    /// The programs that delay links.
    delay_processes: Vec<Child>,
}

impl Lan {
    /// Returns `None` where this user cannot make namespaces.
    pub(crate) fn new(hosts: usize, folder: Folder) -> Option<Self> {
        static LANS_MADE: AtomicU32 = AtomicU32::new(0);
        if !can_run(&["ip", "-V"]) || !can_run(&["unshare", "--net", "nft", "list", "ruleset"]) {
            return None;
        }
        let name = format!("muss-{}-{}", std::process::id(), LANS_MADE.fetch_add(1, Ordering::Relaxed));
        let lan = Self { folder, name, hosts, delay_processes: Vec::new() };
        for namespace in lan.namespaces() {
            lan.folder.spawn("ip", &["netns", "add", &namespace]).finish().ok();
            lan.shell(&namespace, "ip link set lo up");
        }
        lan.add_network("eth0", "192.168.1");
        Some(lan)
    }

    /// Gives every host this interface, on a bridge of its own, with an address that begins with `subnet`.
    pub(crate) fn add_network(&self, interface: &str, subnet: &str) {
        self.on_switch(&format!("ip link add {interface} up type bridge"));
        for host in 0..self.hosts {
            let port = format!("{interface}-{host}");
            let namespace = self.namespace_of(host);
            self.on_switch(&format!(
                "ip link add {port} up master {interface} type veth peer name {interface} netns {namespace}"
            ));
            self.on(host, &format!("ip address add {subnet}.{}/24 dev {interface}", 20 + host));
            self.on(host, &format!("ip link set {interface} up"));
        }
    }

    fn namespace_of(&self, host: usize) -> String {
        format!("{}-{host}", self.name)
    }

    /// Returns the switch's namespace, and then each host's.
    fn namespaces(&self) -> impl Iterator<Item = String> {
        std::iter::once(self.name.clone()).chain((0..self.hosts).map(|host| self.namespace_of(host)))
    }

    fn shell(&self, namespace: &str, script: &str) {
        self.folder.spawn("ip", &["netns", "exec", namespace, "sh", "-ec", script]).finish().ok();
    }

    pub(crate) fn on(&self, host: usize, script: &str) {
        self.shell(&self.namespace_of(host), script);
    }

    pub(crate) fn on_switch(&self, script: &str) {
        self.shell(&self.name, script);
    }

    /// Replaces a host's firewall with one nftables rule on one hook.
    pub(crate) fn firewall(&self, host: usize, hook: &str, rule: &str) {
        let table = format!("table inet wall {{ chain only {{ type filter hook {hook} priority 0; {rule}; }}; }}");
        self.on(host, &format!("nft flush ruleset; nft '{table}'"));
    }

    /// Drops all of a host's packets. Its interface stays up, so neither end gets an error.
    pub(crate) fn cut_off(&self, host: usize) {
        self.on_switch(&format!("ip link set eth0-{host} nomaster"));
    }

    pub(crate) fn reconnect(&self, host: usize) {
        self.on_switch(&format!("ip link set eth0-{host} master eth0"));
    }

    /// Sends a host's packets, both ways, through wirefilter, which works where the kernel has no netem.
    pub(crate) fn delay(&mut self, host: usize, milliseconds: &str) {
        let near = format!("near{host}");
        let far = format!("far{host}");
        let hub = format!("hub{host}");
        self.on_switch(&format!(
            "ip link add slow{host} up type bridge; ip link set eth0-{host} master slow{host}
             ip tuntap add {near} mode tap; ip link set {near} up master slow{host}
             ip tuntap add {far} mode tap; ip link set {far} up master eth0"
        ));
        let socket = self.folder.path(&hub);
        self.start_delay_process(&format!("vde_switch --hub --tap {near} --sock {}", socket.display()));
        wait_for("the hub", || socket.join("ctl").exists().then_some(()));
        self.start_delay_process(&format!("wirefilter -v {}:tap://{far} -d {milliseconds}", socket.display()));
    }

    /// Starts a program on the switch. Its input is a pipe, because it runs only for as long as that is open.
    fn start_delay_process(&mut self, line: &str) {
        let mut command = Command::new("ip");
        command.args(["netns", "exec", &self.name]).args(line.split(' ')).stdin(Stdio::piped()).stdout(Stdio::null());
        self.delay_processes.push(command.spawn().unwrap());
    }

    /// Starts `muss` on a host.
    pub(crate) fn start(&self, host: usize, line: &str) -> Running {
        let namespace = self.namespace_of(host);
        let words = ["netns", "exec", &namespace, MUSS].into_iter().chain(line.split_whitespace());
        self.folder.spawn("ip", &words.collect::<Vec<_>>())
    }

    /// Starts an open world on host 0, and waits until it listens.
    pub(crate) fn start_world(&self, line: &str) -> Running {
        let mut world = self.start(0, &format!("world {line} --listen 0.0.0.0:7700 --open --json"));
        wait_for("the world to listen", || {
            assert!(!world.has_exited(), "{}", world.errors());
            world.errors().contains("waiting for").then_some(())
        });
        world
    }

    pub(crate) fn await_status(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let ask = || self.start(0, "status --json").finish().out;
        wait_for("the world's status", || serde_json::from_str(&ask()).ok().filter(&is_wanted))
    }

    pub(crate) fn await_tick(&self, wanted: u64) -> u64 {
        tick(&self.await_status(|status| tick(status) >= wanted))
    }

    /// Starts a node on each host but the world's. Neighbouring seats go to different hosts, so that nearly every
    /// message has to cross the network.
    pub(crate) fn start_nodes(&self, options: &str) -> Vec<Running> {
        let status = self.await_status(|_| true);
        let start = |host: usize| {
            let own_seats = seats(&status).skip(host - 1).step_by(self.hosts - 1);
            let names: String = own_seats.map(|seat| format!(" --name {}", seat["name"].as_str().unwrap())).collect();
            self.start(host, &format!("agent --world {WORLD} {options}{names}"))
        };
        (1..self.hosts).map(start).collect()
    }
}

impl Drop for Lan {
    fn drop(&mut self) {
        for process in &mut self.delay_processes {
            process.kill().ok();
            process.wait().ok();
        }
        for namespace in self.namespaces() {
            Command::new("ip").args(["netns", "delete", &namespace]).output().ok();
        }
    }
}
