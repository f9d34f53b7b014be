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

/// In a process that [`rounds_a_second`] started, echoes to the end. Gives whether this is one.
pub(crate) fn serve_as_echo() -> bool {
    let Ok(address) = env::var(ECHO_TO) else { return false };
    let (mut stream, mut bytes) = (TcpStream::connect(address).unwrap(), [0; BYTES]);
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
    streams.iter().for_each(|stream| stream.set_nodelay(true).unwrap());
    let (start, mut bytes) = (Instant::now(), [0; BYTES]);
    for _ in 0..ROUNDS {
        streams.iter_mut().for_each(|stream| stream.write_all(&bytes).unwrap());
        streams.iter_mut().for_each(|stream| stream.read_exact(&mut bytes).unwrap());
    }
    let rate = f64::from(ROUNDS) / start.elapsed().as_secs_f64();
    drop(streams);
    echoes.into_iter().for_each(|mut echo| _ = echo.wait());
    rate
}
