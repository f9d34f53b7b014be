//! The options with which a client reaches a world.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use clap::Args;
use muss_files::suggest;
use muss_protocol::link::{DEFAULT_ADDRESS, Key, Target};

/// How every client finds its world.
#[derive(Args)]
pub(crate) struct WorldOptions {
    /// The world's address
    #[arg(long, value_name = "HOST:PORT", env = "MUSS_WORLD", default_value = DEFAULT_ADDRESS)]
    world: String,

    /// The key to a world that has keys
    #[arg(long, env = "MUSS_KEY", hide_env_values = true)]
    key: Option<String>,
}

impl WorldOptions {
    /// An address with no port gets the default one.
    pub(crate) fn target(&self) -> Target {
        let world = self.world.trim();
        let (_, port) = DEFAULT_ADDRESS.split_once(':').unwrap_or_default();
        let address = if world.is_empty() {
            DEFAULT_ADDRESS.into()
        } else if world.parse::<Ipv6Addr>().is_ok() {
            format!("[{world}]:{port}")
        } else if world.ends_with(']') || !world.contains(':') {
            format!("{world}:{port}")
        } else {
            world.into()
        };
        Target { address, key: self.key.as_deref().filter(|key| !key.is_empty()).map(Key::new) }
    }
}

/// Finds one of this machine's interfaces by its name or its IPv4 address.
pub(crate) fn interface(text: &str) -> Result<Ipv4Addr, String> {
    let interfaces = if_addrs::get_if_addrs().map_err(|error| error.to_string())?;
    let with_address = interfaces.iter().filter_map(|interface| match interface.ip() {
        IpAddr::V4(address) => Some((interface.name.as_str(), address)),
        IpAddr::V6(_) => None,
    });
    match with_address.clone().find(|&(name, address)| name == text || text.parse() == Ok(address)) {
        Some((_, address)) => Ok(address),
        None => {
            let advice = suggest(text, with_address.map(|(name, _)| name));
            Err(format!("this machine has no such IPv4 interface; {advice}"))
        }
    }
}
