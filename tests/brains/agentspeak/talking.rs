//! Messages on the radio, and the facilitator.

use super::ada;

#[test]
fn agents_tell_ask_and_give_goals_to_their_peers() {
    let asker = "!a. +!a <- .broadcast(tell, ~safe(gate)[sure]); .send(bob, achieve, wave(2));
        .send(bob, askOne, price(fig, _), price(_, P)); .send(self, tell, paid(P)).
        +paid(P)[source(S)] <- !report(paid(P, S)).";
    let peer = "price(fig, 4). +~safe(X)[sure, source(S)] <- !report(told(X, S)). +!wave(N)[source(S)] <- !report(waves(N, S)).";
    let mut play = ada(asker).speaking("bob", 3.0, peer).start();
    assert_eq!(play.wait(1.0).reported("bob"), "told(gate, ada)|waves(2, ada)");
    assert_eq!(play.reported("ada"), "paid(4, self)");
    assert_eq!(play.messages_with("(ask-one :sender ada").len(), 1);
}

#[test]
fn a_brain_in_lua_reads_and_answers_its_terms() {
    let lua = "return function(know) for _, asked in ipairs(know.messages) do
        if asked.performative == 'ask-one' then
          return { send = { { receiver = asked.sender, in_reply_to = asked.reply_with, term = { 'twice', 2 * asked.term[2] } } } }
        end end end";
    let scene = ada("!a. +!a <- .send(bob, askOne, twice(21), twice(N)); !report(N).");
    let mut play = scene.file("bob.lua", lua).blue("bob", [3.0, 0.0], "brain = 'bob.lua'").start();
    assert_eq!(play.wait(1.0).reported("ada"), "42");
}

#[test]
fn the_df_actions_use_the_facilitator_and_fail_without_one() {
    let seeker = "!a. +!a <- .df_subscribe(aid); .wait(500); .df_search(aid, All); !report(All);
        .wait(1000); .df_search(aid, Left); !report(Left). -!a[error_msg(M)] <- !report(M).
        +provider(P, \"aid\") <- !report(comes(P)). -provider(P, _) <- !report(goes(P)).";
    let scene = || {
        let bob = "!a. +!a <- .df_register(\"aid\"); .wait(1000); .df_deregister(\"aid\").";
        ada(seeker).speaking("bob", 3.0, bob).speaking("cy", 6.0, "!a. +!a <- .wait(200); .df_register(aid).")
    };
    let mut play = scene().blue("hub", [9.0, 0.0], "brain = 'facilitator'").start();
    assert_eq!(play.wait(3.0).reported("ada"), "comes(bob)|comes(cy)|[bob, cy]|goes(bob)|[cy]");
    assert!(scene().start().wait(7.0).reported("ada").contains("needs an agent with the brain"));
}
