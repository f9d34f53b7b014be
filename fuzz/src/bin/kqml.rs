//! A message that is read can be written, and then reads the same. A datagram's short cuts agree with the full reader.
#![no_main]

use muss_protocol::{
    kqml::{Element, Message, fipa},
    radio::{Datagram, MAX_MESSAGE_BYTES},
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(translation) = fipa::read(text) {
        std::hint::black_box(fipa::read(&fipa::write(&translation.message)));
        return;
    }
    let (message, datagram) = (Message::parse(text), Datagram::parse(text.as_bytes()));
    assert_eq!(datagram.is_ok(), message.is_ok() && text.len() <= MAX_MESSAGE_BYTES);
    let Ok(message) = message else { return };
    assert_eq!(Message::parse(&message.to_string()).as_ref(), Ok(&message));
    let content = message.text("content").and_then(|xml| Element::parse(xml).ok());
    std::hint::black_box(content.as_ref().map(Element::to_string));
    let Ok(datagram) = datagram else { return };
    assert_eq!((datagram.sender(), datagram.is_for("bob")), (message.sender(), message.is_for("bob")));
    let told = content.as_ref().filter(|_| message.performative() == "tell");
    let told = told.and_then(|element| Some((element.name.as_str(), element.attribute("name"), element.place()?)));
    assert_eq!(datagram.tells(|_| "name"), told);
});
