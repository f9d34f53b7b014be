//! Asks a running world for its state.

use muss_laboratory::Error;
use muss_protocol::{
    link::{Client, Target},
    wire::{self, from_world, hello::Role},
};

/// A world's state, seats and radio groups.
pub async fn fetch(world: &Target) -> Result<wire::Status, Error> {
    let mut client = Client::connect(world, Role::Status(wire::StatusRole {})).await?;
    match client.receive().await? {
        from_world::Kind::Status(status) => Ok(status),
        _ => Err(Error::failed("the world did not answer with its status")),
    }
}
