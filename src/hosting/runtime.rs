//! The tokio runtime on which a command does its network work, all on one thread.

use muss::Error;
use tokio::runtime::{Builder, Runtime};

pub(crate) fn block_on<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    with_runtime(|runtime| runtime.block_on(work))
}

pub(crate) fn with_runtime<T>(work: impl FnOnce(&Runtime) -> Result<T, Error>) -> Result<T, Error> {
    let runtime = Builder::new_current_thread().enable_all().build().map_err(Error::failed)?;
    let result = work(&runtime);
    // A host name that is still being looked up must not delay the exit.
    runtime.shutdown_background();
    result
}
