//! Who enters a tournament: brains and teams by name, and folders of them as a class hands them in.

use std::path::{Path, PathBuf};

use muss_agent::{brain_extensions_help, is_program, kind_of_file};

use crate::{Error, Notice, Observer, Programs, Team, catalogue};

const MAX_ENTRANTS: usize = 500;
/// Enough for a folder for each student, with the folder that they zipped inside it.
const MAX_FOLDER_DEPTH: usize = 3;
/// What `muss new` makes for editors, what macOS adds to a zip, and what Python and Node keep beside a program.
const NEVER_ENTERED: [&str; 4] = ["editor", "__MACOSX", "__pycache__", "node_modules"];
const OTHER_ARCHIVES: [&str; 7] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz"];

pub(super) struct Entries {
    pub names: Vec<String>,
    /// Why each file that may have been meant as an entry is none.
    pub left_out: Vec<String>,
}

impl Entries {
    /// Replaces each folder that is no team with the brains and teams in it, sorted by name.
    pub(super) fn find(
        arguments: &[String],
        fewest: usize,
        programs: Programs,
        observer: &dyn Observer,
    ) -> Result<Self, Error> {
        let mut search = Search { programs, observer, left_out: Vec::new() };
        let mut names = Vec::new();
        for argument in arguments {
            let path = Path::new(argument);
            if !path.is_dir() || Team::is_at(path) || catalogue::is_built_in_brain(argument) {
                names.push(argument.clone());
                continue;
            }
            let found = search.entries_in(path, 0)?;
            if found.is_empty() {
                return Err(Error::bad_input(format!("{argument}: this folder has no brain in it"))
                    .help(brain_extensions_help()));
            }
            names.extend(found);
        }
        if !(fewest..=MAX_ENTRANTS).contains(&names.len()) {
            let count = names.len();
            return Err(Error::bad_input(format!(
                "a tournament takes from {fewest} to {MAX_ENTRANTS} brains, not {count}"
            )));
        }
        Ok(Self { names, left_out: search.left_out })
    }
}

struct Search<'a> {
    programs: Programs,
    observer: &'a dyn Observer,
    left_out: Vec<String>,
}

impl Search<'_> {
    /// The teams and brains in a folder and, if it has no brain, those in its subfolders.
    fn entries_in(&mut self, folder: &Path, depth: usize) -> Result<Vec<String>, Error> {
        let (folders, files): (Vec<_>, Vec<_>) =
            contents(folder)?.into_iter().partition(|path| path.is_dir() && !Team::is_at(path));
        let mut names: Vec<_> = files.iter().filter_map(|file| self.entry(file)).collect();
        let has_brains = names.iter().any(|name| !Team::is_at(Path::new(name)));
        for subfolder in folders {
            if has_brains || depth == MAX_FOLDER_DEPTH {
                self.leave_out(format!("{} is left out; to enter the brains in it, name it too", subfolder.display()));
                continue;
            }
            let found = self.entries_in(&subfolder, depth + 1)?;
            if found.is_empty() {
                self.leave_out(format!("{} has no brain in it", subfolder.display()));
            }
            names.extend(found);
        }
        Ok(names)
    }

    /// The name under which a file or a team enters, if it does.
    fn entry(&mut self, file: &Path) -> Option<String> {
        let has_extension = |extension| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        let is_team = Team::is_at(file);
        let objection = if !file.is_file() && !is_team {
            "it is not a plain file"
        } else if file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
            "it is hidden"
        } else if let Some(objection) =
            (!is_team && is_program(file)).then(|| self.programs.objection_to(file)).flatten()
        {
            objection
        } else if is_team || catalogue::is_meant_for_a_brain(file) {
            match file.to_str() {
                Some(name) => return Some(name.into()),
                None => "its name is not UTF-8, so rename it",
            }
        } else if kind_of_file(file).is_some() {
            // `muss new` puts one beside every brain, so this is no warning.
            self.observer.notice(Notice::info(format!("{} is left out: it looks like a scenario", file.display())));
            return None;
        } else if OTHER_ARCHIVES.into_iter().any(has_extension) {
            "unpack it first, or hand in a zip file"
        } else {
            &brain_extensions_help()
        };
        self.leave_out(format!("{} is left out: {objection}", file.display()));
        None
    }

    fn leave_out(&mut self, warning: String) {
        self.observer.notice(Notice::warning(&warning));
        self.left_out.push(warning);
    }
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
