//! Running out of open files or threads never hangs in silence.
#![cfg(unix)]

use std::net::TcpStream;

use crate::support::{Folder, MUSS, Running, wait_for};

const TWENTY_NODES: &str = "run crowd --set agents=20 --processes agent --ticks 3 --json --listen 127.0.0.1:0";

/// Starts muss after a shell command, such as `ulimit`.
fn start_after(folder: &Folder, setup: &str, line: &str) -> Running {
    folder.spawn("sh", &["-c", &format!("{setup} && exec \"$0\" {line}"), MUSS])
}

#[test]
fn a_soft_limit_on_open_files_is_raised() {
    assert_eq!(start_after(&Folder::default(), "ulimit -Sn 32", TWENTY_NODES).finish().json()["ticks"], 3);
}

#[test]
fn under_any_hard_limit_a_match_plays_or_names_a_limit_that_is_enough() {
    let folder = Folder::default();
    let mut advised = None;
    for limit in (32..100).step_by(11) {
        let finished = start_after(&folder, &format!("ulimit -n {limit}"), TWENTY_NODES).finish();
        if !finished.status.success() {
            finished.fails(1, &["open files", "`ulimit -n "]);
            advised = finished.err.split('`').find(|quoted| quoted.starts_with("ulimit")).map(String::from);
        }
    }
    assert_eq!(start_after(&folder, &advised.unwrap(), TWENTY_NODES).finish().json()["ticks"], 3);
}

#[test]
fn a_world_that_cannot_accept_says_so_and_recovers() {
    let folder = Folder::default();
    let line = "world duel --speed max --ticks 3 --json --listen 127.0.0.1:0 --address-file address";
    let world = start_after(&folder, "ulimit -n 40", line);
    let address = wait_for("the address", || folder.read("address").strip_suffix('\n').map(String::from));
    let connections: Vec<_> = (0..40).map(|_| TcpStream::connect(&address).unwrap()).collect();
    world.await_error("ulimit -n");
    drop(connections);
    folder.run(&format!("agent --world {address} --association blue --association red")).ok();
    assert_eq!(world.finish().json()["ticks"], 3);
}

/// Root has no limit on threads, but no system can start one with a stack of this size.
#[test]
fn a_thread_that_cannot_start_is_an_error_that_names_the_limit() {
    let setup = format!("export RUST_MIN_STACK={}", 1_u64 << 60);
    start_after(&Folder::default(), &setup, TWENTY_NODES).finish().fails(1, &["ulimit -u"]);
}
