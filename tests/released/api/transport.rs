//! The modules of `muss_protocol` for the link, the radio and recordings.

mod link {
    use std::{
        fmt::Debug,
        io,
        net::{IpAddr, Ipv4Addr},
        time::Duration,
    };

    use muss_protocol::{
        link::{
            Client, DEFAULT_ADDRESS, Error, FrameReader, HANDSHAKE_LIMIT, HEARTBEAT_INTERVAL, Key, MAX_FRAME_BYTES,
            Target, VERSION, encode, tune,
        },
        wire,
        wire::{from_world, hello::Role, to_world},
    };
    use prost::Message;
    use tokio::net::TcpStream;

    fields! {
        Target { address: String, key: Option<Key> }
    }

    variants! {
        Error {
            Unreachable { address: String, cause: io::Error }, BadAddress { 0: String },
            Refused { reason: String, for_now: bool }, KeyNeeded, Closed, Silent, Broken { 0: io::Error },
            TooLarge { length: usize, limit: usize }, TooManyParts { limit: usize },
            Garbled { 0: prost::DecodeError }, Invalid { 0: muss_protocol::Invalid },
        }
    }

    implements! {
        Target: Clone, Debug;
        Client: Debug;
        FrameReader<&'static [u8]>: Debug;
        Key: Clone, PartialEq;
        Key: Debug;
        Error: std::error::Error;
    }

    items! {
        Client::welcome: fn(&Client) -> &wire::Welcome;
        Client::ends: fn(&Client) -> (IpAddr, IpAddr);
        Client::interface: fn(&Client) -> Ipv4Addr;
        tune: fn(&TcpStream) -> io::Result<()>;
        FrameReader::new: fn(&'static [u8]) -> FrameReader<&'static [u8]>;
        Key::new: fn(&str) -> Key;
        Key::generate: fn() -> io::Result<Key>;
        Key::nonce: fn() -> io::Result<[u8; 16]>;
        Key::reveal: fn(&Key) -> &str;
        Key::prove: fn(&Key, &[u8]) -> Vec<u8>;
        Key::accepts: fn(&Key, &[u8], &[u8]) -> bool;
        VERSION: u32;
        DEFAULT_ADDRESS: &str;
        MAX_FRAME_BYTES: usize;
        HEARTBEAT_INTERVAL: Duration;
        HANDSHAKE_LIMIT: Duration;
        Error::is_passing: fn(&Error) -> bool;
    }

    async fn _client_connect(target: &Target, role: Role) -> Result<Client, Error> {
        Client::connect(target, role).await
    }

    async fn _client_send(this: &mut Client, frame: to_world::Kind) -> Result<(), Error> {
        Client::send(this, frame).await
    }

    async fn _client_receive(this: &mut Client) -> Result<from_world::Kind, Error> {
        Client::receive(this).await
    }

    fn _encode(frame: &impl Message) -> Vec<u8> {
        encode(frame)
    }

    async fn _frame_reader_next<M: Message + Default>(
        this: &mut FrameReader<&'static [u8]>,
        limit: usize,
    ) -> Result<M, Error> {
        FrameReader::next(this, limit).await
    }
}

mod radio {
    use std::{
        fmt::Debug,
        io,
        net::{IpAddr, Ipv4Addr, SocketAddr, SocketAddrV4},
    };

    use muss_protocol::{
        Vec2,
        kqml::{Element, Message, SyntaxError},
        radio::{
            Datagram, Hash, Located, MAX_MESSAGE_BYTES, Mailbox, Malformed, PORTS, Probe, Receiver, Transmitter,
            draw_groups, hash, interface_towards,
        },
        wire,
    };

    fields! {
        Located<'static> { element: &'static str, detail: Option<(&'static str, &'static str)>, place: Vec2 }
    }

    variants! {
        Malformed { TooLong, NotUtf8 { 0: usize }, Syntax { 0: SyntaxError } }
    }

    implements! {
        Malformed: Clone, PartialEq, std::error::Error;
        Datagram: Debug;
        Transmitter: Debug;
        Mailbox: Debug;
        Receiver: Debug;
        Located<'static>: Copy, Debug, PartialEq;
        Located<'static>: std::fmt::Display;
    }

