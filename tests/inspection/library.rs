//! The inspection tools as a library, which tells an observer what a command would print.

use std::{fs, sync::Mutex};

use muss::{Notice, Observer};
use muss_inspection::{
    RadioMessage, export, replay, report,
    sniff::{self, Sink},
};

use crate::recorded;

#[derive(Default)]
struct Log {
    notices: Mutex<Vec<Notice>>,
    should_stop: bool,
}

impl Observer for Log {
    fn notice(&self, notice: Notice) {
        self.notices.lock().unwrap().push(notice);
    }

    fn should_stop(&self) -> bool {
        self.should_stop
    }
}

#[derive(Default)]
struct RawLines(Vec<String>);

impl Sink for RawLines {
    fn message(&mut self, heard: &RadioMessage) {
        self.0.push(heard.raw().into());
    }
}

#[test]
fn a_cut_recording_gives_its_messages_to_the_sink_and_a_warning_to_the_observer() {
    let (folder, _) = recorded("squads --ticks 200");
    let bytes = fs::read(folder.path("match.mcap")).unwrap();
    let folder = folder.with("cut.mcap", &bytes[..bytes.len() / 2]);
    let log = Log::default();
    let mut lines = RawLines::default();
    let counts = sniff::read_file(&folder.path("cut.mcap"), &sniff::Options::default(), &mut lines, &log).unwrap();
    assert!(counts.messages > 0 && counts.messages == lines.0.len() as u64);
    assert_eq!(lines.0, folder.run("sniff cut.mcap --raw").ok().out.lines().collect::<Vec<_>>());
    let notices = log.notices.into_inner().unwrap();
    assert!(notices.len() == 1 && notices[0].is_warning && notices[0].text.contains("cut short"), "{notices:?}");
}

#[test]
fn stopped_work_fails_and_writes_no_file() {
    let (folder, _) = recorded("duel --ticks 30");
    let recording = folder.path("match.mcap");
    let log = Log { should_stop: true, ..Log::default() };
    for error in [
        report::write(&report::Options::new(&recording), &log).unwrap_err(),
        export::write(&export::Options::new(&recording), &log).unwrap_err(),
        replay::verify(&recording, &log).unwrap_err(),
        sniff::read_file(&recording, &sniff::Options::default(), &mut RawLines::default(), &log).unwrap_err(),
    ] {
        assert_eq!(error.message, "the work was stopped");
    }
    assert!(!folder.path("match.html").exists() && !folder.path("match-csv/tracks.csv").exists());
}
