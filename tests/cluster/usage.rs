//! What a process holds and does, as Linux reports it.

use std::fs;

use crate::support::Running;

#[derive(Debug)]
pub(crate) struct Usage {
    /// Resident memory, without the program's own code, which is paged in as it is first used.
    pub memory_kib: u64,
    pub descriptors: usize,
    pub threads: u64,
    /// The sum of its CPU time and its wake-ups, which stays the same only while the process sleeps.
    pub activity: u64,
}

impl Usage {
    pub(crate) fn of(process: &Running) -> Self {
        let read = |file| fs::read_to_string(format!("/proc/{}/{file}", process.id())).unwrap();
        let status = read("status");
        let stat = read("stat");
        let field = |name: &str| -> u64 {
            let value = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
            value.split_whitespace().next().unwrap().parse().unwrap()
        };
        let user_and_system = stat.rsplit_once(')').unwrap().1.split_whitespace().skip(11).take(2);
        let cpu: u64 = user_and_system.map(|time| time.parse::<u64>().unwrap()).sum();
        Self {
            memory_kib: field("RssAnon:"),
            descriptors: fs::read_dir(format!("/proc/{}/fd", process.id())).unwrap().count(),
            threads: field("Threads:"),
            activity: cpu + field("voluntary_ctxt_switches:"),
        }
    }
}
