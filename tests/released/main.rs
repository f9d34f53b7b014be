//! All that the release offered still works. These tests are never edited to pass: see the README beside them.
#![allow(deprecated)]

#[path = "../support/mod.rs"]
pub mod support;

mod api;
mod commands;
mod library;
mod python;
mod scripts;
mod stored;

use std::{fs, path::Path};

use support::Folder;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");

/// A copy of `files/`, for commands to run in.
fn users_folder() -> Folder {
    let folder = Folder::default();
    copy(&Path::new(HERE).join("files"), &folder.path(""));
    folder
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

#[track_caller]
fn assert_no_brain_failed(summary: &serde_json::Value) {
    for agent in summary["agents"].as_array().unwrap() {
        assert!(agent["fault"].is_null(), "{agent}");
    }
}
