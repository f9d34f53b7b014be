//! Terms between every two languages, and what happens to messages that cannot be sent at once or at all.

use crate::{
    Scene,
    support::{Folder, agent},
    tree,
};

const VERSION_2: &str = "; muss rules, version 2\n";

/// Shows what it has heard, oldest first, as its reason.
const LISTENER: &str = "local heard = {}
    local function show(term)
      if type(term) ~= 'table' then return type(term) == 'string' and `'{term}'` or tostring(term) end
      local parts = {} for i, part in ipairs(term) do parts[i] = show(part) end
      return '{' .. table.concat(parts, ' ') .. '}'
    end
    return function(know)
      for _, m in ipairs(know.messages) do table.insert(heard, `{m.performative} {show(m.term or m.content)} {m.conversation_id}`) end
      return { why = table.concat(heard, '; ') }
    end";

fn pair(sender: (&str, &str), listener: (&str, &str)) -> Scene {
    let scene = Scene::default().file(sender.0, sender.1).file(listener.0, listener.1);
    scene.blue("ada", [0.0, 0.0], &format!("brain = '{}'", sender.0)).blue(
        "bob",
        [3.0, 0.0],
        &format!("brain = '{}'", listener.0),
    )
}

fn senders() -> [(&'static str, String); 4] {
    let answer =
        "{ send = { { performative = 'cfp', term = { 'job', 't1', { 'at', 3, 4.5 }, true }, conversation_id = 7 } } }";
    let send = r#"<Send performative="cfp" term="job t1 [ at 3 4.5 ] TRUE" conversation-id="7"/>"#;
    [
        (
            "a.clp",
            format!("{VERSION_2}(defrule r => (assert (say cfp all job t1 [ at 3 4.5 ] TRUE :conversation-id 7)))"),
        ),
        ("a.lua", format!("return function(know) return know.time == 0 and {answer} or nil end")),
        ("a.xml", tree(send)),
        ("plan.lua", format!("return {{ goals = {{}}, actions = {{}}, always = {answer} }}")),
    ]
}

#[test]
fn every_language_sends_the_same_term_and_every_language_reads_it() {
    let rules = format!(
        "{VERSION_2}(defrule r (heard ada cfp job t1 [ at ?x ?z ] TRUE) (message (number ?n) (conversation-id 7) (term job $?))
           (parameter ?n ontology muss) (attribute ?n term name at) => (assert (remember at ?x ?z)))
         (defrule go (remembered at ?x ?z) => (assert (goal go-to ?x ?z)))"
    );
    let reader = tree(
        r#"<Sequence><Read fact="message" where="performative=cfp and term.1=job" slot="term.5" output="{x}"/>
           <Read fact="heard" where="1=ada" slot="8" output="{z}"/><Pursue goal="go-to {x} {z}"/></Sequence>"#,
    );
    for (file, source) in senders() {
        let mut play = pair((file, &source), ("b.lua", LISTENER)).start();
        assert_eq!(play.wait(0.5).reasons("bob"), ["cfp {'job' 't1' {'at' 3 4.5} true} 7"], "{file}");
        for listener in [("b.clp", rules.as_str()), ("b.xml", &reader)] {
            assert!(
                pair((file, &source), listener).start().wait(3.0).distance("bob", [3.0, 4.5]) < 0.6,
                "{file} to {}",
                listener.0
            );
        }
    }
}

#[test]
fn only_a_list_is_a_term_and_older_rules_send_one_word_as_text() {
    let lua = "return function() return { send = { { term = 'autumn', content = 'hello' } } } end";
    let read = "return function(k) local m = k.messages[1] why = m and `{m.get('term')} {m.term}` or why return { why = why } end";
    assert_eq!(pair(("a.lua", lua), ("b.lua", read)).start().wait(0.5).reasons("bob"), ["autumn nil"]);
    for (first_line, heard) in [("", "tell 'hello' nil"), (VERSION_2, "tell {'hello'} nil")] {
        let rules = format!("{first_line}(defrule r => (assert (say tell all hello)))");
        assert_eq!(pair(("a.clp", &rules), ("b.lua", LISTENER)).start().wait(0.5).reasons("bob"), [heard]);
    }
}

