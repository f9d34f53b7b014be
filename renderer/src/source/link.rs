//! The connection to a live world. It runs on its own thread, so that a blocked window never delays it.

use std::{
    convert::Infallible,
    sync::{Arc, Mutex, PoisonError},
    thread,
    time::{Duration, Instant},
};

use muss_protocol::{
    Briefing,
    link::{Client, Error, Target},
    wire::{ViewerRole, from_world, hello::Role, to_world},
};
use tokio::sync::mpsc;

use super::{Source, Update, queue::UpdateQueue};

/// How long to keep trying, so that a world that was started at the same time can begin to listen.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const RETRY_INTERVAL: Duration = Duration::from_millis(50);
/// Requests beyond this are dropped while the world does not read.
const MAX_UNSENT: usize = 256;

pub struct Link {
    queue: Arc<Mutex<UpdateQueue>>,
    requests: mpsc::Sender<to_world::Kind>,
}

impl Link {
    /// Joins a world. Dropping the link leaves it.
    pub fn connect(target: &Target, role: ViewerRole) -> Result<Self, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let client = runtime.block_on(join(target, role))?;
        let (requests, unsent) = mpsc::channel(MAX_UNSENT);
        let queue = Arc::new(Mutex::new(UpdateQueue::default()));
        let shared = queue.clone();
        let post = move |update| shared.lock().unwrap_or_else(PoisonError::into_inner).push(update);
        post(Update::Welcome(client.welcome().clone()));
        thread::Builder::new().name("link".into()).spawn(move || {
            let Err(error) = runtime.block_on(relay(client, unsent, &post));
            post(Update::Lost(error));
        })?;
        Ok(Self { queue, requests })
    }
}

impl Source for Link {
    fn next(&mut self) -> Option<Update> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn send(&mut self, request: to_world::Kind) {
        // A failure is ignored, because a lost link reports itself with `Update::Lost`.
        self.requests.try_send(request).ok();
    }
}

async fn join(target: &Target, role: ViewerRole) -> Result<Client, Error> {
    let started = Instant::now();
    loop {
        match Client::connect(target, Role::Viewer(role.clone())).await {
            Err(error) if error.is_passing() && started.elapsed() < CONNECT_TIMEOUT => {
                tokio::time::sleep(RETRY_INTERVAL).await
            }
            outcome => return outcome,
        }
    }
}

async fn relay(
    mut client: Client,
    mut unsent: mpsc::Receiver<to_world::Kind>,
    post: &impl Fn(Update),
) -> Result<Infallible, Error> {
    loop {
        tokio::select! {
            frame = client.receive() => {
                if let Some(update) = update_from(frame?)? {
                    post(update);
                }
            }
            request = unsent.recv() => {
                // A failure is ignored, because the next read reports it, after the world's last frames.
                client.send(request.ok_or(Error::Closed)?).await.ok();
            }
        }
    }
}

fn update_from(frame: from_world::Kind) -> Result<Option<Update>, Error> {
    Ok(match frame {
        from_world::Kind::Briefing(briefing) => Some(Update::Setting(Briefing::try_from(briefing)?.setting)),
        from_world::Kind::Chart(chart) => Some(Update::Chart(chart)),
        from_world::Kind::GameSnapshot(game) => Some(Update::Game(game)),
        from_world::Kind::Snapshot(snapshot) => Some(Update::Snapshot(snapshot)),
        from_world::Kind::Said(said) => Some(Update::Said(said)),
        from_world::Kind::MatchEnd(end) => Some(Update::Ended(end)),
        _ => None,
    })
}
