//! Folders with inputs for every command that writes, and what is in them afterwards.

use std::{collections::BTreeMap, fs, path::Path};

use crate::support::Folder;

/// Each file's path in its folder, and its bytes. Hidden files count too.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

pub(crate) fn files_in(folder: &Folder) -> Files {
    fn add(files: &mut Files, root: &Path, folder: &Path) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                add(files, root, &path);
            } else {
                files.insert(path.strip_prefix(root).unwrap().to_str().unwrap().into(), fs::read(&path).unwrap());
            }
        }
    }
    let mut files = Files::new();
    add(&mut files, &folder.path(""), &folder.path(""));
    files
}

pub(crate) fn names_in(folder: &Folder) -> Vec<String> {
    files_in(folder).into_keys().collect()
}

pub(crate) fn folder_of(files: &Files) -> Folder {
    files.iter().fold(Folder::default(), |folder, (name, bytes)| folder.with(name, bytes))
}

/// Two recordings, and a map with two problems.
pub(crate) fn inputs() -> Folder {
    Folder::default()
        .with("in.mcap", include_bytes!("../released/files/stored/match.mcap"))
        .with("other.mcap", include_bytes!("../fixtures/recording-v1.mcap"))
        .with("a.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n")
        .with("a.map.scen", "version 1\n0\ta.map\t3\t2\t0\t0\t2\t0\t4\n0\ta.map\t3\t2\t0\t0\t0\t1\t1\n")
}
