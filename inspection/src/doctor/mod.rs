//! Tests the link to a world and multicast, and says how to mend what does not work.

mod causes;
mod finding;
mod network;

pub use finding::{Finding, Verdict};
pub use network::examine_network;
