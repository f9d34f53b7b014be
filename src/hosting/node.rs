//! Runs an agent node in this process, and reloads its brain when the file is saved.

use std::{
    path::Path,
    sync::{Arc, mpsc},
    time::Duration,
};

use muss::{Error, Programs, catalogue};
use muss_agent::node;
use muss_files::{printable, read_script};
use muss_protocol::{Brain, link::Target};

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
        let (brain, program) = catalogue::brain_or_program(&name, name.as_str().into(), programs)?;
        if is_watched {
            options.reloads = Some(watch(name, &brain, programs)?);
        }
        options.brain = Some(Arc::new(brain));
        options.program = program.map(Arc::new);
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
fn watch(file: String, brain: &Brain, programs: Programs) -> Result<mpsc::Receiver<Brain>, Error> {
    if catalogue::BRAINS.iter().any(|brain| brain.name == file) {
        let error = Error::bad_input(format!("--watch needs a file, and \"{file}\" is built in"));
        return Err(error.help("`muss new myteam` makes one"));
    }
    // A program's brain has no source.
    let mut last_tried = if brain.kind == Brain::PROGRAM {
        read_script(Path::new(&file)).unwrap_or_default()
    } else {
        brain.source.clone()
    };
    let (sender, reloads) = mpsc::channel();
    let poll = move || {
        let mut before = None;
        loop {
            std::thread::sleep(WATCH_INTERVAL);
            let now = muss_agent::read_brain_source(Path::new(&file)).ok();
            // A file that is still being written differs from one reading to the next.
            if now == before
                && let Some(source) = &now
                && *source != last_tried
            {
                last_tried.clone_from(source);
                reload(&file, programs, &sender);
            }
            before = now;
        }
    };
    std::thread::Builder::new().spawn::<_, ()>(poll).map_err(cannot_start_thread)?;
    Ok(reloads)
}

fn reload(file: &str, programs: Programs, sender: &mpsc::Sender<Brain>) {
    match catalogue::brain_or_program(file, file.into(), programs) {
        Ok((brain, _)) => {
            sender.send(brain).ok();
            tracing::info!("reloaded {}", printable(file));
        }
        Err(Error { message, help, .. }) => {
            let help = help.map(|help| format!(" ({help})")).unwrap_or_default();
            tracing::warn!("{}; the last good brain plays on", printable(&format!("{message}{help}")));
        }
    }
}