#[test]
fn fifty_messages_of_one_tick_are_all_heard_in_order_even_by_a_brain_that_seldom_decides() {
    let lua = "return function(know) if know.time > 0 then return end
        local send = {} for i = 1, 50 do send[i] = i % 2 == 0 and { term = { 'n', i } } or { content = `<m n='{i}'/>` } end
        return { send = send } end";
    let rules = format!("{VERSION_2}(defrule r => (loop-for-count (?i 50) (assert (say tell all n ?i))))");
    let counter = "local last = 0 return function(know)
        for _, m in ipairs(know.messages) do
          last += 1 assert((m.term and m.term[2] or tonumber(m.element.attributes.n)) == last, 'out of order')
        end
        return { why = tostring(last) } end";
    for (file, source) in [("a.lua", lua), ("a.clp", &rules)] {
        let scene =
            pair((file, source), ("b.lua", counter)).blue("cy", [6.0, 0.0], "brain = 'b.lua', decide_every = 200");
        let mut play = scene.start();
        play.wait(14.0);
        assert_eq!([play.reasons("bob"), play.reasons("cy")], [["50"]; 2], "{file}");
        assert_eq!(play.arena.world().summary().radio.dropped, 0);
    }
}

#[test]
fn what_cannot_be_sent_is_warned_of_once_and_counted_and_does_not_stop_its_agent() {
    for (send, warning, dropped) in [
        ("{ { content = ('x'):rep(1300) .. know.time } }", "over 1200 bytes", 10..=11),
        ("{ { content = ('x'):rep(1150) .. know.time } }", "over 1200 bytes", 10..=11),
        ("{ { term = table.create(5000, 1) } }", "over 1200 bytes", 10..=11),
        ("{ { receiver = 'blue-22', term = { 1 } } }", "no agent \"blue-22\"; did you mean \"blue-2\"?", 10..=11),
        ("{ { receiver = 'red-1', term = { 1 } } }", "red-1 does not hear", 10..=11),
        ("{ { association = 'red', term = { 1 } } }", "in no association \"red\"", 10..=11),
        ("table.create(1000, { term = { 1 } })", "256 already wait to be sent", 9000..=11_000),
    ] {
        let brain =
            format!("return function(know) return know.self.name == 'blue-1' and {{ send = {send} }} or nil end");
        let finished = Folder::default().with("b.lua", brain).run("run squads --brain blue=b.lua --ticks 30 --json");
        let warnings: Vec<_> = finished.err.lines().filter(|line| line.starts_with("warning: b.lua: ")).collect();
        assert!(warnings.len() == 1 && warnings[0].contains(warning), "{send}: {finished:#?}");
        let summary = finished.json();
        assert!(dropped.contains(&summary["radio"]["dropped"].as_u64().unwrap()), "{send}: {}", summary["radio"]);
        assert_eq!(agent(&summary, "blue-1").get("fault"), None);
    }
}

#[test]
fn a_message_reaches_a_friend_in_another_association() {
    let scenario = "return { society = { { name = 'army', children = { { name = 'north' }, { name = 'south' } } } }, agents = {
        { name = 'ada', association = 'north', brain = 'a.lua' }, { name = 'bob', association = 'south', at = { 3, 0 }, brain = 'idle' },
        { name = 'cy', association = 'north', at = { 6, 0 }, brain = 'idle' } } }";
    for (receiver, received) in [("bob", [1, 0]), ("side", [1, 1]), ("army", [1, 1]), ("all", [0, 1])] {
        let brain = format!("return function() return {{ send = {{ {{ receiver = '{receiver}' }} }} }} end");
        let summary =
            Folder::default().with("s.lua", scenario).with("a.lua", brain).run("run s.lua --ticks 9 --json").json();
        assert_eq!(
            ["bob", "cy"].map(|name| agent(&summary, name)["messages_received"].as_u64().unwrap()),
            received,
            "{receiver}"
        );
        assert_eq!(summary["radio"]["dropped"], 0);
    }
}

#[test]
fn with_its_manners_off_a_brain_gets_a_peers_order_and_the_mind_does_not_refuse_it() {
    let order = "return function(know) why = know.messages[1] and know.messages[1].performative or why
        return { why = why, send = know.time == 0 and { { performative = 'achieve', term = { 'dig' } } } or nil } end";
    for (file, source, obeys) in [
        ("b.lua", "return function(k) asked = asked or k.messages[1] return asked and 'flee' or nil end".into(), false),
        (
            "b.lua",
            "return function(k) asked = asked or k.messages[1] return asked and 'flee' or { manners = false } end"
                .into(),
            true,
        ),
        (
            "b.clp",
            format!(
                "{VERSION_2}(deffacts f (manners off)) (defrule r (or (heard ada achieve dig) (remembered asked)) => (assert (goal flee) (remember asked)))"
            ),
            true,
        ),
        ("b.xml", tree(r#"<Sequence><Manners are="off"/><Read fact="heard"/><Pursue goal="flee"/></Sequence>"#), true),
    ] {
        let mut play = pair(("a.lua", order), (file, &source)).start();
        play.wait(0.5);
        assert_eq!(play.summary("bob").goal == "flee", obeys, "{source}");
        assert_eq!(play.reasons("ada") == ["sorry"], !obeys, "{source}");
    }
}
