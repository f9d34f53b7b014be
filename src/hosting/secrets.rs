//! The key and the seed that a world draws for itself. They are kept in a file of the user's until the world has ended,
//! so that a world that is killed and started again has the same.

use std::{
    env,
    fs::DirBuilder,
    io,
    path::{Path, PathBuf},
};

use muss::Error;
use muss_files::{Diagnostic, FileKind, Format, Output, Span, read_script, version_in_comment};
use muss_protocol::{Random, link::Key};

use crate::options::MatchOptions;

const FORMAT: Format = Format { subject: "these secrets have", newest: 1 };
const HEADER: &str = "# muss secrets, version ";
const SECRETS: FileKind = FileKind::new("a world's secrets", |start| start.starts_with(HEADER.as_bytes())).private();

/// Where the seeds of a world's matches come from.
#[derive(Clone, Copy)]
pub(super) enum Seeds {
    CountedFrom(u64),
    /// No match's seed tells another's, so each may be shown when its match is over.
    DerivedFrom(u64),
}

impl Seeds {
    /// The first match is number 1.
    pub(super) fn of_match(self, number: u64) -> u64 {
        match self {
            Self::CountedFrom(first) => first.wrapping_add(number - 1),
            // Other programs read a summary's seed as a signed number.
            Self::DerivedFrom(secret) => Random::derive_seed(secret, &format!(":match:{number}")) >> 1,
        }
    }

    /// Whether that match may have had this seed. Any could have been drawn, by a secret that is forgotten by now.
    pub(super) fn allow(self, seed: u64, number: u64) -> bool {
        matches!(self, Self::DerivedFrom(_)) || seed == self.of_match(number)
    }
}

pub(super) struct Secrets {
    /// For a world that needs a key and was given none.
    pub key: Key,
    pub seeds: Seeds,
    secret_seed: u64,
    /// The file, or why there can be none. `None` if the world uses neither secret.
    file: Option<Result<Output, String>>,
}

impl Secrets {
    /// Reads what a killed world has left, or else draws new secrets. It writes nothing.
    pub(super) fn open(options: &MatchOptions) -> Result<Self, Error> {
        let makes_key = options.is_keyed() && options.keys.is_none() && key_in_environment().is_none();
        let file = (makes_key || options.draws_seed()).then(|| claim_file(options));
        let (key, secret_seed) = match &file {
            Some(Ok(file)) if file.path().exists() => read(file.path())?,
            _ => draw().map_err(Error::failed)?,
        };
        let seeds = if options.draws_seed() {
            Seeds::DerivedFrom(secret_seed)
        } else {
            Seeds::CountedFrom(options.seed.unwrap_or(1))
        };
        Ok(Self { key, seeds, secret_seed, file })
    }

    /// Call this before any node is invited. A world that cannot keep its secrets still plays.
    pub(super) fn keep(&mut self) {
        let failure = match &mut self.file {
            None => None,
            Some(Ok(file)) if file.path().exists() => {
                tracing::info!("this world did not end last time, so it goes on with any key or seed that it drew");
                None
            }
            Some(Ok(file)) => {
                let text =
                    format!("{HEADER}{}\nkey = {}\nseed = {}\n", FORMAT.newest, self.key.reveal(), self.secret_seed);
                file.write(text.as_bytes()).err().map(|error| error.to_string())
            }
            Some(Err(reason)) => Some(reason.clone()),
        };
        if let Some(reason) = failure {
            tracing::warn!("this world cannot keep its key and seed, so a restart would draw them anew: {reason}");
        }
    }

    /// The next world that is started alike draws new ones.
    pub(super) fn forget(self) {
        if let Some(Ok(file)) = self.file {
            file.delete().ok();
        }
    }
}

pub(super) fn key_in_environment() -> Option<Key> {
    env::var("MUSS_KEY").ok().filter(|key| !key.trim().is_empty()).map(|key| Key::new(&key))
}

fn draw() -> io::Result<(Key, u64)> {
    Ok((Key::generate()?, u128::from_le_bytes(Key::nonce()?) as u64))
}

/// The error never quotes the file.
fn read(path: &Path) -> Result<(Key, u64), Error> {
    let unusable = |reason: &dyn std::fmt::Display| {
        Diagnostic::new(path.display(), Span::WholeFile, reason)
            .help("delete it, and the world draws a new key and seed")
    };
    let text = read_script(path).map_err(|error| unusable(&error))?;
    FORMAT.check(version_in_comment(&text, "secrets")).map_err(|too_new| too_new.at(path.display(), Span::Line(1)))?;
    let value = |name: &str| text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(" = "));
    let key = value("key").filter(|key| !key.trim().is_empty()).map(Key::new);
    let seed = value("seed").and_then(|seed| seed.parse().ok());
    key.zip(seed).ok_or_else(|| unusable(&"this file of a world's key and seed is damaged").into())
}

/// A world is the same as an earlier one if it has its working folder, scenario, address and recording. The claim
/// keeps two worlds that run at once from sharing their secrets.
fn claim_file(options: &MatchOptions) -> Result<Output, String> {
    let folder = state_folder().ok_or("neither XDG_STATE_HOME nor the home folder is set")?.join("muss");
    let mut private = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
    private.recursive(true).create(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let working_folder = env::current_dir().unwrap_or_default();
    let recording = options.record.as_deref().unwrap_or(Path::new(""));
    let listen = options.listen.as_deref().unwrap_or_default();
    let identity = format!("{}\n{}\n{listen}\n{}", working_folder.display(), options.scenario, recording.display());
    let name = format!("world-{:016x}.secrets", Random::derive_seed(0, &identity));
    Output::claim(&folder.join(name), SECRETS).map_err(|error| error.to_string())
}

fn state_folder() -> Option<PathBuf> {
    let from = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let usual = || if cfg!(windows) { from("LOCALAPPDATA") } else { Some(env::home_dir()?.join(".local/state")) };
    from("XDG_STATE_HOME").or_else(usual)
}
