//! The least that a tick across processes can cost: a few bytes to each of some processes over TCP, and back.

use std::{
    env,
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    process::Command,
    time::Instant,
};

const ECHO_TO: &str = "MUSS_BENCH_ECHO_TO";
const ROUNDS: u32 = 30_000;
const BYTES: usize = 64;

/// If [`rounds_a_second`] started this process, echoes until the connection closes, and returns `true`.
pub(crate) fn serve_as_echo() -> bool {
    let Ok(address) = env::var(ECHO_TO) else { return false };
    let mut stream = TcpStream::connect(address).unwrap();
    let mut bytes = [0; BYTES];
    stream.set_nodelay(true).unwrap();
    while stream.read_exact(&mut bytes).is_ok() {
        stream.write_all(&bytes).unwrap();
    }
    true
}

pub(crate) fn rounds_a_second(nodes: usize) -> f64 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.env(ECHO_TO, listener.local_addr().unwrap().to_string());
    let echoes: Vec<_> = (0..nodes).map(|_| command.spawn().unwrap()).collect();
    let mut streams: Vec<_> = listener.incoming().take(nodes).map(Result::unwrap).collect();
    for stream in &streams {
        stream.set_nodelay(true).unwrap();
    }
    let mut bytes = [0; BYTES];
    let start = Instant::now();
    for _ in 0..ROUNDS {
        for stream in &mut streams {
            stream.write_all(&bytes).unwrap();
        }
        for stream in &mut streams {
            stream.read_exact(&mut bytes).unwrap();
        }
    }
    let rate = f64::from(ROUNDS) / start.elapsed().as_secs_f64();
    drop(streams);
    for mut echo in echoes {
        echo.wait().ok();
    }
    rate
}
