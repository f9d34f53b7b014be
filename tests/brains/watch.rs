//! `muss agent --watch`

use std::fs;

use crate::{
    scene::Scene,
    support::{Folder, agent},
};

#[test]
fn saving_a_brain_reloads_it_and_a_broken_one_is_passed_over() {
    let scene = Scene::default().file("mine.lua", "return function() error('first try') end");
    let folder = scene.blue("ada", [0.0, 0.0], "").save();
    let (world, address) = folder.host("world scene.lua --json");
    let node = folder.start(&format!("agent --world {address} --brain mine.lua --watch"));
    node.await_error("mine.lua:1: first try");
    fs::write(folder.path("mine.lua"), "return function() print('second try') return 'patrol' end").unwrap();
    node.await_error("second try");
    fs::write(folder.path("mine.lua"), "\nreturn function(").unwrap();
    node.await_error("mine.lua:2");
    let tick = folder.await_tick(&address, 0)["tick"].as_u64().unwrap();
    folder.await_tick(&address, tick + 6);
    let summary = serde_json::from_str(&world.interrupt().out).unwrap();
    assert_eq!(agent(&summary, "ada")["goal"], "patrol");
}

#[test]
fn saving_a_file_that_a_brain_in_agentspeak_includes_reloads_the_brain() {
    let scene =
        Scene::default().file("mine.asl", "{ include(\"part.asl\") }").file("part.asl", "!a. +!a <- .print(first).");
    let folder = scene.blue("ada", [0.0, 0.0], "").save();
    let (_world, address) = folder.host("world scene.lua");
    let node = folder.start(&format!("agent --world {address} --brain mine.asl --watch"));
    node.await_error("ada: first");
    fs::write(folder.path("part.asl"), "!a. +!a <- .print(second).").unwrap();
    node.await_error("ada: second");
}

#[test]
fn only_a_file_can_be_watched() {
    Folder::default().run("agent --brain veteran --watch").fails(2, &["--watch needs a file"]);
    Folder::default().run("agent --watch").fails(2, &["--brain"]);
}
