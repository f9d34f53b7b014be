//! A live world, on a thread of its own, so that a window that blocks never holds up the link.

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

use super::{News, Source, mailbox::Mailbox};

/// Lets a world that was started in the same breath begin to listen.
const PATIENCE: Duration = Duration::from_secs(3);
const RETRY_INTERVAL: Duration = Duration::from_millis(50);
/// Requests beyond this are dropped while the world does not read.
const MAX_UNSENT: usize = 256;

pub struct Link {
    mailbox: Arc<Mutex<Mailbox>>,
    requests: mpsc::Sender<to_world::Kind>,
}

impl Link {
    /// Joins a world. Dropping the link leaves it.
    pub fn connect(target: &Target, role: ViewerRole) -> Result<Self, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let client = runtime.block_on(join(target, role))?;
        let (requests, unsent) = mpsc::channel(MAX_UNSENT);
        let mailbox = Arc::new(Mutex::new(Mailbox::default()));
        let shared = mailbox.clone();
        let post = move |news| shared.lock().unwrap_or_else(PoisonError::into_inner).put(news);
        post(News::Welcome(client.welcome().clone()));
        thread::Builder::new().name("link".into()).spawn(move || {
            let Err(error) = runtime.block_on(relay(client, unsent, &post));
            post(News::Lost(error));
        })?;
        Ok(Self { mailbox, requests })
    }
}

impl Source for Link {
    fn next(&mut self) -> Option<News> {
        self.mailbox.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn send(&mut self, request: to_world::Kind) {
        // A link that is gone says so in its news.
        self.requests.try_send(request).ok();
    }
}

async fn join(target: &Target, role: ViewerRole) -> Result<Client, Error> {
    let started = Instant::now();
    loop {
        match Client::connect(target, Role::Viewer(role.clone())).await {
            Err(error) if error.is_passing() && started.elapsed() < PATIENCE => {
                tokio::time::sleep(RETRY_INTERVAL).await
            }
            outcome => return outcome,
        }
    }
}

async fn relay(
    mut client: Client,
    mut unsent: mpsc::Receiver<to_world::Kind>,
    post: &impl Fn(News),
) -> Result<Infallible, Error> {
    loop {
        tokio::select! {
            frame = client.receive() => news_in(frame?)?.into_iter().for_each(post),
            request = unsent.recv() => {
                // A broken stream shows itself when it is read, after whatever the world said last.
                client.send(request.ok_or(Error::Closed)?).await.ok();
            }
        }
    }
}

fn news_in(frame: from_world::Kind) -> Result<Option<News>, Error> {
    Ok(match frame {
        from_world::Kind::Briefing(briefing) => Some(News::Setting(Briefing::try_from(briefing)?.setting)),
        from_world::Kind::Chart(chart) => Some(News::Chart(chart)),
        from_world::Kind::Snapshot(snapshot) => Some(News::Snapshot(snapshot)),
        from_world::Kind::Said(said) => Some(News::Said(said)),
        from_world::Kind::MatchEnd(end) => Some(News::Ended(end)),
        _ => None,
    })
}
