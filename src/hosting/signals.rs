//! Ctrl-C, and the signal with which containers are stopped.

use muss::Error;
use tokio::sync::watch;

/// Once this exists, those signals no longer end the process by themselves.
#[derive(Clone)]
pub(crate) struct Interruption(watch::Receiver<bool>);

impl Interruption {
    /// Needs a tokio runtime, and notices a signal only when the running task yields to it.
    pub(crate) fn listen() -> Result<Self, Error> {
        let (sender, receiver) = watch::channel(false);
        let signal = signal().map_err(|error| Error::failed(format!("cannot listen for signals: {error}")))?;
        tokio::spawn(async move {
            signal.await;
            sender.send_replace(true);
        });
        Ok(Self(receiver))
    }

    pub(crate) fn has_come(&self) -> bool {
        *self.0.borrow()
    }

    pub(crate) async fn wait(&self) {
        self.0.clone().wait_for(|&has_come| has_come).await.ok();
    }
}

#[cfg(unix)]
fn signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
