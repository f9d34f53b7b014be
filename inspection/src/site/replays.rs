//! Plays matches again to make their pages.

use std::{
    collections::{BTreeMap, BTreeSet},
    num::NonZeroUsize,
    path::Path,
    thread,
};

use muss_files::write_file;
use muss_laboratory::{
    Error, Notice, Observer, Progress, Silent, fail_if_stopped,
    tournament::{Match, Tournament},
};

use crate::{Recorder, page};

/// Of all replays together. With the other pages, a site stays under 200 MB.
const MAX_BYTES: u64 = 150_000_000;

/// The file of each match that has one, by the match's key.
pub(super) struct Replays(BTreeMap<String, String>);

impl Replays {
    /// Makes them in this order, for as long as there is room.
    pub(super) fn make(
        folder: &Path,
        wanted: &[&Match],
        tournament: &Tournament,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let jobs =
            tournament.options().jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let file_of = |played: &Match| format!("{}.html", played.key);
        let size_of = |played: &Match| match folder.join(file_of(played)).metadata() {
            Ok(found) => Ok(Some(found.len())),
            Err(_) => write_replay(&folder.join(file_of(played)), played, tournament, observer),
        };
        let (mut files, mut bytes) = (BTreeMap::new(), 0);
        for (index, chunk) in wanted.chunks(jobs).enumerate() {
            fail_if_stopped(observer)?;
            let (done, total) = ((index * jobs) as u64, wanted.len() as u64);
            observer.progress(Progress::new(done, total, format_args!("{done} of {total} replays")));
            let sizes: Vec<_> = thread::scope(|scope| {
                let threads: Vec<_> = chunk.iter().map(|played| scope.spawn(|| size_of(played))).collect();
                threads
                    .into_iter()
                    .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    .collect()
            });
            for (played, size) in chunk.iter().zip(sizes) {
                let Some(size) = size? else { continue };
                bytes += size;
                if bytes > MAX_BYTES {
                    observer.notice(Notice::info(format!("the site has room for {} of {total} replays", files.len())));
                    return Ok(Self(files));
                }
                files.insert(played.key.clone(), file_of(played));
            }
        }
        Ok(Self(files))
    }

    pub(super) fn file_of(&self, played: &Match) -> Option<&String> {
        self.0.get(&played.key)
    }

    pub(super) fn files(&self) -> BTreeSet<String> {
        self.0.values().cloned().collect()
    }
}

/// Returns the page's size, or `None` if the match went otherwise this time. Only a program can cause that.
fn write_replay(
    path: &Path,
    played: &Match,
    tournament: &Tournament,
    observer: &dyn Observer,
) -> Result<Option<u64>, Error> {
    let scratch = tempfile::tempdir().map_err(Error::failed)?;
    let recording = scratch.path().join("match.mcap");
    let mut recorder = Recorder::claim(&recording)?;
    let summary =
        tournament.replay(played, observer, &mut |world, commands| recorder.record(world, commands, observer))?;
    recorder.finish(&summary)?;
    if summary.digest != played.digest {
        let entries: Vec<_> = played.sides.iter().map(|side| side.entry.as_str()).collect();
        let name = format!("{} with seed {}", entries.join(" against "), played.seed);
        observer
            .notice(Notice::warning(format!("{name} went otherwise when it was played again, so it has no replay")));
        return Ok(None);
    }
    let page = page::render(&recording, &Silent)?;
    write_file(path, page::PAGE, page.as_bytes())?;
    Ok(Some(page.len() as u64))
}
