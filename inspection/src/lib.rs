//! Looks into matches: records and verifies them, listens to and speaks on their radio, and makes reports and tables.
//!
//! Nothing here prints or handles signals. Long work takes a plain options type and the laboratory's
//! [`Observer`](muss_laboratory::Observer), which is told of progress and warnings and can stop the work. Work that
//! waits on the network is `async`, needs a tokio runtime, and stops when its future is dropped.

mod conversation;
mod diagram;
pub mod doctor;
pub mod export;
mod markup;
pub mod page;
pub mod path_benchmark;
mod radio_message;
mod recorder;
mod recording;
pub mod replay;
pub mod report;
pub mod say;
pub mod site;
pub mod sniff;
pub mod status;
pub mod think;
mod transmissions;

pub use radio_message::RadioMessage;
pub use recorder::Recorder;
pub use recording::Recording;
pub use transmissions::TransmissionReader;
