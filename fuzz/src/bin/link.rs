//! The bytes of a link, read as each end reads them: cut into frames, decoded, and made into the domain's types.
#![no_main]

use std::{
    hint::black_box,
    pin::pin,
    sync::{Arc, LazyLock},
    task::{Context, Poll, Waker},
};

use muss_protocol::{
    Briefing, Commands, Percept, Setting,
    link::{FrameReader, MAX_FRAME_BYTES},
    packed::Packed,
    recording::Reader,
    wire::{FromWorld, ToWorld, from_world, to_world},
};

/// Stands until the input brings a briefing of its own.
static SETTING: LazyLock<Arc<Setting>> = LazyLock::new(|| {
    Reader::from_bytes(include_bytes!("../../../tests/fixtures/recording-v1.mcap").into()).unwrap().setting().clone()
});

fn at_once<T>(work: impl Future<Output = T>) -> T {
    match pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => outcome,
        Poll::Pending => unreachable!("bytes in memory are never waited for"),
    }
}

fn read_as_node(bytes: &[u8]) {
    let mut reader = FrameReader::new(bytes);
    let mut setting = SETTING.clone();
    while let Ok(FromWorld { kind }) = at_once(reader.next(MAX_FRAME_BYTES)) {
        match kind {
            Some(from_world::Kind::Briefing(sent)) => {
                setting = Briefing::try_from(sent).map_or(setting, |it| it.setting)
            }
            Some(from_world::Kind::Percepts(batch)) => {
                let society = &setting.society;
                let mut percepts = Vec::new();
                let packed = Packed::from_bytes(batch.packed, society).unwrap_or_default();
                percepts.extend((0..packed.count()).flat_map(|place| packed.unpack(place, society)));
                percepts.extend(batch.percepts.into_iter().flat_map(|percept| Percept::from_wire(percept, society)));
                assert!(
                    percepts.iter().all(|it| it.agent.index() < society.members().len() && it.position.is_finite())
                );
            }
            other => drop(black_box(other)),
        }
    }
}

fn read_as_world(bytes: &[u8]) {
    let mut reader = FrameReader::new(bytes);
    let mut commands = Commands::default();
    while let Ok(ToWorld { kind }) = at_once(reader.next(MAX_FRAME_BYTES)) {
        if let Some(to_world::Kind::Commands(sent)) = kind {
            commands.absorb(sent, |agent| agent.0 < 2);
        }
    }
    assert!(commands.commands.iter().all(|(agent, command)| agent.0 < 2 && command.clamped().forward.abs() <= 1.0));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read_as_node(bytes);
    read_as_world(bytes);
});
