//! A contestant fills neither the disk nor the log, nor a spectator's link.

use muss_protocol::{
    Random,
    wire::{self, control, from_world, to_world},
};

use super::{Final, RED, leave};
use crate::{
    fake_client::{FakeClient, node, viewer},
    support::{Folder, Running, agent},
};

/// Text that does not compress.
fn noise(random: &mut Random, bytes: usize) -> String {
    (0..bytes).map(|_| char::from(b'a' + random.below(26) as u8)).collect()
}

/// Plays three seconds in which red sends nearly a whole frame at each tick. Returns the size of the recording.
fn record_excess(mut red: FakeClient, folder: &Folder, world: Running) -> (u64, String) {
    let mut random = Random::new(1);
    let large = noise(&mut random, 100_000);
    red.play(|_, _, answer| {
        let facts = large.as_bytes().chunks(1000).map(|_| noise(&mut random, 1000)).collect();
        let marks = vec![wire::Mark { text: large.clone(), ..Default::default() }];
        let decision =
            wire::Decision { agent: RED, goal: large.clone(), facts, rules: vec![noise(&mut random, 99)], marks };
        answer.decisions = vec![decision; 2];
        answer.faults = vec![wire::Fault { agent: RED, reason: large.clone() }];
        let speech = |text| wire::Speech { agent: Some(RED), text, group: None };
        answer.speeches =
            (0..20).map(|_| speech(format!("(tell :sender red-1 :content {})", noise(&mut random, 1100)))).collect();
        answer.speeches.insert(0, speech(large.clone()));
        let command = |_| wire::Command { agent: RED, pitch: random.between(-80.0, 80.0), ..Default::default() };
        answer.commands = (0..2000).map(command).collect();
    });
    let finished = world.finish();
    let log = finished.err.clone();
    assert!(log.len() < 4000, "{log}");
    assert!(agent(&finished.json(), "red-1")["messages_sent"].as_u64() > Some(50));
    folder.run("replay final.mcap --verify").ok();
    (folder.path("final.mcap").metadata().unwrap().len(), log)
}

const RECORDED: &str = "--speed max --ticks 90 --record final.mcap";

#[test]
fn what_a_contestant_adds_to_the_recording_is_bounded_and_the_log_names_it() {
    let contest = Final::open(RECORDED);
    let _blue = contest.start_node("blue", "");
    let (bytes, log) = record_excess(contest.red(), &contest.folder, contest.world);
    eprintln!("the recording has {bytes} bytes");
    assert!(bytes < 512 << 10, "{bytes}");
    assert_eq!(log.matches("the node of red-1 says or reports too much").count(), 1, "{log}");
}

#[test]
fn on_an_open_world_each_answer_is_bounded_too() {
    let folder = Folder::default();
    let (world, address) = folder.host(&format!("world duel --brain blue=idle --json {RECORDED}"));
    let _blue = folder.start(&format!("agent --world {address} --association blue"));
    let (bytes, _) = record_excess(FakeClient::join(&address, node(&["red-1"]), "").unwrap(), &folder, world);
    assert!(bytes < 4 << 20, "{bytes}");
}

#[test]
fn a_node_that_comes_and_goes_fills_no_log_and_hides_no_news_of_the_other_side() {
    let contest = Final::open("--deadline 60s");
    for _ in 0..40 {
        leave(contest.red());
    }
    let blue = contest.start_node("blue", "");
    let mut red = contest.red();
    red.send(to_world::Kind::Ready(wire::Ready { match_number: 1, chart: None }));
    contest.world.await_error("playing duel");
    leave(red);
    for _ in 0..40 {
        leave(contest.red());
    }
    drop(blue);
    contest.world.await_error("the node of blue-1 is gone");
    let log = contest.world.errors();
    assert!(log.matches("waiting for").count() <= 25 && log.matches("red-1 is gone").count() <= 22, "{log}");
    assert_eq!(log.matches("the node of red-1 is named so often").count(), 1, "{log}");
}

#[test]
fn spectators_get_only_minds_that_were_asked_for_and_are_of_a_sane_size() {
    let contest = Final::open("--deadline none");
    let control = |kind| to_world::Kind::Control(wire::Control { kind: Some(kind) });
    let mut operator = contest.join(viewer(), "operator").unwrap();
    operator.send(control(control::Kind::Pause(true)));
    while !operator.snapshot().paused {}
    let mut red = contest.red();
    red.send(to_world::Kind::Ready(wire::Ready { match_number: 1, chart: None }));
    let _blue = contest.start_node("blue", "");
    while !matches!(red.receive(), Some(from_world::Kind::Percepts(_))) {}

    for goal in ["x".repeat(100_000), "asked for".into()] {
        operator.send(control(control::Kind::Watch(wire::Watch { agents: vec![RED] })));
        while !matches!(red.receive(), Some(from_world::Kind::Inquiry(_))) {}
        for goal in [goal, "unasked".into()] {
            let minds = vec![wire::MindDetail { agent: RED, goal, ..Default::default() }];
            red.send(to_world::Kind::Minds(wire::Minds { minds }));
        }
        // The world answers in order, so it has then handled both.
        red.send(to_world::Kind::Repair(wire::Repair::default()));
        while !matches!(red.receive(), Some(from_world::Kind::Repaired(_))) {}
    }
    operator.send(control(control::Kind::Speed(2.0)));
    let snapshots = std::iter::repeat_with(|| operator.snapshot()).take_while(|snapshot| snapshot.speed != 2.0);
    let goals: Vec<_> = snapshots.flat_map(|snapshot| snapshot.minds).map(|mind| mind.goal).collect();
    assert_eq!(goals, ["asked for"]);
}
