//! Terms, conversations and lost messages, as `sniff`, `say`, `report` and `export` show them.

use muss_protocol::kqml::Element;

use crate::{
    Drill, column,
    support::{Folder, RadioSocket},
};

/// Cy is out of the radio's range.
const MARKET: &str = "return { radio = { range = 20 }, society = { { name = 'blue' } }, agents = {
  { name = 'ada', association = 'blue', at = { 0, 0 }, brain = 'manager.lua' },
  { name = 'bob', association = 'blue', at = { 5, 0 }, brain = 'bidder.lua' },
  { name = 'cy', association = 'blue', at = { 40, 0 }, brain = 'bidder.lua' } } }";
const MANAGER: &str = "return function(know) return know.time == 0 and { send = {
  { performative = 'cfp', term = { 'job', 't1', 3, 4 }, conversation_id = 'first' },
  { content = '<news/>' },
  { performative = 'cfp', term = { 'job', '<script>\\27[2J' }, conversation_id = '<script>\\27[2J' },
  { performative = 'cfp', receiver = 'cy', term = { 'job', 't1' }, conversation_id = 'first' } } } or nil end";
const BIDDER: &str = "return function(know) local send = {}
  for _, m in ipairs(know.messages) do
    if m.term then table.insert(send, { performative = 'propose', receiver = m.sender, term = { 'cost', 7 }, conversation_id = m.conversation_id }) end
  end
  return { send = send } end";

fn market() -> Folder {
    let folder = Folder::default().with("market.lua", MARKET).with("manager.lua", MANAGER).with("bidder.lua", BIDDER);
    folder.run("run market.lua --in-process --headless --ticks 15 --record match.mcap").ok();
    folder
}

/// Each line without its time, and with single spaces.
fn lines(output: &str) -> Vec<String> {
    let words =
        |line: &str| line.split_whitespace().filter(|word| word.parse::<f32>().is_err()).collect::<Vec<_>>().join(" ");
    output.lines().map(words).collect()
}

#[test]
fn the_sniffer_shows_terms_groups_conversations_and_marks_what_nobody_heard() {
    let folder = market();
    let first = [
        "blue ada > all cfp job(t1, 3, 4) :conversation-id first",
        "blue ada > cy cfp job(t1) :conversation-id first (unheard)",
        "blue bob > ada propose cost(7) :conversation-id first",
    ];
    assert_eq!(lines(&folder.run("sniff match.mcap --conversation first").ok().out), first);

    let grouped = folder.run("sniff match.mcap --by-conversation --diagram d.svg").ok().out;
    assert!(grouped.starts_with("conversation first: 3 messages\n") && !grouped.contains('\x1b'), "{grouped}");
    assert_eq!(lines(&grouped)[1..4], first);
    assert_eq!(lines(&grouped)[7..], ["in no conversation: message", "blue ada > all tell <news/>"]);
    let diagram = folder.read("d.svg");
    assert!(diagram.contains("conversation first") && diagram.contains("(unheard) cfp job(t1)"));
    assert_eq!(Element::parse(&diagram).unwrap().name, "svg");

    let rows = folder.run("sniff match.mcap --json --conversation first").json_lines();
    assert_eq!(column(&rows, "term"), ["job(t1, 3, 4)", "job(t1)", "cost(7)"]);
    assert_eq!(column(&rows, "conversation_id"), ["first"; 3]);
    assert_eq!(rows.iter().map(|row| row["unheard"] == true).collect::<Vec<_>>(), [false, true, false]);
    assert!(column(&rows, "content")[0].starts_with("<term name='job'>"));

    folder.run("export match.mcap --out tables").ok();
    let table = folder.read("tables/messages.csv");
    assert!(table.contains(",listeners,conversation_id,term,unheard\n") && table.contains(",,first,job(t1),true\n"));
}

#[test]
fn a_report_draws_each_conversation_or_the_chosen_one() {
    let folder = market();
    folder.run("report match.mcap").ok();
    let page = folder.read("match.html");
    assert_eq!(page.matches("class='sequence'").count(), 2);
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains('\x1b'));

    folder.run("report match.mcap --conversation first").ok();
    let page = folder.read("match.html");
    assert_eq!([page.matches("class='sequence'").count(), page.matches("class='missed'").count()], [1, 2]);
    assert!(page.contains(">cfp job(t1, 3, 4)<") && page.contains("3 messages · 1 unheard"));
    folder.run("report match.mcap --conversation frist").fails(2, &["match.mcap", "did you mean \"first\""]);
}

#[test]
fn a_report_of_endless_talk_is_bounded() {
    let brain = "return function(know) local send = {}
        for i = 1, 20 do send[i] = { term = { i }, conversation_id = i < 20 and 'long' or `c{know.time}` } end
        return { send = send } end";
    let folder = market().with("manager.lua", brain).with("bidder.lua", "return function() end");
    folder.run("run market.lua --in-process --headless --ticks 90 --record match.mcap").ok();
    folder.run("report match.mcap").ok();
    let page = folder.read("match.html");
    assert_eq!([page.matches("class='sequence'").count(), page.matches("class='time'").count()], [20, 400 + 19]);
    assert!(page.contains("are not drawn") && page.contains("There are more"));
}

#[test]
fn say_sends_terms_and_fipa_and_a_fipa_guest_is_answered_on_multicast() {
    let drill = Drill::start("--record match.mcap");
    drill.say("job(t1, \"north gate\", [3, 4.5])", "--association blue").ok();
    drill.say("(cfp :receiver nobody)", "--term stop --association blue").ok();
    drill.say("job(t1", "--association blue").fails(2, &["MESSAGE: byte 6"]);
    drill.say("<hold/>", "--term stop --association blue").fails(2, &["already has a :content"]);
    for (question, options) in [
        ("(query-ref :receiver bob :content \"<position/>\")", "--fipa"),
        ("(QUERY-REF :receiver (set (agent-identifier :name bob@host)) :content #11\"<position/>)", ""),
    ] {
        let reply = drill.say(question, &format!("{options} --wait --timeout 60 --json")).json();
        assert!(reply["performative"] == "inform" && reply["sender"] == "bob" && reply["fipa"] == true, "{reply}");
    }
    let socket = RadioSocket::join(&drill.status, "red");
    socket.send("(query-ref :sender (agent-identifier :name visitor) :content \"<position/>\")");
    let reply = socket.await_message("pos_x");
    assert!(
        reply.starts_with(
            "(inform :sender (agent-identifier :name eve) :receiver (set (agent-identifier :name visitor))"
        )
    );

    let (folder, _) = drill.stop_after(3);
    folder.run("replay match.mcap --verify").ok();
    let rows = folder.run("sniff match.mcap --json").json_lines();
    assert_eq!(column(&rows, "term")[..2], ["job(t1, \"north gate\", [3, 4.5])", "stop"]);
    let unheard: Vec<_> = rows.into_iter().filter(|row| row["unheard"] == true).collect();
    assert_eq!(column(&unheard, "receiver"), ["nobody"]);
}
