//! The built-in use of the radio: what messages mean to a listener, and how a mind writes its reports.

mod address;
mod fipa;
mod fragments;
mod heard;
mod listen;
mod objects;
mod outbox;
mod speak;

pub(crate) use heard::{Heard, TickMessages};
pub(crate) use listen::listen;
pub(crate) use speak::Voice;
