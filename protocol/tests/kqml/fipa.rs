//! FIPA ACL's string form, and terms as people write them.

use muss_protocol::{
    kqml::{Message, Term, Value, fipa},
    radio::Datagram,
};
use proptest::{prelude::*, test_runner::RngSeed};

fn heard(text: &str) -> Message {
    Datagram::parse(text.as_bytes()).unwrap().message().clone()
}

#[test]
fn a_message_as_jade_writes_it_reads_as_kqml() {
    let text = "(QUERY-REF\n :sender  ( agent-identifier :name \"da0@10.0.0.2:1099/JADE\"  \
        :addresses (sequence http://host:7778/acc ))\n :receiver  (set ( AGENT-IDENTIFIER :NAME ada ) \
        ( agent-identifier :addresses (sequence) :name #3\"bob ) )\n :content  \"<a b=\\\"C:\\dir\\\"/>\" \n \
        :reply-with  it's|odd  :reply-by  20261229T120000000Z :X-Association blue :X-sender eve )";
    assert_eq!(
        heard(text).to_string(),
        "(ask-one :sender \"da0@10.0.0.2:1099/JADE\" :receiver (ada bob) :content \"<a b=\\\"C:\\\\dir\\\"/>\" \
         :reply-with it's|odd :reply-by 20261229T120000000Z :association blue :x-sender eve)"
    );
    assert_eq!(Datagram::parse(text.as_bytes()).unwrap().fipa_act(), Some("query-ref"));
}

#[test]
fn only_an_agent_identifier_as_a_party_makes_a_message_fipas() {
    for text in [
        "(inform :sender ada :receiver (set bob) :X-note 1)",
        "(request :sender ada :content (agent-identifier :name bob))",
        "(inform :sender (agent-identifier) :content \"a\\b\")",
    ] {
        assert_eq!(heard(text), Message::parse(text).unwrap());
    }
}

#[test]
fn a_message_is_written_as_jade_wants_it() {
    let message = Message::new("sorry", "Zoë", "3rd", "blue", "say \"no\"".into())
        .with("conversation-id", Value::name("7"))
        .with("reply-by", Value::name("soon"))
        .with("protocol", Value::name("fipa-request"));
    assert_eq!(
        fipa::write(&message),
        "(refuse :sender (agent-identifier :name \"Zoë\") :receiver (set (agent-identifier :name \"3rd\")) \
         :X-association blue :language XML :ontology muss :content \"say \\\"no\\\"\" :conversation-id 7 \
         :X-reply-by soon :protocol fipa-request)"
    );
    for (performative, text) in [
        ("tell", "(inform)"),
        ("ask-one", "(query-ref)"),
        ("achieve", "(request)"),
        ("error", "(not-understood)"),
        ("cfp", "(cfp)"),
        ("ask-all", "(query-ref :X-performative ask-all)"),
        ("forward", "(inform :X-performative forward)"),
    ] {
        assert_eq!(fipa::write(&heard(&format!("({performative})"))), text);
    }
}

#[test]
fn a_time_after_a_plus_is_relative() {
    assert_eq!(fipa::relative_time(3723.5), "+00000000T010203500");
    assert_eq!(fipa::relative_time(-1.0), "+00000000T000000000");
    assert_eq!(fipa::relative_seconds("+00000001T000002500Z"), Some(86_402.5));
    for text in ["20261229T120000000Z", "+5", "+0000000éT00000000", ""] {
        assert_eq!(fipa::relative_seconds(text), None);
    }
}

#[test]
fn a_mistake_in_a_typed_term_is_told_where_and_why() {
    for (text, reason) in [
        ("job(t1 3)", "byte 7: expected \",\" or \")\""),
        ("job(t1,", "byte 7: expected a symbol, a number, a string or a list"),
        ("[\"a]", "byte 2: a string is not closed"),
        ("a b", "byte 2: there is more after the term"),
        (&"[".repeat(100_000), "byte 17: a term nests more than 16 deep"),
    ] {
        assert_eq!(text.parse::<Term>().unwrap_err().to_string(), reason);
    }
}

fn terms() -> impl Strategy<Value = Term> {
    let symbol = || "[a-h][a-z0-9_.é-]{0,5}";
    let leaf = prop_oneof![
        symbol().prop_map(Term::Symbol),
        (-1e9..1e9).prop_map(Term::Number),
        any::<String>().prop_map(Term::String)
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Term::List),
            (symbol(), prop::collection::vec(inner, 1..4)).prop_map(|(name, parts)| Term::Structure(name, parts)),
        ]
    })
}

const AWKWARD: &str = "[a1 \"\\\\()|#'@:é\n-]{0,8}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, failure_persistence: None, ..<_>::default() })]

    #[test]
    fn any_names_and_content_survive_fipas_form(
        performative in "tell|ask-one|achieve|ask-all|cfp|refuse|broker-one",
        [sender, receiver, content, label, own] in [AWKWARD; 5],
    ) {
        let message = Message::new(&performative, &sender, &receiver, "blue", content)
            .with("reply-with", Value::name(&label))
            .with("price", Value::name(&own));
        let back = heard(&fipa::write(&message));
        prop_assert_eq!(back.performative(), performative);
        prop_assert!(back.keywords().eq(message.keywords()));
        for keyword in message.keywords() {
            prop_assert_eq!(back.text(keyword), message.text(keyword));
        }
    }

    #[test]
    fn whatever_is_read_as_fipa_can_be_answered(
        text in "\\(INFORM :sender \\(agent-identifier :name [a\"#1é|]{1,3} ?\\)( :(receiver|X-a|a|content|reply-with) \
                 (a|\\(set\\)|\\(agent-identifier( :name)?( b)?\\)|[()\"\\\\|#'é0-3 ]{1,4})){0,3}\\)"
    ) {
        if let Some(question) = fipa::read(&text) {
            let sender = question.message.sender().unwrap();
            let reply = Message::new("tell", "ada", sender, "blue", String::new()).in_reply_to(&question.message);
            prop_assert!(heard(&fipa::write(&reply)).is_for(sender));
        }
    }

    #[test]
    fn a_relative_time_reads_back(milliseconds in 0..100_000_000_000_u64) {
        let seconds = milliseconds as f64 / 1000.0;
        prop_assert_eq!(fipa::relative_seconds(&fipa::relative_time(seconds)), Some(seconds));
    }

    #[test]
    fn a_term_that_is_shown_can_be_typed(term in terms()) {
        prop_assert_eq!(term.to_string().parse(), Ok(term));
    }
}
