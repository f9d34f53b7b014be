//! The system's limits on open files, processes and threads: raising them, and naming the one that was reached.

use std::{env, fmt::Display, fs::File, io};

use muss::Error;
use rayon::ThreadPoolBuilder;

/// More than a world with the most nodes and radio groups takes, and no more than macOS grants.
const WANTED_OPEN_FILES: u64 = 10_240;
/// A node takes a pipe, a link, and on Linux a handle to wait for.
const FILES_PER_NODE: usize = 3;
/// For the viewer, the recording and whatever else is opened in a match.
const SPARE_FILES: usize = 64;

/// Raises the soft limit as far as the hard one allows. Child processes inherit it.
pub(crate) fn allow_more_open_files() {
    if let Err(error) = rlimit::increase_nofile_limit(WANTED_OPEN_FILES) {
        tracing::debug!("the limit on open files stays as it is: {error}");
    }
}

/// The error for `nodes` processes that could not all be started or linked, in a match with so many radio `groups`.
pub(super) fn cannot_launch(error: &io::Error, nodes: usize, groups: usize) -> Error {
    let failure = Error::failed(format!("cannot start the match's processes: {error}"));
    if is_out_of_files(error) {
        let needed = FILES_PER_NODE * nodes + groups + SPARE_FILES;
        failure.help(format!("raise the limit on open files with `ulimit -n {needed}`, or use --in-process"))
    } else if error.kind() == io::ErrorKind::WouldBlock {
        failure.help("raise the limit on processes and threads with `ulimit -u`, or use --in-process")
    } else {
        failure
    }
}

/// Fails unless this process can open `count` more files at once.
pub(super) fn try_opening_files(count: usize) -> io::Result<()> {
    let null = if cfg!(windows) { "NUL" } else { "/dev/null" };
    match (0..count).map(|_| File::open(null)).collect::<io::Result<Vec<_>>>() {
        Err(error) if is_out_of_files(&error) => Err(error),
        _ => Ok(()),
    }
}

/// The standard library has no kind of error for this.
fn is_out_of_files(error: &io::Error) -> bool {
    const ENFILE: i32 = 23;
    const EMFILE: i32 = 24;
    cfg!(unix) && matches!(error.raw_os_error(), Some(ENFILE | EMFILE))
}

pub(super) fn cannot_start_thread(error: impl Display) -> Error {
    Error::failed(format!("cannot start a thread: {error}"))
        .help("raise the limit on processes and threads with `ulimit -u`")
}

/// Starts the threads that a large match is shared among. Left to itself, rayon would panic if it could not.
pub(crate) fn start_thread_pool() -> Result<(), Error> {
    let pool = ThreadPoolBuilder::new();
    // Each of hundreds of nodes may be given one thread, and needs no other than its own.
    let is_alone = env::var_os("RAYON_NUM_THREADS").is_some_and(|count| count == "1");
    if is_alone { pool.use_current_thread() } else { pool }.build_global().map_err(cannot_start_thread)
}
