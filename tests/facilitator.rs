//! The facilitator, and the library that lets a program's own reasoner talk to it.

#[path = "../examples/game_loop.rs"]
mod game_loop;
pub mod support;

use std::sync::mpsc;

use muss::{Arena, Command, Lineup, Turn};
use support::{Folder, RadioSocket, agent};

const SCENARIO: &str = r#"return {
  time_limit = 3600,
  society = { { name = "blue" } },
  agents = {
    { name = "desk", association = "blue", brain = "facilitator" },
    { name = "ada", association = "blue", at = { 5, 0 }, brain = params.brain or "external" },
    { name = "bob", association = "blue", at = { 9, 0 }, brain = params.brain or "external" },
    { name = "cyd", association = "blue", at = { -5, 0 }, brain = params.brain or "external" },
  },
}"#;

/// A speaker, a performative and its content.
type Line = (&'static str, &'static str, &'static str);

/// Says one line a second. Gives what the facilitator sends in ten seconds, each after its receiver's name.
fn answers_to(lines: &'static [Line]) -> Vec<String> {
    let folder = Folder::default().with("desk.lua", SCENARIO);
    let lineup = Lineup::new(folder.path("desk.lua").to_str().unwrap()).unwrap().stop_after(300);
    let mut arena = Arena::new(lineup.plan(1).unwrap()).unwrap();
    let (log, heard) = mpsc::channel();
    for name in ["ada", "bob", "cyd"] {
        let log = log.clone();
        let script = move |turn: &mut Turn| {
            for message in turn.messages.iter().filter(|message| message.sender() == Some("desk")) {
                log.send(format!("{name}: {} {}", message.performative(), message.shown("content"))).unwrap();
            }
            let line = lines.get(turn.tick as usize / 30).filter(|line| turn.tick % 30 == 1 && line.0 == name);
            if let Some((_, performative, content)) = line {
                turn.say(performative, "all", content);
            }
            Command::default()
        };
        arena.seat(name, script).unwrap();
    }
    arena.finish();
    heard.try_iter().collect()
}

#[track_caller]
fn assert_start_with(answers: &[String], starts: &[&str]) {
    assert_eq!(answers.len(), starts.len(), "{answers:#?}");
    assert!(answers.iter().zip(starts).all(|(answer, start)| answer.starts_with(start)), "{answers:#?}");
}

#[test]
fn providers_are_recommended_in_turn_until_they_withdraw() {
    let answers = answers_to(&[
        ("ada", "advertise", "<aid/>"),
        ("bob", "advertise", "(ask-one :content \"<aid/>\")"),
        ("cyd", "recommend-one", "<aid/>"),
        ("cyd", "recommend-one", "<aid/>"),
        ("ada", "unadvertise", "<aid/>"),
        ("cyd", "recommend-one", "<aid/>"),
        ("bob", "recommend-one", "<aid/>"),
    ]);
    let ada = "cyd: forward (advertise :sender ada";
    let bob = "cyd: forward (advertise :sender bob";
    assert_start_with(&answers, &[ada, bob, bob, "bob: sorry"]);
}

#[test]
fn what_nobody_offers_gets_sorry_and_nonsense_gets_error() {
    let answers = answers_to(&[
        ("ada", "advertise", "(achieve :content \"<aid/>\")"),
        ("bob", "recommend-one", "<aid/>"),
        ("bob", "broker-one", "<tea/>"),
        ("bob", "recruit-one", "<tea/>"),
        ("bob", "advertise", ""),
    ]);
    assert_start_with(&answers, &["bob: sorry", "bob: sorry", "bob: sorry", "bob: error"]);
}

#[test]
fn the_asker_gets_sorry_when_the_provider_stays_silent() {
    let answers = answers_to(&[("ada", "advertise", "<aid/>"), ("bob", "broker-one", "<aid/>")]);
    assert_start_with(&answers, &["ada: ask-one <aid/>", "bob: sorry <reason>the provider did not answer"]);
}

#[test]
fn a_subscriber_hears_of_its_topic_until_it_discards() {
    let answers = answers_to(&[
        ("ada", "advertise", "<aid/>"),
        ("cyd", "subscribe", "<aid/>"),
        ("bob", "tell", "<tea/>"),
        ("bob", "tell", "<aid left='2'/>"),
        ("ada", "unadvertise", "<aid/>"),
        ("cyd", "discard", ""),
        ("bob", "advertise", "<aid/>"),
    ]);
    assert_start_with(&answers, &["cyd: forward (advertise", "cyd: forward (tell", "cyd: forward (unadvertise"]);
}

#[test]
fn the_wounded_are_healed_only_where_there_is_a_facilitator() {
    let play = |options| Folder::default().run(&format!("run rescue --headless --json {options}")).json();
    let apart = play("--listen 127.0.0.1:0");
    let together = play("--in-process");
    let without = play("--in-process --set facilitator=false");
    assert_eq!(apart["digest"], together["digest"]);
    for name in ["wounded-1", "wounded-2", "wounded-3"] {
        assert!(agent(&together, name)["health"].as_f64() >= Some(70.0), "{together:#}");
        assert_eq!(agent(&without, name)["health"].as_f64(), Some(20.0));
    }
}

#[test]
fn a_guest_gets_a_brokered_answer_from_a_built_in_mind() {
    let folder = Folder::default().with("desk.lua", SCENARIO);
    let (_run, world) = folder.host("run desk.lua --headless --speed 2 --set brain=idle");
    let socket = RadioSocket::join(&folder.await_tick(&world, 1), "blue");
    let offer = "(advertise :sender ada :content (ask-one :content \"<position/>\"))";
    folder.spawn(support::MUSS, &["say", offer, "--as", "ada", "--world", &world]).finish().ok();
    // Within one tick, guests are heard first.
    folder.await_tick(&world, folder.await_tick(&world, 1)["tick"].as_u64().unwrap() + 2);
    socket.send("(broker-one :sender guest :reply-with q1 :content (ask-one :content \"<position/>\"))");
    let answer = socket.await_message(":in-reply-to q1");
    assert!(answer.starts_with("(forward") && answer.contains("<position pos_x='5.0' pos_z='0.0'/>"), "{answer}");
}

#[test]
fn a_reasoner_takes_only_an_external_seat_and_its_commands_count() {
    let lineup = Lineup::new("duel").unwrap().brain("blue", "external").brain("red", "idle").stop_after(30);
    let mut arena = Arena::new(lineup.plan(1).unwrap()).unwrap();
    let shoot = |_: &mut Turn| Command { shoot: true, ..Command::default() };
    assert!(arena.seat("red-1", shoot).unwrap_err().message.contains("has a brain"));
    assert!(arena.seat("blue-2", shoot).unwrap_err().message.contains("no agent"));
    arena.seat("blue-1", shoot).unwrap();
    assert!(arena.finish().agents[0].shots > 0);
}

#[test]
fn the_example_plays_its_duel_without_an_error() {
    assert!(game_loop::main().is_ok());
}
