use tempfile::{TempDir, tempdir};

use super::*;

const NOTE: FileKind = FileKind::new("a note", |start| start.starts_with(b"note"));

/// Each file's name and text.
fn listing(folder: &TempDir) -> Vec<String> {
    let describe = |entry: fs::DirEntry| {
        format!("{}: {}", entry.file_name().display(), fs::read_to_string(entry.path()).unwrap_or_default())
    };
    let mut files: Vec<_> = folder.path().read_dir().unwrap().flatten().map(describe).collect();
    files.sort();
    files
}

fn folder_with(text: &str) -> (TempDir, PathBuf) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a");
    fs::write(&path, text).unwrap();
    (folder, path)
}

fn refusal(path: &Path) -> String {
    Output::claim(path, NOTE).err().unwrap().diagnostic.reason
}

#[test]
fn only_an_empty_file_or_one_of_the_same_kind_is_replaced() {
    for old in ["", "note 1"] {
        let (folder, path) = folder_with(old);
        write_file(&path, NOTE, b"note 2").unwrap();
        assert_eq!(listing(&folder), ["a: note 2"]);
    }
    let (folder, path) = folder_with("x");
    assert_eq!(refusal(&path), "this is there already, and is not a note");
    assert_eq!(refusal(folder.path()), "cannot write it: it is a folder");
    assert_eq!(listing(&folder), ["a: x"]);
}

#[test]
fn a_file_that_is_saved_after_the_claim_is_not_replaced() {
    let (folder, path) = folder_with("");
    let mut output = Output::claim(&path, NOTE).unwrap();
    fs::write(&path, "mine").unwrap();
    assert!(output.write(b"note").is_err());
    assert_eq!(listing(&folder), ["a: mine"]);
}

#[test]
fn a_claim_keeps_others_out_before_and_after_it_writes() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a".repeat(255));
    let mut output = Output::claim(&path, NOTE).unwrap();
    for text in ["note 1", "note 2"] {
        assert_eq!(refusal(&path), "another run is writing it");
        output.write(text.as_bytes()).unwrap();
    }
    assert_eq!(refusal(&path), "another run is writing it");
    drop(output);
    write_file(&path, NOTE, b"note 3").unwrap();
    assert_eq!(listing(&folder).len(), 1);
}

#[test]
fn of_runs_that_race_for_a_file_at_most_one_holds_it() {
    let (folder, path) = folder_with("");
    let holder = std::sync::Mutex::new(());
    let race = || {
        for _ in 0..40 {
            if let Ok(mut output) = Output::claim(&path, NOTE) {
                let _alone = holder.try_lock().unwrap();
                output.write(b"note 1").unwrap();
                output.write(b"note 2").unwrap();
            }
        }
    };
    std::thread::scope(|scope| drop([scope.spawn(race), scope.spawn(race), scope.spawn(race)]));
    assert_eq!(listing(&folder), ["a: note 2"]);
}

#[test]
fn a_draft_that_is_dropped_or_was_left_by_a_killed_run_is_removed() {
    let (folder, path) = folder_with("note 1");
    fs::write(folder.path().join(".a.muss-draft"), "no").unwrap();
    Output::claim(&path, NOTE).unwrap().write_draft(&b"note 2"[..]).unwrap();
    assert_eq!(listing(&folder), ["a: note 1"]);
}

#[test]
fn a_kept_draft_waits_beside_an_old_file_until_one_is_committed() {
    let (folder, path) = folder_with("");
    let start = |text: &str| {
        let mut output = Output::claim(&path, NOTE).unwrap();
        output.write_draft(text.as_bytes()).unwrap();
        output.keep_draft();
        output
    };
    drop(start("note 1"));
    drop(start("note 2"));
    assert_eq!(listing(&folder), ["a.part: note 2", "a: note 1"]);
    let mut third = start("note 3");
    assert_eq!(refusal(&path), "another run is writing it");
    third.commit().unwrap();
    assert_eq!(listing(&folder), ["a: note 3"]);
    drop(third);

    fs::write(path.with_extension("part"), "mine").unwrap();
    start("note 4").commit().unwrap();
    assert_eq!(listing(&folder), ["a.part: mine", "a: note 4"]);
}

#[test]
fn a_file_can_be_shortened_added_to_and_deleted() {
    let (folder, path) = folder_with("note 1, no");
    let mut output = Output::claim(&path, NOTE).unwrap();
    output.shorten(8).unwrap();
    output.append(b"note 2").unwrap();
    assert_eq!(listing(&folder), ["a: note 1, note 2"]);
    output.delete().unwrap();
    assert!(listing(&folder).is_empty());
}

#[test]
#[cfg(unix)]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempdir().unwrap();
    let [link, file, key] = ["link", "file", "key"].map(|name| folder.path().join(name));
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    symlink("file", &link).unwrap();
    write_file(&link, NOTE, b"note 1").unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    write_file(&link, NOTE, b"note 2").unwrap();
    assert_eq!(listing(&folder), ["file: note 2", "link: note 2"]);
    assert!(link.is_symlink() && mode(&file) == 0o640);
    write_file(&key, NOTE.private(), b"note").unwrap();
    assert_eq!(mode(&key), 0o600);
}
