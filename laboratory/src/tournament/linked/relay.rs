//! Carries a link between the server and a program's standard streams, and times the program's answers.

use std::{io, net::SocketAddr, time::Duration};

use muss_agent::PipedProgram;
use muss_protocol::{
    Program,
    link::{self, FrameReader, Key, MAX_FRAME_BYTES, encode},
    wire::{self, from_world, to_world},
};
use tokio::{
    io::AsyncWriteExt,
    net::TcpStream,
    process::{ChildStdin, ChildStdout},
    time::{Instant, sleep_until, timeout},
};

use crate::{Error, tournament::entrant::BUDGET_ADVICE};

/// How long a program may think in a whole match, with the usual budget.
const THINKING_TIME: Duration = Duration::from_secs(60);
const MAX_ANSWER_BYTES: usize = 1 << 20;
/// The server plays only this one.
const MATCH_NUMBER: u32 = 1;

pub(super) struct Relay {
    process: PipedProgram,
    input: ChildStdin,
    output: FrameReader<ChildStdout>,
    names: Vec<String>,
    patience: Duration,
    thinking_time: Duration,
}

enum Trouble {
    Ended,
    Hung,
    Other(String),
}

impl From<io::Error> for Trouble {
    fn from(_: io::Error) -> Self {
        Self::Ended
    }
}

/// An answer that the server waits for.
#[derive(Clone, Copy)]
struct Debt {
    /// `None` until the program has said that it is ready.
    tick: Option<u32>,
    since: Instant,
}

impl Relay {
    /// Starts the program, which is to take the seats of these names.
    pub(super) fn start(program: &Program, names: Vec<String>, seed: u64, budget: u32) -> Result<Self, Error> {
        let mut program = program.clone();
        program.command.extend(names.iter().map(|name| format!("--name={name}").into()));
        let failed = |error| Error::failed(format!("{}: {error}", program.file.display()));
        let (process, input, output) = PipedProgram::start(&program, &names[0], seed).map_err(failed)?;
        let input = ChildStdin::from_std(input).map_err(failed)?;
        let output = FrameReader::new(ChildStdout::from_std(output).map_err(failed)?);
        Ok(Self { process, input, output, names, patience: program.patience, thinking_time: THINKING_TIME * budget })
    }

    /// Returns only if the program fails, and says how.
    pub(super) async fn run(mut self, world: SocketAddr, key: Key) -> String {
        match self.carry(world, &key).await {
            Ok(never) => match never {},
            Err(Trouble::Ended) => self.process.explain_end(),
            Err(Trouble::Hung) => self.process.explain_silence(),
            Err(Trouble::Other(reason)) => reason,
        }
    }

    async fn carry(&mut self, world: SocketAddr, key: &Key) -> Result<std::convert::Infallible, Trouble> {
        let mut debt = Some(Debt { tick: None, since: Instant::now() });
        self.input.write_all(format!("{}\n", key.reveal()).as_bytes()).await?;
        // The server waits only briefly for a greeting, and Python may be slow to start.
        timeout(self.patience, self.output.next::<wire::ToWorld>(MAX_ANSWER_BYTES))
            .await
            .map_err(|_| Trouble::Hung)?
            .map_err(unreadable)?;
        let stream = TcpStream::connect(world).await?;
        stream.set_nodelay(true)?;
        let (from_server, mut to_server) = stream.into_split();
        let mut from_server = FrameReader::new(from_server);
        to_server.write_all(&encode(&self.greeting())).await?;

        let mut thought = Duration::ZERO;
        loop {
            let deadline = debt.map_or_else(Instant::now, |debt| debt.since + self.patience);
            tokio::select! {
                biased;
                frame = from_server.next::<wire::FromWorld>(MAX_FRAME_BYTES) => {
                    let frame = frame.map_err(|_| Trouble::Other("the program broke the link's rules, and lost it".into()))?;
                    if let Some(from_world::Kind::Percepts(percepts)) = &frame.kind {
                        debt = Some(Debt { tick: Some(percepts.tick), since: debt.map_or_else(Instant::now, |debt| debt.since) });
                    }
                    timeout(self.patience, self.input.write_all(&encode(&frame))).await.map_err(|_| Trouble::Hung)??;
                }
                frame = self.output.next::<wire::ToWorld>(MAX_ANSWER_BYTES) => {
                    let frame = frame.map_err(unreadable)?;
                    match debt.take_if(|debt| debt.is_paid_by(&frame)) {
                        Some(Debt { tick: Some(_), since }) => thought += since.elapsed(),
                        // Other frames must not keep the deadline from being seen.
                        None if debt.is_some() && Instant::now() > deadline => return Err(Trouble::Hung),
                        _ => {}
                    }
                    if thought > self.thinking_time {
                        let seconds = self.thinking_time.as_secs();
                        return Err(Trouble::Other(format!("it thought for more than {seconds} s in one match; {BUDGET_ADVICE}")));
                    }
                    timeout(self.patience, to_server.write_all(&encode(&frame))).await.map_err(|_| Trouble::Hung)??;
                }
                () = sleep_until(deadline), if debt.is_some() => return Err(Trouble::Hung),
            }
        }
    }

    /// Sent in place of the program's own, so that it takes all of its seats and no match waits for one.
    fn greeting(&self) -> wire::ToWorld {
        let role = wire::hello::Role::Node(wire::NodeRole { names: self.names.clone(), ..Default::default() });
        let hello = wire::Hello { version: link::VERSION, role: Some(role) };
        wire::ToWorld { kind: Some(to_world::Kind::Hello(hello)) }
    }
}

impl Debt {
    fn is_paid_by(self, frame: &wire::ToWorld) -> bool {
        match &frame.kind {
            Some(to_world::Kind::Ready(ready)) => ready.match_number == MATCH_NUMBER && self.tick.is_none(),
            Some(to_world::Kind::Commands(answer)) => {
                answer.match_number == MATCH_NUMBER && self.tick == Some(answer.tick)
            }
            _ => false,
        }
    }
}

fn unreadable(error: link::Error) -> Trouble {
    match error {
        link::Error::Closed => Trouble::Ended,
        error => Trouble::Other(format!("the program wrote something other than the link's frames: {error}")),
    }
}
