//! What an interpreter needs to read, beyond the system's own folders.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::Command,
    sync::{Mutex, PoisonError},
};

use crate::Error;

/// The parts of an installation, or of a virtual environment. The rest of its folder may be anything of the user's.
const PARTS: [&str; 5] = ["bin", "lib", "lib64", "conf", "pyvenv.cfg"];
const ASK_PYTHON: &str =
    "import json, sys; print(json.dumps([sys.executable, [sys.prefix, sys.base_prefix], sys.path]))";

#[derive(Clone)]
pub(super) struct Interpreter {
    /// The real one, and not a version manager's script that finds it.
    pub file: PathBuf,
    pub readable: Vec<PathBuf>,
    /// Where Python looks for modules.
    pub search_path: Vec<PathBuf>,
}

impl Interpreter {
    pub(super) fn at(file: &Path) -> Result<Self, Error> {
        static KNOWN: Mutex<BTreeMap<PathBuf, Interpreter>> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(file) {
            let is_python = file.file_name().is_some_and(|name| name == "python" || name == "python3");
            known.insert(file.into(), if is_python { Self::python(file)? } else { Self::other(file)? });
        }
        Ok(known[file].clone())
    }

    /// It is the user's own Python that is asked, in a folder that holds nobody's entry.
    fn python(file: &Path) -> Result<Self, Error> {
        let answer = Command::new(file)
            .args(["-c", ASK_PYTHON])
            .current_dir("/")
            .output()
            .map_err(|error| failed(file, &error))?;
        let (file, prefixes, search_path): (PathBuf, Vec<PathBuf>, Vec<PathBuf>) =
            serde_json::from_slice(&answer.stdout)
                .map_err(|_| failed(file, &String::from_utf8_lossy(&answer.stderr)))?;
        let search_path: Vec<_> =
            search_path.into_iter().filter(|folder| folder.is_absolute() && folder.exists()).collect();
        let mut readable: Vec<_> = prefixes.iter().flat_map(|prefix| PARTS.map(|part| prefix.join(part))).collect();
        readable.extend(search_path.iter().cloned());
        Ok(Self { file, readable, search_path })
    }

    fn other(file: &Path) -> Result<Self, Error> {
        let file = file.canonicalize().map_err(|error| failed(file, &error))?;
        let readable = match file.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent) {
            Some(prefix) => PARTS.map(|part| prefix.join(part)).into(),
            None => vec![file.clone()],
        };
        Ok(Self { file, readable, search_path: Vec::new() })
    }
}

fn failed(file: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::failed(format!("{} does not run: {cause}", file.display()))
}
