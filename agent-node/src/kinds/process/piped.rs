//! A program whose standard input and output are left to the caller.

use std::{
    io,
    process::{ChildStdin, ChildStdout},
    time::Duration,
};

use muss_protocol::Program;

use super::{
    child::{GRACE, launch, silence},
    guardian::Guarded,
    log::Log,
};

/// Dropping it ends the program and all that it has started. After a flood, its standard error is closed.
pub struct PipedProgram {
    process: Guarded,
    log: Log,
    patience: Duration,
}

impl PipedProgram {
    pub fn start(program: &Program, agent: &str, seed: u64) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        let (process, (stdin, stdout, stderr)) = launch(program, agent, seed)?;
        let log =
            Log::start(stderr, format!("{} ({agent})", program.file.file_name().unwrap_or_default().display()), || {})?;
        Ok((Self { process, log, patience: program.patience }, stdin, stdout))
    }

    /// The fault of a program that has closed a stream too early.
    pub fn explain_end(mut self) -> String {
        let reason = match self.process.wait(GRACE).and_then(|status| status.code()) {
            Some(status) => format!("the program ended before the match did, with status {status}"),
            None => "the program closed its link".into(),
        };
        drop(self.process);
        self.log.explain(reason)
    }

    /// Ends a program that does not answer, and gives its fault.
    pub fn explain_silence(self) -> String {
        drop(self.process);
        self.log.explain(silence(self.patience))
    }
}
