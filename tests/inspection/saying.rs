//! `muss say`

use crate::{
    DRILL, Drill, column,
    support::{Folder, agent},
};

#[test]
fn a_guest_asks_and_gets_the_replies() {
    let drill = Drill::start("");
    let asked = drill.say("(ask-all :content \"<position/>\")", "--association blue --wait --timeout 60 --json");
    let envelope = [":sender guest", ":receiver all", ":association blue", ":language XML", ":ontology muss"];
    assert!(envelope.iter().all(|field| asked.err.contains(field)), "{asked:?}");
    let replies = asked.json_lines();
    assert_eq!(column(&replies, "sender"), ["ada", "bob"]);
    assert_eq!(replies[1]["content"], "<position pos_x='5.0' pos_z='0.0'/>");
    drill.say("(ask-one :receiver nobody)", "--association blue --wait --timeout 0.2").fails(1, &["nobody replied"]);
}

#[test]
fn an_order_is_obeyed_only_as_a_superior() {
    let drill = Drill::start("");
    let order = |to: &str| format!("(achieve :receiver {to} :content \"<go-to pos_x='5' pos_z='20'/>\")");
    for (to, options) in [("bob", ""), ("ada", "--as bob")] {
        let replies = drill.say(&order(to), &format!("{options} --wait --timeout 60 --json")).json_lines();
        assert_eq!(column(&replies, "performative"), ["sorry"]);
    }
    drill.say(&order("bob"), "--as ada").ok();
    let (_, summary) = drill.stop_after(45);
    assert!(agent(&summary, "bob")["position"][2].as_f64() > Some(2.0));
    assert_eq!(agent(&summary, "ada")["position"][2], 0.0);
}

#[test]
fn a_keyed_world_takes_the_key_of_that_side() {
    let folder = Folder::default().with("drill.lua", DRILL).with("keys", "blue = blue-secret\nred = red-secret\n");
    let (_world, address) = folder.host("run drill.lua --speed 1 --keys keys");
    let say = |options: &str| folder.run(&format!("say <hold/> --world {address} {options}"));
    say("--as ada").fails(1, &["needs a key"]);
    say("--as ada --key red-secret").fails(1, &["does not speak for that side"]);
    say("--association blue --key blue-secret").fails(1, &["hears no guests"]);
    say("--as ada --key blue-secret").ok();
}

#[test]
fn a_wrong_message_or_name_says_what_to_do() {
    let drill = Drill::start("");
    drill.say("(tell :content", "--as ada").fails(2, &["MESSAGE: byte 14"]);
    drill.say("<hi/>", "").fails(2, &["--association blue"]);
    drill.say("<hi/>", "--association bleu").fails(2, &["did you mean \"blue\""]);
    drill.say("<hi/>", "--as adda").fails(2, &["did you mean \"ada\""]);
    drill.say("(tell :sender ada)", "").fails(2, &["--as ada"]);
    drill.say(&format!("(tell :content {})", "x".repeat(1200)), "--as ada").fails(2, &["at most 1200 bytes"]);
    drill.say("<hi/>", "--as ada --association red").fails(1, &["ada is not in red"]);
}
