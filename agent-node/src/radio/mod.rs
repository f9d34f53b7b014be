//! Radio manners: what messages mean to a listener, and how a mind puts its news into words.

mod listen;
mod news;
mod parcel;
mod speak;

pub(crate) use listen::listen;
pub(crate) use news::{Bulletin, News};
pub(crate) use speak::{Voice, Whereabouts};
