//! The commands in `docs/cluster.md` work as written, on hosts that have the addresses that it uses.

use crate::{
    lan::Lan,
    support::{Folder, Running},
};

const MANUAL: &str = include_str!("../../docs/cluster.md");
/// The manual shows this in place of the key that a world makes.
const SAMPLE_KEY: &str = "6f1c0e5ab7d2493c8e04f7a1b95d3c62";

/// The lines of a section's code blocks in one language, without their comments.
fn blocks(heading: &str, language: &str) -> Vec<&'static str> {
    let section = MANUAL.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let blocks = section.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language));
    blocks
        .flat_map(str::lines)
        .map(|line| line.split('#').next().unwrap().trim())
        .filter(|line| !line.is_empty())
        .collect()
}

/// Returns the arguments of the only line in a section that runs this command of `muss`.
fn manual_line(heading: &str, command: &str) -> &'static str {
    let [line] = manual_lines(heading, command)[..] else { panic!("{heading} should have one `muss {command}`") };
    line
}

fn manual_lines(heading: &str, command: &str) -> Vec<&'static str> {
    let lines = blocks(heading, "sh").into_iter().filter_map(|line| line.strip_prefix("muss "));
    lines.filter(|line| line.starts_with(command)).collect()
}

/// Lets the match start, and ends it with Ctrl-C.
fn play_a_little(world: Running, nodes: Vec<Running>) {
    world.await_error("playing squads");
    assert!(world.interrupt().ok().out.contains("blue"));
    for node in nodes {
        node.finish().ok();
    }
}

#[test]
fn on_one_machine() {
    let Some(lan) = Lan::new(1, Folder::default()) else { return };
    let section = "One machine";
    let world = lan.start(0, manual_line(section, "world"));
    let nodes = manual_lines(section, "agent").iter().map(|line| lan.start(0, line)).collect();
    lan.await_tick(1);
    assert!(lan.start(0, manual_line(section, "status")).finish().ok().out.contains("squads: running"));
    play_a_little(world, nodes);
}

#[test]
fn on_several_machines() {
    let Some(lan) = Lan::new(3, Folder::default()) else { return };
    let section = "Several machines";
    let world = lan.start(0, manual_line(section, "world"));
    world.await_error("waiting for");
    let log = world.errors();
    let key = log.split_whitespace().skip_while(|&word| word != "--key").nth(1).unwrap();
    let doctor = lan.start(1, &manual_line(section, "doctor").replace(SAMPLE_KEY, key)).finish().ok().out;
    for line in blocks(section, "text") {
        let line = line.replace(SAMPLE_KEY, key);
        assert!(log.lines().chain(doctor.lines()).any(|shown| shown.trim() == line), "{line} in {log}{doctor}");
    }
    let printed = log.lines().filter_map(|line| line.strip_prefix("  muss "));
    play_a_little(world, printed.zip(1..).map(|(line, host)| lan.start(host, line)).collect());
}

#[test]
fn in_a_contest() {
    let Some(lan) = Lan::new(3, Folder::default()) else { return };
    let section = "Keys and contests";
    let world = lan.start(0, manual_line(section, "world"));
    world.await_error("waiting for");
    let key = |side: &str| {
        let keys = lan.folder.read("keys.txt");
        keys.lines().find_map(|line| line.strip_prefix(&format!("{side} = "))).unwrap().to_owned()
    };
    let paste = |line: &str| line.replace("BLUE_KEY", &key("blue")).replace("RED_KEY", &key("red"));
    let nodes =
        manual_lines(section, "agent").iter().zip(1..).map(|(line, host)| lan.start(host, &paste(line))).collect();
    play_a_little(world, nodes);
}
