//! Ctrl-C, SIGTERM and SIGHUP. A thread of their own waits for them, so they are noticed whatever the command is doing.
//!
//! The first ends the process, unless the command has an [`Interruption`] and so ends by itself. The second ends it
//! in any case. Child processes follow their launcher.

use std::{
    io,
    sync::LazyLock,
    time::{Duration, Instant},
};

use muss::Error;
use tokio::{runtime::Builder, sync::watch};

use super::resources::cannot_start_thread;
use crate::terminal::tell;

/// `timeout` and other wrappers deliver one signal twice, so a command always gets this long to end by itself.
const GRACE: Duration = Duration::from_millis(400);
/// A command that has not ended after this long says how to end it.
const HINT_AFTER: Duration = Duration::from_millis(1500);

static HAS_COME: LazyLock<watch::Sender<bool>> = LazyLock::new(|| watch::Sender::new(false));

/// While one of these exists, the first signal only asks the command to stop.
#[derive(Clone)]
pub(crate) struct Interruption(watch::Receiver<bool>);

impl Interruption {
    /// Needs no runtime. It fails if the user has asked to stop already.
    pub(crate) fn listen() -> Result<Self, Error> {
        let interruption = Self(HAS_COME.subscribe());
        if interruption.has_come() { Err(Error::failed("the work was stopped")) } else { Ok(interruption) }
    }

    /// Whether the user has asked to stop. It is cheap, and any thread may ask.
    pub(crate) fn has_come(&self) -> bool {
        *self.0.borrow()
    }

    pub(crate) async fn wait(&self) {
        self.0.clone().wait_for(|&has_come| has_come).await.ok();
    }
}

/// Called once, before any command.
pub(crate) fn handle_signals() -> Result<(), Error> {
    let catch = || -> io::Result<_> {
        let runtime = Builder::new_current_thread().enable_io().build()?;
        let signals = runtime.block_on(async { system::Signals::catch() })?;
        Ok(move || runtime.block_on(obey(signals)))
    };
    let listen = catch().map_err(|error| Error::failed(format!("cannot listen for signals: {error}")))?;
    std::thread::Builder::new().name("signals".into()).spawn(listen).map(drop).map_err(cannot_start_thread)
}

async fn obey(mut signals: system::Signals) {
    let mut signal = signals.next().await;
    if HAS_COME.receiver_count() > 0 {
        let end_of_grace = Instant::now() + GRACE;
        HAS_COME.send_replace(true);
        // Standard error may be blocked, and this thread must never be.
        std::thread::Builder::new().spawn(hint_later).ok();
        signal = signals.next_but_no_hangup().await;
        std::thread::sleep(end_of_grace.saturating_duration_since(Instant::now()));
    }
    muss_files::discard_drafts();
    system::end_process(signal);
}

fn hint_later() {
    std::thread::sleep(HINT_AFTER);
    tell("stopping; a second Ctrl-C ends it at once");
}

#[cfg(unix)]
mod system {
    use std::{ffi::c_int, future, io};

    use libc::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use tokio::signal::unix::{Signal, signal};

    pub(super) struct Signals {
        interrupt: Signal,
        terminate: Signal,
        /// `None` under `nohup`.
        hangup: Option<Signal>,
    }

    impl Signals {
        pub(super) fn catch() -> io::Result<Self> {
            // Once this is caught, passing `ulimit -f` is an error like a full disk, and no longer a kill.
            drop(signal(SIGXFSZ.into())?);
            let hangup = if is_ignored(SIGHUP) { None } else { Some(signal(SIGHUP.into())?) };
            Ok(Self { interrupt: signal(SIGINT.into())?, terminate: signal(SIGTERM.into())?, hangup })
        }

        pub(super) async fn next(&mut self) -> c_int {
            let hangup = async {
                match &mut self.hangup {
                    Some(hangup) => hangup.recv().await,
                    None => future::pending().await,
                }
            };
            tokio::select! {
                _ = self.interrupt.recv() => SIGINT,
                _ = self.terminate.recv() => SIGTERM,
                _ = hangup => SIGHUP,
            }
        }

        /// A terminal that closes sends SIGHUP more than once.
        pub(super) async fn next_but_no_hangup(&mut self) -> c_int {
            self.hangup = None;
            self.next().await
        }
    }

    #[allow(unsafe_code)]
    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only fills that in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        }
    }

    /// Dies of the signal itself, because only then does a shell also stop the loop that it was in.
    #[allow(unsafe_code)]
    pub(super) fn end_process(signal: c_int) -> ! {
        // SAFETY: these calls take no pointer, and install no handler.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
            // The first process of a container cannot die of a signal.
            libc::_exit(128 + signal)
        }
    }
}

#[cfg(windows)]
mod system {
    use std::io;

    use tokio::signal::windows::{CtrlC, CtrlClose, ctrl_c, ctrl_close};

    /// The exit status of a program that Ctrl-C has ended.
    const STATUS_CONTROL_C_EXIT: i32 = 0xC000_013A_u32.cast_signed();

    pub(super) struct Signals {
        interrupt: CtrlC,
        close: CtrlClose,
    }

    impl Signals {
        pub(super) fn catch() -> io::Result<Self> {
            Ok(Self { interrupt: ctrl_c()?, close: ctrl_close()? })
        }

        pub(super) async fn next(&mut self) -> i32 {
            tokio::select! {
                _ = self.interrupt.recv() => {}
                _ = self.close.recv() => {}
            }
            STATUS_CONTROL_C_EXIT
        }

        pub(super) async fn next_but_no_hangup(&mut self) -> i32 {
            self.interrupt.recv().await;
            STATUS_CONTROL_C_EXIT
        }
    }

    pub(super) fn end_process(status: i32) -> ! {
        std::process::exit(status)
    }
}
