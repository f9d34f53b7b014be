//! Runs an agent node in this process, and reloads its brain when the file is saved.

use std::{
    path::Path,
    sync::{Arc, mpsc},
    time::Duration,
};

use muss::{Error, Programs, Team};
use muss_agent::node::{self, BrainChooser};
use muss_files::printable;
use muss_protocol::link::Target;

use super::{resources::cannot_start_thread, runtime::block_on, signals::Interruption};

/// How often a watched brain's file is read.
const WATCH_INTERVAL: Duration = Duration::from_millis(150);

/// Plays until the world's last match ends, or Ctrl-C. A `brain`, by name or path, replaces the scenario's.
pub(crate) fn run_node(
    world: &Target,
    mut options: node::Options,
    brain: Option<String>,
    programs: Programs,
    is_watched: bool,
) -> Result<(), Error> {
    if let Some(name) = brain {
        options.team = Some(Arc::new(Team::load(&name, name.as_str().into(), programs)?));
        if is_watched {
            options.team_reloads = Some(watch(name, programs)?);
        }
    }
    block_on(async {
        let interruption = Interruption::listen()?;
        tokio::select! {
            ended = node::run(world, options) => Ok(ended?),
            () = interruption.wait() => Ok(()),
        }
    })
}

/// Sends each new version of a brain that loads. It polls the file, because editors save in too many ways for the
/// system's file events to be reliable.
fn watch(file: String, programs: Programs) -> Result<mpsc::Receiver<Arc<dyn BrainChooser>>, Error> {
    if !Path::new(&file).exists() {
        let error = Error::bad_input(format!("--watch needs a file, and \"{file}\" is built in"));
        return Err(error.help("`muss new myteam` makes one"));
    }
    let mut last_tried = Team::fingerprint_at(Path::new(&file));
    let (sender, reloads) = mpsc::channel();
    let poll = move || {
        let mut before = None;
        loop {
            std::thread::sleep(WATCH_INTERVAL);
            let now = Team::fingerprint_at(Path::new(&file));
            // A file that is still being written differs from one reading to the next.
            if now == before && now.is_some() && now != last_tried {
                last_tried.clone_from(&now);
                reload(&file, programs, &sender);
            }
            before = now;
        }
    };
    std::thread::Builder::new().spawn::<_, ()>(poll).map_err(cannot_start_thread)?;
    Ok(reloads)
}

fn reload(file: &str, programs: Programs, sender: &mpsc::Sender<Arc<dyn BrainChooser>>) {
    match Team::load(file, file.into(), programs) {
        Ok(team) => {
            sender.send(Arc::new(team)).ok();
            tracing::info!("reloaded {}", printable(file));
        }
        Err(Error { message, help, .. }) => {
            let help = help.map(|help| format!(" ({help})")).unwrap_or_default();
            tracing::warn!("{}; the last good brain plays on", printable(&format!("{message}{help}")));
        }
    }
}
