//! A process that cannot outlive this one, and nor can the processes that it starts.
//!
//! On Unix it runs under a small shell script, its guardian, in a process group of its own, which Ctrl-C does not reach.
//! The guardian watches a pipe from this process, which the system closes however this process ends, even by SIGKILL.

use std::{
    ffi::OsString,
    io::{self, PipeWriter},
    process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    time::{Duration, Instant},
};

/// A guardian that takes longer than this to end has been stopped by its program, and is killed.
const GUARDIAN_PATIENCE: Duration = Duration::from_secs(2);

/// Dropping it ends the process and its descendants.
pub(super) struct Guarded {
    child: Child,
    /// The pipe that the guardian watches.
    lifeline: Option<PipeWriter>,
}

pub(super) type Streams = (ChildStdin, ChildStdout, ChildStderr);

impl Guarded {
    /// `prepare` sets the folder and the environment.
    pub(super) fn start(words: &[OsString], prepare: impl FnOnce(&mut Command)) -> io::Result<(Self, Streams)> {
        let (mut command, lifeline) = system::command(words)?;
        prepare(&mut command);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let streams = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let guarded = Self { child, lifeline };
        match streams {
            (Some(input), Some(output), Some(errors)) => Ok((guarded, (input, output, errors))),
            _ => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    /// `None` if it is still running after this long. The standard library cannot wait with a limit, so this polls.
    pub(super) fn wait(&mut self, limit: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            let status = self.child.try_wait().ok()?;
            if status.is_some() || start.elapsed() >= limit {
                return status;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        if let Some(lifeline) = self.lifeline.take() {
            drop(lifeline);
            self.wait(GUARDIAN_PATIENCE);
        }
        system::kill(&mut self.child);
        self.child.wait().ok();
    }
}

#[cfg(unix)]
mod system {
    use std::os::{
        fd::{AsRawFd, RawFd},
        unix::process::CommandExt,
    };

    use super::*;

    /// Where the script expects its pipe.
    const LIFELINE: RawFd = 3;

    pub(super) fn command(words: &[OsString]) -> io::Result<(Command, Option<PipeWriter>)> {
        let (watched, lifeline) = io::pipe()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", include_str!("guardian.sh"), "muss-guardian"]).args(words).process_group(0);
        // SAFETY: between fork and exec the closure only makes system calls, and takes no lock and no memory.
        #[allow(unsafe_code)]
        unsafe {
            command.pre_exec(move || {
                // The guardian then inherits its program's orphans, even those that leave the process group.
                #[cfg(target_os = "linux")]
                libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
                if libc::dup2(watched.as_raw_fd(), LIFELINE) < 0 || libc::fcntl(LIFELINE, libc::F_SETFD, 0) < 0 {
                    return Err(io::Error::last_os_error());
                }
                Ok(())
            });
        }
        Ok((command, Some(lifeline)))
    }

    /// Kills what is left of the guardian's group, which is nothing unless its program has attacked it.
    pub(super) fn kill(guardian: &mut Child) {
        // SAFETY: this system call takes only numbers.
        #[allow(unsafe_code)]
        unsafe {
            libc::killpg(guardian.id() as libc::pid_t, libc::SIGKILL);
        }
    }
}

/// Windows has no guardian. If this process is killed, a program finds its input closed.
#[cfg(windows)]
mod system {
    use std::os::windows::process::CommandExt;

    use super::*;

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    pub(super) fn command(words: &[OsString]) -> io::Result<(Command, Option<PipeWriter>)> {
        let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(arguments).creation_flags(CREATE_NEW_PROCESS_GROUP);
        Ok((command, None))
    }

    pub(super) fn kill(child: &mut Child) {
        if matches!(child.try_wait(), Ok(None)) {
            Command::new("taskkill").args(["/F", "/T", "/PID", &child.id().to_string()]).output().ok();
            child.kill().ok();
        }
    }
}
