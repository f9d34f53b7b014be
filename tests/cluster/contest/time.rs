//! A contestant neither holds up nor slows a match unnoticed, and a learner may still take its time.

use std::{
    io::Write,
    thread::{scope, sleep},
    time::Duration,
};

use muss_protocol::{
    link,
    wire::{self, from_world, to_world},
};

use super::Final;
use crate::{
    fake_client::{FakeClient, node},
    outputs::number_after,
    support::{Folder, Running, wait_for},
};

const SLOW_ANSWER: Duration = Duration::from_millis(900);

/// Stays alive, and does nothing else, until the world logs these words.
fn only_beat_until(client: &mut FakeClient, world: &Running, words: &str) {
    wait_for(words, || {
        client.send(to_world::Kind::Heartbeat(wire::Heartbeat {}));
        sleep(Duration::from_millis(100));
        world.errors().contains(words).then_some(())
    });
}

#[test]
fn a_node_that_is_never_ready_is_named_and_the_match_starts_without_it() {
    let contest = Final::open("");
    let mut red = contest.red();
    contest.world.await_error("waiting for blue (blue-1)\n");
    let _blue = contest.start_node("blue", "");
    only_beat_until(&mut red, &contest.world, "playing duel");
    let log = contest.world.errors();
    assert!(log.contains("red-1 to be ready") && log.contains("the match starts without the node of red-1"), "{log}");

    red.send(to_world::Kind::Ready(wire::Ready { match_number: 1, chart: None }));
    while !matches!(red.receive().unwrap(), from_world::Kind::Percepts(_)) {}
}

#[test]
fn slow_answers_spend_a_sides_budget_but_only_earn_a_learner_a_warning() {
    const OPTIONS: &str = "--deadline 60s --ticks 90";
    let contestant = || {
        let contest = Final::open(OPTIONS);
        let _blue = contest.start_node("blue", "");
        let mut red = contest.red();
        let mut answers = 0;
        red.play(|_, _, _| {
            answers += 1;
            sleep(SLOW_ANSWER);
        });
        let warning = "the node of red-1 has slowed the match by ";
        assert!(number_after(&contest.world, warning) >= 5);
        assert!(contest.world.errors().contains("its side has 66 ms to answer"));
        let summary = contest.world.finish().json();
        assert!(answers < 45 && summary["missed_ticks"].as_u64() > Some(80), "{answers} {summary}");
    };
    let learner = || {
        let (world, address) = Folder::default().host("world duel --deadline 60s --ticks 8 --json");
        FakeClient::join(&address, node(&["blue-1", "red-1"]), "").unwrap().play(|_, _, _| sleep(SLOW_ANSWER));
        let finished = world.finish();
        assert!(finished.err.contains("the node of blue has slowed the match"), "{}", finished.err);
        assert_eq!(finished.json()["missed_ticks"], 0);
    };
    scope(|scope| {
        scope.spawn(contestant);
        learner();
    });
}

#[test]
fn with_no_deadline_a_node_that_holds_up_a_tick_is_named() {
    let contest = Final::open("--speed max");
    let _blue = contest.start_node("blue", "");
    let mut red = contest.red();
    red.send(to_world::Kind::Ready(wire::Ready { match_number: 1, chart: None }));
    only_beat_until(&mut red, &contest.world, "tick 0 is held up by the node of red-1");
}

#[test]
fn frames_that_nobody_asked_for_are_read_so_slowly_that_the_sender_misses_its_own_deadline() {
    let contest = Final::open("--ticks 5");
    let _blue = contest.start_node("blue", "");
    let mut red = contest.red();
    red.send(to_world::Kind::Ready(wire::Ready { match_number: 1, chart: None }));
    while !matches!(red.receive().unwrap(), from_world::Kind::Percepts(_)) {}
    let frame = |kind| link::encode(&wire::ToWorld { kind: Some(kind) });
    let flood = frame(to_world::Kind::Heartbeat(wire::Heartbeat {})).repeat(1000);
    let answer = frame(to_world::Kind::Commands(wire::Commands { match_number: 1, ..Default::default() }));
    red.stream.write_all(&[flood, answer].concat()).unwrap();
    let log = contest.world.finish().ok().err;
    assert!(log.contains("the node of red-1 missed the deadline at tick 0"), "{log}");
}

#[test]
fn a_frozen_node_is_replaced_before_a_match_and_at_full_speed_and_a_live_one_is_not() {
    let replace = |options: &str, seats: &str, is_under_way: bool| {
        let contest = Final::open(&format!("--ticks 30 {options}"));
        let frozen = contest.start_node("red", seats);
        contest.await_seat("red-1");
        if !seats.is_empty() {
            contest.start_node("red", seats).finish().fails(1, &["the seat of \"red-1\" is taken"]);
        }
        frozen.signal("STOP");
        let mut blue = is_under_way.then(|| contest.start_node("blue", ""));
        let replacement = contest.start_node("red", seats);
        replacement.await_error("joined the world");
        blue.get_or_insert_with(|| contest.start_node("blue", ""));
        replacement.finish().ok();
        contest.world.finish().json()["missed_ticks"].as_u64().unwrap()
    };
    scope(|scope| {
        scope.spawn(|| replace("", "--association red", false));
        scope.spawn(|| assert_eq!(replace("--deadline none", "", false), 0));
        assert!(replace("--speed max", "--association red", true) <= 1);
    });
}
