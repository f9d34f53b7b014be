//! Who enters a tournament: brains by name, and folders of them as a class hands them in.

use std::path::{Path, PathBuf};

use muss_agent::{brain_extensions_help, is_program, kind_of_file};

use super::entrant::MUTE_SUFFIX;
use crate::{Error, Notice, Observer, Programs, catalogue};

const MAX_ENTRANTS: usize = 500;
/// Enough for a folder for each student, with the folder that they zipped inside it.
const MAX_FOLDER_DEPTH: usize = 3;
/// What `muss new` makes for editors, what macOS adds to a zip, and what Python and Node keep beside a program.
const NEVER_ENTERED: [&str; 4] = ["editor", "__MACOSX", "__pycache__", "node_modules"];
const ARCHIVES: [&str; 8] = ["zip", "rar", "7z", "tar", "gz", "tgz", "bz2", "xz"];

/// Replaces each folder with the brains in it, sorted by name.
pub(super) fn expand_folders(
    arguments: &[String],
    programs: Programs,
    observer: &dyn Observer,
) -> Result<Vec<String>, Error> {
    let mut names = Vec::new();
    for argument in arguments {
        if !Path::new(argument).is_dir() || catalogue::is_built_in_brain(argument) {
            names.push(argument.clone());
            continue;
        }
        let files = brains_in(Path::new(argument), 0, programs, observer)?;
        if files.is_empty() {
            return Err(
                Error::bad_input(format!("{argument}: this folder has no brain in it")).help(brain_extensions_help())
            );
        }
        names.extend(files);
    }
    if !(2..=MAX_ENTRANTS).contains(&names.len()) {
        let count = names.len();
        return Err(Error::bad_input(format!("a tournament takes from 2 to {MAX_ENTRANTS} brains, not {count}")));
    }
    Ok(names)
}

/// Returns whether any entry is a program. One that may not run, or has no interpreter, is an error and not a forfeit.
pub(super) fn check_programs(names: &[String], programs: Programs) -> Result<bool, Error> {
    let mut has_programs = false;
    for name in names {
        has_programs |= programs.find(Path::new(name.strip_suffix(MUTE_SUFFIX).unwrap_or(name)))?.is_some();
    }
    Ok(has_programs)
}

/// The brains in a folder or, if it has none, in its subfolders. Whatever is left out gets a warning.
fn brains_in(folder: &Path, depth: usize, programs: Programs, observer: &dyn Observer) -> Result<Vec<String>, Error> {
    let (folders, files): (Vec<_>, Vec<_>) = contents(folder)?.into_iter().partition(|path| path.is_dir());
    let mut brains: Vec<_> = files.iter().filter_map(|file| entry(file, programs, observer)).collect();
    if !brains.is_empty() || depth == MAX_FOLDER_DEPTH {
        for subfolder in folders {
            let warning = format!("{} is left out; to enter the brains in it, name it too", subfolder.display());
            observer.notice(Notice::warning(warning));
        }
        return Ok(brains);
    }
    for subfolder in folders {
        let found = brains_in(&subfolder, depth + 1, programs, observer)?;
        if found.is_empty() {
            observer.notice(Notice::warning(format!("{} has no brain in it", subfolder.display())));
        }
        brains.extend(found);
    }
    Ok(brains)
}

fn contents(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = folder.read_dir().map_err(|error| Error::bad_input(format!("{}: {error}", folder.display())))?;
    let is_shown = |name: &str| {
        let is_hidden_brain = !name.starts_with("._") && kind_of_file(Path::new(name)).is_some();
        !NEVER_ENTERED.contains(&name) && (!name.starts_with('.') || is_hidden_brain)
    };
    let shown = entries.flatten().filter(|entry| is_shown(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<_> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

/// The name under which a file enters, if it does.
fn entry(file: &Path, programs: Programs, observer: &dyn Observer) -> Option<String> {
    let has_extension = |extension| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    let objection = if !file.is_file() {
        "it is not a plain file"
    } else if file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
        "it is hidden"
    } else if let Some(objection) = is_program(file).then(|| programs.objection_to(file)).flatten() {
        objection
    } else if catalogue::is_meant_for_a_brain(file) {
        match file.to_str() {
            Some(name) => return Some(name.into()),
            None => "its name is not UTF-8, so rename it",
        }
    } else if kind_of_file(file).is_some() {
        // `muss new` puts one beside every brain, so this is no warning.
        observer.notice(Notice::info(format!("{} is left out: it looks like a scenario", file.display())));
        return None;
    } else if ARCHIVES.into_iter().any(has_extension) {
        "unpack it first"
    } else {
        &brain_extensions_help()
    };
    observer.notice(Notice::warning(format!("{} is left out: {objection}", file.display())));
    None
}
