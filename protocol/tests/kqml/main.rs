//! The KQML reader and writer, and their XML content.

mod fipa;

use muss_protocol::{
    Vec2,
    kqml::{Element, Message, Value},
    radio::{Datagram, Malformed},
};
use proptest::{prelude::*, test_runner::RngSeed};

fn parse(text: &str) -> Message {
    Message::parse(text).unwrap()
}

#[test]
fn a_help_call_is_written_as_the_manual_shows() {
    let content = Element::new("help").at(Vec2::new(40.0, 12.5)).to_string();
    assert_eq!(
        Message::new("tell", "ada", "all", "blue", content).to_string(),
        "(tell :sender ada :receiver all :association blue :language XML :ontology muss \
         :content \"<help pos_x='40.0' pos_z='12.5'/>\")"
    );
}

#[test]
fn names_that_are_not_plain_ascii_are_quoted() {
    let text = Message::new("tell", "Zoë", "big bob", "blue", String::new()).to_string();
    assert!(text.contains(":sender \"Zoë\" :receiver \"big bob\""), "{text}");
}

#[test]
fn keywords_come_in_any_order_and_case() {
    let message = parse("\n(TELL :Content \"a\\\"b\nc\" :SENDER Ada)\0");
    assert_eq!(message.performative(), "tell");
    assert_eq!(message.sender(), Some("Ada"));
    assert_eq!(message.text("content"), Some("a\"b\nc"));
}

#[test]
fn lists_quotations_and_barred_words_survive() {
    let text = "(tell :content (a () ((b) |c (d|e) 'f `(g ,h)) :reply-with 'x)";
    assert_eq!(parse(text).to_string(), text);
    assert_eq!(parse(text).text("reply-with"), Some("x"));
}

#[test]
fn counted_strings_are_read_in_bytes_or_characters() {
    assert_eq!(parse("(tell :content #4\"a\")b)").text("content"), Some("a\")b"));
    assert_eq!(parse("(tell :content #5\"ééx :sender a)").text("content"), Some("ééx"));
    assert_eq!(parse("(tell :content #3\"ééx :sender a)").text("content"), Some("ééx"));
    assert_eq!(parse("(tell :content #2\"éé)").text("content"), Some("éé"));
}

#[test]
fn a_receiver_is_all_a_name_or_a_list() {
    assert!(parse("(tell :receiver ALL)").is_for("bob"));
    assert!(parse("(tell)").is_for("bob"));
    assert!(parse("(tell :receiver (ada \"bob\"))").is_for("bob"));
    assert!(!parse("(tell :receiver ada)").is_for("bob"));
}

#[test]
fn the_thesis_form_is_a_tell() {
    let text = "<msg><from>ada</from><to>All</to><context>Info</context>\
                <content><help pos_x=12.5 pos_z=-3.0 /></content></msg>";
    let datagram = Datagram::parse(text.as_bytes()).unwrap();
    assert_eq!(datagram.message().performative(), "tell");
    assert_eq!(datagram.message().sender(), Some("ada"));
    assert!(datagram.message().is_for("bob"));
    assert_eq!(datagram.content().unwrap().place(), Some(Vec2::new(12.5, -3.0)));
}

#[test]
fn a_malformed_message_is_told_where_and_why() {
    for (text, reason) in [
        ("tell", "byte 0: a message starts with \"(\""),
        ("(tell :content \"x)", "byte 15: a string is not closed"),
        ("(tell :content)", "byte 15: :content has no value"),
        ("(tell x)", "byte 6: expected a keyword, such as :content"),
        ("(tell :a 1 :A 2)", "byte 14: :a is given twice"),
        ("(tell :a 1", "byte 10: a \")\" is missing"),
        ("(tell) (tell)", "byte 7: there is more after the message"),
        ("(tell :a #9\"x)", "byte 12: a string is shorter than its count of 9"),
    ] {
        assert_eq!(Message::parse(text).unwrap_err().to_string(), reason);
    }
    assert_eq!(Datagram::parse(&[b' '; 1201]).unwrap_err(), Malformed::TooLong);
    assert_eq!(Datagram::parse(b"(a\xff)").unwrap_err(), Malformed::NotUtf8(2));
}

#[test]
fn deep_nesting_is_refused() {
    for text in
        [format!("(a :b {}", "(".repeat(100_000)), format!("(a :b {}", "'".repeat(100_000)), "<a>".repeat(100_000)]
    {
        assert!(Message::parse(&text).unwrap_err().reason.contains("more than 32 deep"));
    }
}

#[test]
fn a_place_is_two_finite_numbers() {
    assert_eq!(Element::parse("<help pos_x='NaN' pos_z='1'/>").unwrap().place(), None);
}

fn values() -> impl Strategy<Value = Value> {
    let leaf =
        prop_oneof![any::<String>().prop_map(Value::String), any::<String>().prop_map(|name| Value::name(&name))];
    leaf.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::List),
            inner.prop_map(|value| Value::Quoted('\'', Box::new(value))),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..<_>::default() })]

    #[test]
    fn what_is_written_reads_back(value in values()) {
        let message = parse("(tell)").with("content", value);
        prop_assert_eq!(parse(&message.to_string()), message);
    }

    #[test]
    fn any_text_stays_text_in_xml(text in "[^\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f]{0,20}|[<>&'\"\\\\\t\r\n a]{0,9}") {
        let element = Element { text: text.clone(), ..Element::new("note").with("says", &text) };
        let xml = element.to_string();
        prop_assert!(!xml.contains(['"', '\\']));
        prop_assert_eq!(Element::parse(&xml).unwrap(), element);
    }

    #[test]
    fn whatever_parses_is_written_so_that_it_parses_the_same(
        text in "(\\(tell :a |<msg><from>a</from><content>)([()\"\\\\|#'`, :<>/=&;é0-3a]|</content></msg>){0,16}"
    ) {
        if let Ok(message) = Message::parse(&text) {
            prop_assert_eq!(parse(&message.to_string()), message);
        }
    }
}
