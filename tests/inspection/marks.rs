//! What a brain draws, in recordings.

use std::fs::File;

use muss_protocol::{
    recording::{RELEASE, Reader, Writer},
    wire::Mark,
};

use crate::{column, support::Folder};

const BRAIN: &str = "return function(know)
  if know.time < 0.5 or know.time >= 1 then return end
  return { draw = { { 'circle', 3, 4, 1.5 }, { 'line', 0, 0, 3, 4 }, { 'text', 3, 4, 'go \\27[2J' }, { 'circle', 1e30, 0, 1 } } }
end";
const SCENARIO: &str = "return { society = { { name = 'blue' } },
  agents = { { name = 'ada', association = 'blue', at = { 0, 0 }, brain = 'b.lua' } } }";

/// Ada draws from tick 15 or so to tick 30.
pub(crate) fn drawing(options: &str) -> Folder {
    let folder = Folder::default().with("b.lua", BRAIN).with("s.lua", SCENARIO);
    folder.run(&format!("run s.lua --headless --ticks 45 --record match.mcap {options}")).ok();
    folder
}

#[test]
fn marks_stand_until_the_next_decision_and_are_listed_as_text() {
    for options in ["--in-process", ""] {
        let folder = drawing(options);
        folder.run("replay match.mcap --verify").ok();
        let at = |tick: u32| folder.run(&format!("replay match.mcap --why ada --at-tick {tick}")).ok().out;
        assert!(
            at(25).ends_with("  marks: (circle 3 4 1.5) (line 0 0 3 4) (text 3 4 \"go \\u{1b}[2J\")\n"),
            "{}",
            at(25)
        );
        assert!(!at(10).contains("marks") && !at(40).contains("marks"));
        let decisions = folder.run("replay match.mcap --why ada --json").json_lines();
        assert_eq!(column(&decisions, "goal"), ["hold"; 3]);
        assert_eq!(decisions[1]["marks"][0], "(circle 3 4 1.5)");
    }
}

#[test]
fn marks_that_were_edited_into_a_file_are_bounded_and_do_not_verify() {
    let folder = drawing("--in-process");
    let mut reader = Reader::open(&folder.path("match.mcap")).unwrap();
    let mut writer = Writer::new(File::create(folder.path("edited.mcap")).unwrap(), RELEASE, reader.plan()).unwrap();
    for mut moment in reader.by_ref() {
        for decision in moment.decisions.iter_mut().filter(|decision| !decision.marks.is_empty()) {
            decision.marks.resize(5000, Mark::default());
        }
        writer.write(&moment).unwrap();
    }
    writer.finish(reader.summary_json().unwrap().into()).unwrap();
    let decision = folder.run("replay edited.mcap --why ada --at-tick 25 --json").json();
    assert_eq!(decision["marks"].as_array().unwrap().len(), 64);
    folder.run("replay edited.mcap --verify").fails(1, &["in ada's commands, words or decisions"]);
}
