//! One running program. A thread serves each of its streams, so that no wait for it lasts beyond the patience.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{ChildStdin, ChildStdout},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender},
    thread,
    time::{Duration, Instant},
};

use muss_protocol::Program;
use muss_sandbox::CLOCK_STOP;

use super::{
    guardian::{Guarded, Streams},
    log::{Log, MAX_BYTES_PER_TURN},
};

const MAX_LINE_BYTES: u64 = 1 << 20;
/// How long a program whose input has closed may take to end, in which it can save what it has learnt.
pub(super) const GRACE: Duration = Duration::from_secs(1);
/// Programs that are not meant to be brains could use them to join the world.
const WITHHELD_VARIABLES: [&str; 3] = ["MUSS_KEY", "MUSS_WORLD", "MUSS_LAUNCHED"];

/// Why a program is stopped.
pub(super) enum Trouble {
    Ended,
    Hung,
    NotReading,
    LongLine,
    LogFlood,
    Nonsense(String),
}

pub(super) struct Child {
    process: Guarded,
    /// Dropping it closes the program's input.
    input: Option<Sender<String>>,
    /// Has an entry for each line that has been written whole.
    written: Receiver<()>,
    output: Receiver<Result<Vec<u8>, Trouble>>,
    log: Log,
    patience: Duration,
    /// When the present turn started, or when the program was released.
    waiting_since: Instant,
}

impl Child {
    pub(super) fn start(program: &Program, name: &str, agent: &str, seed: u64) -> io::Result<Self> {
        let (process, (stdin, stdout, stderr)) = launch(program, agent, seed)?;
        let (input, lines) = mpsc::channel();
        let (confirm, written) = mpsc::channel();
        // A program that writes more than it is asked for fills its pipe, and not this process's memory.
        let (sender, output) = mpsc::sync_channel(1);
        let flood = sender.clone();
        thread::Builder::new().spawn(move || write_lines(stdin, &lines, &confirm))?;
        thread::Builder::new().spawn(move || read_lines(stdout, &sender))?;
        let log = Log::start(stderr, format!("{name} ({agent})"), move || _ = flood.send(Err(Trouble::LogFlood)))?;
        let patience = program.patience;
        Ok(Self { process, input: Some(input), written, output, log, patience, waiting_since: Instant::now() })
    }

    pub(super) fn start_turn(&mut self) {
        self.waiting_since = Instant::now();
        self.log.start_turn();
    }

    /// Writes one line, and reads one.
    pub(super) fn exchange(&mut self, line: String) -> Result<Vec<u8>, Trouble> {
        if let Some(input) = &self.input {
            input.send(line + "\n").ok();
        }
        let time_left = || self.patience.saturating_sub(self.waiting_since.elapsed());
        let reply = self.output.recv_timeout(time_left()).map_err(|_| Trouble::Hung)??;
        match self.written.recv_timeout(time_left()) {
            Ok(()) => Ok(reply),
            Err(RecvTimeoutError::Timeout) => Err(Trouble::NotReading),
            Err(RecvTimeoutError::Disconnected) => Err(Trouble::Ended),
        }
    }

    /// Closes the program's input, without waiting. Returns whether it has ended, or has had its time to.
    pub(super) fn release(&mut self) -> bool {
        if self.input.take().is_some() {
            self.waiting_since = Instant::now();
        }
        self.process.wait(Duration::ZERO).is_some() || self.waiting_since.elapsed() > GRACE
    }

    pub(super) fn is_released(&self) -> bool {
        self.input.is_none()
    }

    /// Ends the program, and says what went wrong and what it last logged.
    pub(super) fn stop_for(mut self, trouble: Trouble) -> String {
        let seconds = self.patience.as_secs_f32();
        let reason = match trouble {
            Trouble::Ended => match self.process.wait(GRACE).and_then(|status| status.code()) {
                Some(0) => "the program ended before the match did; it must answer every line that it reads".into(),
                Some(status) => format!("the program ended with status {status}"),
                None => "the program closed its standard input or output".into(),
            },
            Trouble::Hung => silence(self.patience),
            Trouble::NotReading => format!("the program read no input for {seconds} s (--patience), and {CLOCK_STOP}"),
            Trouble::LongLine => format!("the program wrote a line of more than {} MiB", MAX_LINE_BYTES >> 20),
            Trouble::LogFlood => format!("the program logged more than {} MiB in one turn", MAX_BYTES_PER_TURN >> 20),
            Trouble::Nonsense(reason) => reason,
        };
        drop(self.process);
        drop(self.output);
        self.log.explain(reason)
    }
}

pub(super) fn launch(program: &Program, agent: &str, seed: u64) -> io::Result<(Guarded, Streams)> {
    Guarded::start(&program.command, |command| {
        command.current_dir(&program.folder).env("MUSS_AGENT", agent).env("MUSS_SEED", seed.to_string());
        // Python then needs no flush, reads UTF-8 on every system, and orders a set alike in every run.
        command.envs([("PYTHONUNBUFFERED", "1"), ("PYTHONUTF8", "1"), ("PYTHONHASHSEED", "0")]);
        for variable in WITHHELD_VARIABLES {
            command.env_remove(variable);
        }
    })
}

pub(super) fn silence(patience: Duration) -> String {
    format!("the program gave no answer in {} s (--patience), and {CLOCK_STOP}", patience.as_secs_f32())
}

fn write_lines(mut stdin: ChildStdin, lines: &Receiver<String>, confirm: &Sender<()>) {
    for line in lines {
        if stdin.write_all(line.as_bytes()).is_err() || confirm.send(()).is_err() {
            return;
        }
    }
}

fn read_lines(stdout: ChildStdout, sender: &SyncSender<Result<Vec<u8>, Trouble>>) {
    let mut reader = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        let read = match reader.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line) {
            Ok(_) if line.ends_with(b"\n") => Ok(line),
            Ok(length) if length as u64 > MAX_LINE_BYTES => Err(Trouble::LongLine),
            _ => Err(Trouble::Ended),
        };
        let is_last = read.is_err();
        if sender.send(read).is_err() || is_last {
            return;
        }
    }
}