    items! {
        MAX_MESSAGE_BYTES: usize;
        hash: fn(&[u8]) -> Hash;
        Datagram::parse: fn(&[u8]) -> Result<Datagram, Malformed>;
        Datagram::text: fn(&Datagram) -> &str;
        Datagram::hash: fn(&Datagram) -> &Hash;
        Datagram::message: fn(&Datagram) -> &Message;
        Datagram::sender: fn(&Datagram) -> Option<&str>;
        Datagram::association: fn(&Datagram) -> Option<&str>;
        Datagram::is_for: fn(&Datagram, &str) -> bool;
        Datagram::content: fn(&Datagram) -> Option<&Element>;
        Probe::PINGS: u32;
        Probe::of_doctor: fn(SocketAddrV4, Ipv4Addr) -> Probe;
        Probe::of_world: fn(SocketAddrV4, Ipv4Addr) -> Probe;
        Probe::count: fn(Probe) -> wire::ProbeCount;
        PORTS: std::ops::Range<u16>;
        draw_groups: fn(usize) -> io::Result<Vec<SocketAddrV4>>;
        interface_towards: fn(IpAddr) -> Ipv4Addr;
        Transmitter::open: fn(Ipv4Addr) -> io::Result<Transmitter>;
        Transmitter::for_the_roster: fn(Ipv4Addr) -> io::Result<Transmitter>;
        Transmitter::address: fn(&Transmitter) -> io::Result<SocketAddr>;
        Transmitter::send: fn(&Transmitter, SocketAddrV4, &[u8]) -> io::Result<()>;
        Mailbox::join: fn(SocketAddrV4, Ipv4Addr) -> io::Result<Mailbox>;
        Mailbox::waiting: fn(&Mailbox) -> Option<Vec<u8>>;
        Receiver::join: fn(SocketAddrV4, Ipv4Addr) -> io::Result<Receiver>;
        Receiver::hear_only_guests: fn(Receiver) -> Receiver;
        Receiver::also_join: fn(&Receiver, SocketAddrV4, Ipv4Addr) -> io::Result<()>;
        Receiver::waiting: fn(&Receiver) -> Option<Vec<u8>>;
        Located::tell: fn(&Located<'static>, &str, &str) -> String;
    }

    fn _datagram_tells(
        this: &Datagram,
        attribute: impl FnOnce(&str) -> &'static str,
    ) -> Option<(&str, Option<&str>, Vec2)> {
        Datagram::tells(this, attribute)
    }

    async fn _probe_ping(this: &mut Probe) {
        Probe::ping(this).await
    }

    async fn _receiver_receive(this: &Receiver) -> io::Result<(Vec<u8>, SocketAddr)> {
        Receiver::receive(this).await
    }
}

mod recording {
    use std::{fmt::Debug, fs::File, io, path::Path, sync::Arc};

    use muss_protocol::{
        AgentId, Commands, Setting,
        recording::{Difference, Error, Flaw, Moment, RELEASE, Reader, VERSION, Writer, is_mcap},
        wire,
        wire::recording::{self, Tick},
    };

    fields! {
        Moment {
            tick: Tick, transmissions: Vec<wire::Transmission>, decisions: Vec<wire::Decision>,
            snapshot: Option<wire::Snapshot>,
        }
        Difference { agent: Option<AgentId>, what: &'static str }
    }

    variants! {
        Error {
            Unreadable { 0: io::Error }, Foreign, Empty, Newer { version: u32, release: String },
            Damaged { 0: String },
        }
        Flaw { Cut, Damaged { 0: String } }
    }

    implements! {
        Error: std::error::Error;
        Flaw: Clone, Debug, PartialEq;
        Moment: Clone, Debug, Default, PartialEq;
        Difference: Copy, Debug, PartialEq;
        Reader: Iterator;
    }

    items! {
        VERSION: u32;
        RELEASE: &str;
        is_mcap: fn(&[u8]) -> bool;
        Moment::new: fn(&Commands, Vec<wire::Decision>, wire::Snapshot, usize) -> Moment;
        Moment::number: fn(&Moment) -> u32;
        Moment::commands: fn(&Moment) -> Commands;
        Moment::needs_snapshot: fn(&Moment, &Setting) -> bool;
        Moment::difference: fn(&Moment, &Moment) -> Option<Difference>;
        Reader::open: fn(&Path) -> Result<Reader, Error>;
        Reader::from_bytes: fn(Vec<u8>) -> Result<Reader, Error>;
        Reader::release: fn(&Reader) -> &str;
        Reader::plan: fn(&Reader) -> &recording::Plan;
        Reader::setting: fn(&Reader) -> &Arc<Setting>;
        Reader::ticks_read: fn(&Reader) -> u32;
        Reader::bytes_read: fn(&Reader) -> u64;
        Reader::summary_json: fn(&Reader) -> Option<&str>;
        Reader::flaw: fn(&Reader) -> Option<&Flaw>;
        Writer::new: fn(File, &str, &recording::Plan) -> io::Result<Writer>;
        Writer::changes: fn(&mut Writer, &[wire::Decision]) -> Vec<wire::Decision>;
        Writer::write: fn(&mut Writer, &Moment) -> io::Result<()>;
        Writer::flush: fn(&mut Writer, String) -> io::Result<()>;
        Writer::finish: fn(Writer, String) -> io::Result<()>;
        Writer::abandon: fn(Writer);
    }
}
