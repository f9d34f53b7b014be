//! Worlds and nodes on several hosts, in containers, under faults and under abuse.
//!
//! Hosts are network namespaces, which need root. `deploy/test-tools.sh` installs the other tools.
#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
pub mod support;

mod abuse;
mod compose;
mod contest;
mod doctor;
mod endurance;
mod fake_client;
mod faults;
mod games;
mod hosts;
mod keys;
mod lan;
mod link;
mod manual;
mod outputs;
mod poor_radio;
mod restart;
mod usage;
