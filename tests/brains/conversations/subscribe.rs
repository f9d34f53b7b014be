use super::{LANGUAGES, Role, pairings};
use crate::Scene;

/// It cancels after 25 s.
const SUBSCRIBER: Role = Role {
    library: "subscribe",
    lua: "local function on_end(result) if result.why then report(result.term[1], result.why) end end
      local clock = library.to('bob', { 'clock' }, { on_end = on_end, on_change = function(result) report(table.unpack(result.answer)) end })
      library.to('bob', { 'secret' }, { on_end = on_end })
      each = function(know) if know.time >= 25 then clock.cancel() end end",
    rules: "(defrule follow (time (seconds ?now&:(< ?now 25))) => (assert (subscribe.to (publisher bob) (term clock))))
      (deffacts pry (subscribe.to (publisher bob) (term secret)))
      (defrule change (subscribe.value (new TRUE) (answer $?answer)) => (report ?answer))
      (defrule end (subscribe.result (new TRUE) (term ?name) (why ?why)) => (report ?name ?why))",
    agentspeak: "!follow(clock). !follow(secret). !end. +!end <- .wait(25000); !subscribe_cancel(bob, clock).
      +!follow(Topic) <- !subscribe_to(bob, Topic, Result); if (Result = failed(Why, _)) { !report(Topic, [Why]) }.
      +subscribe_value(bob, clock, Value) <- !report(Value).",
};

/// Its clock turns every 10 s.
const PUBLISHER: Role = Role {
    library: "subscribe",
    lua: "library.publish(function(topic, know) return topic.term[1] == 'clock' and { 'turn', know.time // 10 } or nil end)",
    rules: "(defrule clock (time (seconds ?now)) => (assert (subscribe.publish (term clock) (answer turn (div ?now 10)))))",
    agentspeak: "subscribe_publish(clock, turn(Now div 10)) :- time(Now).",
};

#[test]
fn a_subscriber_hears_each_change_once_until_it_cancels_with_or_without_loss() {
    for ((subscriber, publisher), seed) in pairings().zip(1..) {
        for loss in [0.0, 0.2] {
            let scene = Scene::with_loss(loss).playing("ada", 0.0, &SUBSCRIBER, subscriber);
            let mut play = scene.playing("bob", 3.0, &PUBLISHER, publisher).start_with_seed(seed);
            let reports = play.wait(31.0).sorted_reports("ada");
            assert_eq!(
                reports,
                ["secret(refuse)", "turn(0)", "turn(1)", "turn(2)"],
                "{subscriber:?} {publisher:?} {loss}"
            );
            if loss == 0.0 {
                let mut transcript = play.transcript("fipa-subscribe");
                transcript.retain(|line| !line.ends_with("secret"));
                let expected = "ada subscribe bob clock; bob agree ada clock; bob inform ada turn(0); \
                    bob inform ada turn(1); bob inform ada turn(2); ada cancel bob clock";
                assert_eq!(transcript.join("; "), expected, "{subscriber:?} {publisher:?}");
            }
        }
    }
}

#[test]
fn each_side_notices_that_the_other_has_died() {
    for language in LANGUAGES {
        let scene = || {
            Scene::with_loss(0.0).playing("ada", 0.0, &SUBSCRIBER, language).playing("bob", 3.0, &PUBLISHER, language)
        };
        let mut play = scene().aiming_at(3.0).start();
        play.wait(1.0).kill("bob").await_reports("ada", 3, 17);
        assert_eq!(play.reports("ada")[2], "clock(silence)");

        let mut play = scene().aiming_at(0.0).start();
        play.wait(1.0).kill("ada").wait(20.0);
        assert_eq!(play.transcript("fipa-subscribe").last().unwrap(), "bob inform ada turn(1)");
    }
}
