//! What a sniffer looks for, and what it writes.

use std::{
    net::{Ipv4Addr, SocketAddrV4},
    path::PathBuf,
};

use super::filter::Filter;

/// By default, every message is passed on and no file is written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    pub filter: Filter,
    /// Stops after this many messages.
    pub count: Option<u64>,
    /// Holds the messages back until the end, and then passes them on one conversation after another.
    pub by_conversation: bool,
    /// A packet capture to write the messages to.
    pub pcap: Option<PathBuf>,
    /// An SVG file in which to draw the messages as a sequence diagram.
    pub diagram: Option<PathBuf>,
    /// Listens to these groups and needs no world. Of a capture, reads only these groups.
    pub groups: Vec<SocketAddrV4>,
    /// The interface to listen on. By default it is the one that leads to the world, or loopback.
    pub interface: Option<Ipv4Addr>,
}
