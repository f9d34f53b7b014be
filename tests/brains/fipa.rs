//! Guests who write FIPA ACL, as minds, brains and the facilitator meet them.

use crate::{Play, Scene, ada_with};

const GUEST: &str = "bob@host:1099/JADE";
const TO_GUEST: &str = ":receiver (set (agent-identifier :name bob@host:1099/JADE))";
const JOB: &str = "<term name='job'><number>1</number></term>";

/// Says something as a JADE agent does, and returns what agents say in the next half second.
fn answers(play: &mut Play, act: &str, to: &str, content: &str, more: &str) -> Vec<String> {
    let sender = format!("( agent-identifier :name \"{GUEST}\" )");
    let envelope = format!(":receiver (set (agent-identifier :name {to})) :X-association blue {more}");
    play.say(act, &sender, &envelope, content).tick();
    play.messages.retain(|message| !message.contains(&sender));
    std::mem::take(&mut play.wait(0.5).messages)
}

#[track_caller]
fn assert_one_with(answers: &[String], parts: &[&str]) {
    assert!(answers.len() == 1 && parts.iter().all(|part| answers[0].contains(part)), "{answers:#?}");
}

#[test]
fn a_mind_answers_in_fipas_form_and_no_agent_gets_what_is_for_its_namesake() {
    let idle = "brain = 'idle'";
    let mut play = Scene::default().blue("ada", [3.0, 0.0], idle).blue("bob", [6.0, 0.0], idle).start();
    let labels = ":reply-with R1 :conversation-id C1";
    assert_eq!(
        answers(&mut play, "QUERY-REF", "ada@host:1099/JADE", "<position/>", labels),
        [format!(
            "(inform :sender (agent-identifier :name ada) {TO_GUEST} :X-association blue :language XML :ontology muss \
             :content \"<position pos_x='3.0' pos_z='0.0'/>\" :in-reply-to R1 :conversation-id C1)"
        )]
    );
    assert_one_with(&answers(&mut play, "REQUEST", "ada", "<hold/>", ""), &["(refuse ", TO_GUEST, "not my superior"]);
    assert_eq!(play.summary("bob").messages_received, 0);
}

#[test]
fn an_inform_is_news_as_a_tell_is() {
    let mut play = ada_with("a.clp", "(defrule r (help) => (assert (goal backup)))").start();
    answers(&mut play, "inform", "all", "<help pos_x='0' pos_z='9'/>", "");
    assert_eq!(play.summary("ada").goal, "backup");
}

#[test]
fn a_brain_judges_a_guests_request_and_deadlines_are_simulated_time_on_its_side() {
    let lua = "return function(know) local m = know.messages[1] if not m then return end
        local left = m.get('reply-by') and math.round(tonumber(m.get('reply-by')) - know.time) or m.get('reply-by-date')
        return { send = { { performative = 'agree', receiver = m.sender, content = `{m.performative} {left}`,
          reply_by = know.time + 2.5, price = 3, conversation_id = m.conversation_id } } } end";
    let mut play = ada_with("a.lua", lua).start();
    play.wait(4.0).messages.clear();
    for (deadline, seen) in [("+00000000T000105000", "65"), ("20261229T120000000Z", "20261229T120000000Z")] {
        let said = answers(
            &mut play,
            "request",
            "ada",
            JOB,
            &format!(":reply-by {deadline} :conversation-id c :reply-with q"),
        );
        let content = format!(":content \"achieve {seen}\"");
        assert_one_with(&said, &["(agree ", TO_GUEST, &content, ":reply-by +00000000T000002500", ":X-price 3"]);
        assert_one_with(&said, &[":conversation-id c", ":in-reply-to q"]);
    }
    assert_eq!(play.arena.world().summary().radio.dropped, 0);
}

#[test]
fn a_conversations_message_to_all_is_copied_for_a_fipa_guest() {
    let rules = "; muss rules, version 2
        (defrule r (heard ? tell job 1) => (assert (say cfp all job 2 :conversation-id c) (say tell all news)))";
    let mut play = ada_with("a.clp", rules).start();
    let mut said = answers(&mut play, "inform", "all", JOB, "");
    said.retain(|message| !message.contains(":sender ada :receiver all"));
    assert_one_with(&said, &["(cfp :sender (agent-identifier :name ada)", TO_GUEST, ":conversation-id c"]);
}

#[test]
fn the_facilitator_serves_a_fipa_guest_and_a_recruited_provider_answers_it_in_its_form() {
    let provider = "return function(know) local m = know.messages[1]
        if know.time == 0 then return { send = { { performative = 'advertise', receiver = 'desk', content = '<aid/>' } } } end
        return m and { send = { { receiver = m.get('from') or m.sender, content = '<aid/>', in_reply_to = m.reply_with } } } end";
    let mut play = ada_with("a.lua", provider).blue("desk", [3.0, 0.0], "brain = 'facilitator'").start();
    play.wait(0.5);
    let mut ask = |performative: &str, content: &str| {
        let more = format!(":reply-with q :X-performative {performative}");
        let mut said = answers(&mut play, "request", "desk", content, &more);
        said.retain(|message| message.contains(TO_GUEST));
        said
    };
    let forwarded =
        [":in-reply-to q", ":X-performative forward", ":content \"(inform :sender (agent-identifier :name ada)"];
    assert_one_with(&ask("broker-one", "(query-ref :content \\\"<aid/>\\\")"), &forwarded);
    assert_one_with(&ask("recruit-one", "<aid/>"), &["(inform :sender (agent-identifier :name ada)", ":in-reply-to q"]);
    assert_one_with(&ask("recommend-one", "<ammo/>"), &["(refuse ", "nobody offers that"]);
}
