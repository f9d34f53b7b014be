//! `muss new`, and the commands and examples of the manual.

use std::fs;

use crate::support::{Folder, agent};

/// The language and text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

#[test]
fn the_tutorials_commands_and_edits_work_in_order() {
    let folder = Folder::default();
    let mut world = None;
    let mut commands = 0;
    for (language, text) in blocks(include_str!("../../docs/tutorial.md")) {
        if language == "clips" {
            // A block that starts as a file does replaces the brain, and any other is added to it.
            let kept = if text.starts_with("; muss rules") { String::new() } else { folder.read("myteam/brain.clp") };
            fs::write(folder.path("myteam/brain.clp"), kept + text).unwrap();
        }
        if language != "sh" {
            continue;
        }
        for line in text.lines() {
            let line = line.strip_prefix("muss ").unwrap();
            commands += 1;
            // The commands are as the reader types them, except that they use free ports and full speed.
            match line.split(' ').next().unwrap() {
                "world" => world = Some(folder.host(&format!("{line} --speed max"))),
                "agent" => {
                    let node = folder.start(&format!("{line} --world {}", world.as_ref().unwrap().1));
                    node.await_error("joined the world");
                }
                "run" => drop(folder.host(line).0.finish().ok()),
                _ => assert!(!folder.run(line).ok().err.contains("warning"), "{line}"),
            }
        }
    }
    assert!(commands >= 10);
}

#[test]
fn the_reference_pages_examples_load() {
    let pages =
        [include_str!("../../docs/lua.md"), include_str!("../../docs/goap.md"), include_str!("../../docs/trees.md")];
    for page in pages {
        let examples: Vec<_> = blocks(page).filter(|(language, _)| ["lua", "xml"].contains(language)).collect();
        assert!(!examples.is_empty());
        for (language, source) in examples {
            let file = format!("example.{language}");
            let line = format!("run melee --in-process --ticks 90 --brain blue={file}");
            assert!(!Folder::default().with(&file, source).run(&line).ok().err.contains("warning"), "{source}");
        }
    }
}

#[test]
fn every_starter_already_fights_and_is_never_overwritten() {
    for kind in ["clips", "lua", "tree", "goap"] {
        let folder = Folder::default();
        folder.run(&format!("new team --brain-kind {kind}")).ok();
        let summary = folder.run("run team/scenario.lua --in-process --set enemy=idle --json").json();
        assert_eq!(summary["winner"], "blue", "{kind}");
        assert_ne!(agent(&summary, "captain")["goal"], "stopped");
        folder.run("new team").fails(2, &["already there"]);
    }
}

#[test]
fn groots_node_list_and_the_manual_have_the_same_nodes() {
    let folder = Folder::default();
    folder.run("new team --brain-kind tree").ok();
    let list = muss_protocol::kqml::Element::parse(&folder.read("team/editor/groot-nodes.xml")).unwrap();
    let nodes = &list.children[0].children;
    assert!(nodes.len() >= 13);
    for node in nodes {
        let name = node.attribute("ID").unwrap();
        let row = include_str!("../../docs/trees.md").lines().find(|row| row.starts_with(&format!("| `{name}`")));
        for port in node.children.iter().map(|port| port.attribute("name").unwrap()) {
            assert!(row.unwrap().contains(&format!("`{port}`")), "{name} {port}");
        }
    }
}
