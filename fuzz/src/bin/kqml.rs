//! A message that is read can be written, and then reads the same.
#![no_main]

use muss_protocol::kqml::{Element, Message};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(message) = Message::parse(text) else { return };
    assert_eq!(Message::parse(&message.to_string()).as_ref(), Ok(&message));
    if let Ok(content) = Element::parse(&message.shown("content")) {
        std::hint::black_box((content.place(), content.to_string()));
    }
});
