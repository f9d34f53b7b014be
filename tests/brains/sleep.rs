//! A brain may sleep through its turns to decide.

use super::{Play, Scene, ada_with};

/// It gives this answer each time, and tells the time and how many messages it got.
fn sleeper(answer: &str) -> Scene {
    let send = "send = { { term = { 'awake', know.time, #know.messages } } }";
    ada_with("a.lua", &format!("return function(know) return {{ {answer}, {send} }} end"))
}

/// The times at which the sleeper was asked, each with its number of messages.
fn turns(play: &Play) -> Vec<(f32, f32)> {
    let read = |message: &&String| {
        let mut numbers =
            message.split("<number>").skip(1).map(|rest| rest.split('<').next().unwrap().parse().unwrap());
        (numbers.next().unwrap(), numbers.next().unwrap())
    };
    play.messages_with("'awake'").iter().map(read).collect()
}

#[test]
fn its_goal_stands_and_its_messages_are_kept_while_it_sleeps() {
    let mut play = sleeper("goal = 'go-to 0 6', sleep = 3").start();
    play.wait(0.5).say("tell", "eve", ":receiver ada :association blue", "one");
    play.wait(0.5).say("tell", "eve", ":receiver ada :association blue", "two");
    play.wait(2.5);
    assert!(matches!(turns(&play)[..], [(0.0, 0.0), (3.0..3.2, 2.0)]), "{:?}", turns(&play));
    assert!(play.distance("ada", [0.0, 6.0]) < 1.0);
}

#[test]
fn a_message_wakes_it() {
    let mut play = sleeper("sleep = 60, wake = { 'message' }").start();
    play.wait(1.0).say("tell", "eve", ":receiver ada :association blue", "one").wait(1.0);
    assert!(matches!(turns(&play)[..], [(0.0, 0.0), (1.0..1.3, 1.0)]), "{:?}", turns(&play));
}

#[test]
fn danger_wakes_it_once_as_it_starts() {
    let comes_into_view = "task = { go_to = { 0, 10 } }";
    let mut play = sleeper("wake = { 'danger' }").red("bob", [10.0, -3.0], comes_into_view).start();
    play.wait(5.0);
    assert!(matches!(turns(&play)[..], [(0.0, _), (0.3..4.0, _)]), "{:?}", turns(&play));
}

#[test]
fn the_end_of_its_goal_wakes_it_once() {
    let mut play = sleeper("goal = 'go-to 0 6', wake = { 'outcome' }").start();
    play.wait(5.0);
    assert!(matches!(turns(&play)[..], [(0.0, _), (0.5..3.0, _)]), "{:?}", turns(&play));
}

#[test]
fn its_news_is_repeated_while_it_sleeps() {
    let mut play = sleeper("say = { 'position' }, sleep = 60").start();
    assert_eq!(play.wait(5.0).messages_with("<position").len(), 3);
}

#[test]
fn a_wrong_reason_to_wake_is_named() {
    let mut play = sleeper("wake = { 'mesage' }").start();
    let fault = play.wait(0.1).summary("ada").fault.unwrap();
    assert!(fault.contains("there is no reason to wake \"mesage\"; did you mean \"message\"?"), "{fault}");
}
