//! Finds the radio's messages: live, or in a recording or a packet capture.

mod collector;
mod deduplicator;
mod files;
mod filter;
mod grouping;
mod live;
mod options;
mod pcap;
mod tuning;

pub use collector::{Counts, Sink};
pub use files::read_file;
pub use filter::Filter;
pub use live::Sniffer;
pub use options::Options;
