//! The items of `muss`. The types that it re-exports are written out beside their own crates' items.

use std::fmt::{Debug, Display};

use muss::{
    AgentId, Arena, Body, Command, Ending, Error, Failure, Lineup, Percept, Plan, Reasoner, Sighting, Snapshot,
    Summary, Thing, Turn, kqml::Message,
};
use muss_agent::{BrainError, Crew, Workshop, node};
use muss_protocol::{Commands, Invalid, Percepts, link, wire};
use muss_world::{Lap, ScenarioError, World};

fields! {
    Error { failure: Failure, message: String, help: Option<String> }
    Turn<'static> { tick: u32, percept: &'static Percept, messages: Vec<&'static Message> }
}

variants! {
    Failure { BadInput, Failed, OutputClosed }
}

implements! {
    Failure: Copy, Debug, PartialEq;
    Error: Clone, std::error::Error;
    Error: From<ScenarioError>;
    Error: From<BrainError>;
    Error: From<link::Error>;
    Error: From<Invalid>;
    Error: From<node::Error>;
    Lineup: Clone;
}

items! {
    Arena::new: fn(Plan) -> Result<Arena, Error>;
    Arena::from_workshop: fn(Plan, &mut Workshop) -> Result<Arena, Error>;
    Arena::has_ended: fn(&Arena) -> bool;
    Arena::snapshot: fn(&Arena) -> Snapshot;
    Arena::world: fn(&Arena) -> &World;
    Arena::crew: fn(&Arena) -> &Crew;
    Arena::step: fn(&mut Arena);
    Arena::finish: fn(Arena) -> Summary;
    Lineup::new: fn(&str) -> Result<Lineup, Error>;
    Lineup::brain: fn(Lineup, &str, &str) -> Lineup;
    Lineup::mute: fn(Lineup, &str) -> Lineup;
    Lineup::set: fn(Lineup, &str, &str) -> Lineup;
    Lineup::stop_after: fn(Lineup, u32) -> Lineup;
    Lineup::plan: fn(&Lineup, u64) -> Result<Plan, Error>;
    Turn::is_enemy: fn(&Turn<'static>, AgentId) -> bool;
    Turn::say: fn(&mut Turn<'static>, &str, &str, &str);
}

fn _arena_seat(this: &mut Arena, name: &str, reasoner: impl Reasoner + 'static) -> Result<(), Error> {
    Arena::seat(this, name, reasoner)
}

fn _arena_step_with(this: &mut Arena, explain: bool, amend: impl FnOnce(&Percepts, &mut Commands)) -> Commands {
    Arena::step_with(this, explain, amend)
}

fn _arena_step_in_laps(
    this: &mut Arena,
    explain: bool,
    amend: impl FnOnce(&Percepts, &mut Commands),
    lap: Lap,
) -> Commands {
    Arena::step_in_laps(this, explain, amend, lap)
}

fn _error_new(failure: Failure, message: impl Display) -> Error {
    Error::new(failure, message)
}

fn _error_bad_input(message: impl Display) -> Error {
    Error::bad_input(message)
}

fn _error_failed(message: impl Display) -> Error {
    Error::failed(message)
}

fn _error_help(this: Error, help: impl Display) -> Error {
    Error::help(this, help)
}

implements! {
    Arena: Send;
    Lineup: Send, Sync;
    Plan: Send, Sync;
    Error: Send, Sync;
    AgentId: Into<muss_protocol::AgentId>;
    Body: Into<wire::Body>;
    Command: Into<muss_protocol::Command>;
    Ending: Into<muss_world::Ending>;
    Percept: Into<muss_protocol::Percept>;
    Sighting: Into<muss_protocol::Sighting>;
    Snapshot: Into<wire::Snapshot>;
    Thing: Into<muss_protocol::Thing>;
}

mod catalogue {
    use std::path::{Path, PathBuf};

    use muss::{
        Error,
        catalogue::{
            BRAINS, BuiltIn, SCENARIOS, any_rules, brain, is_meant_for_a_brain, kind_in_file, log_warnings, scenario,
        },
    };
    use muss_protocol::Brain;
    use muss_world::Script;

    fields! {
        BuiltIn { name: &'static str, about: &'static str, source: &'static str }
    }

    items! {
        SCENARIOS: &[BuiltIn];
        BRAINS: &[BuiltIn];
        scenario: fn(&str) -> Result<Script, Error>;
        kind_in_file: fn(&Path) -> Option<&'static str>;
        is_meant_for_a_brain: fn(&Path) -> bool;
        brain: fn(&str, PathBuf) -> Result<Brain, Error>;
        any_rules: fn(&str) -> Result<Brain, Error>;
        log_warnings: fn(&Brain, &[String]) -> Result<(), Error>;
    }
}

mod geometry {
    use muss::geometry::{direction, flat, heading, lift, nearest_on_segment, right_of, wrap};
    use muss_protocol::{Vec2, Vec3};

    items! {
        direction: fn(f32) -> Vec2;
        heading: fn(Vec2) -> f32;
        right_of: fn(Vec2) -> Vec2;
        wrap: fn(f32) -> f32;
        flat: fn(Vec3) -> Vec2;
        lift: fn(Vec2, f32) -> Vec3;
        nearest_on_segment: fn(Vec2, Vec2, Vec2) -> Vec2;
    }
}

mod kqml {
    use std::fmt::{Debug, Display};

    use muss::kqml::{ALL, Element, MAX_DEPTH, Message, SyntaxError, Value};
    use muss_protocol::Vec2;

    exact_structs! {
        Element { name: String, attributes: Vec<(String, String)>, children: Vec<Element>, text: String }
        SyntaxError { offset: usize, reason: String }
    }

    exact_enums! {
        Value { Word { 0: String }, String { 0: String }, List { 0: Vec<Value> }, Quoted { 0: char, 1: Box<Value> } }
    }

    implements! {
        Element: Clone, Debug, Default, PartialEq;
        Element: std::fmt::Display;
        SyntaxError: Clone, PartialEq, std::error::Error;
        Value: Clone, Debug, PartialEq;
        Message: Clone, Debug, PartialEq;
        Message: std::fmt::Display;
        Value: std::fmt::Display;
    }

    items! {
        Element::new: fn(&str) -> Element;
        Element::at: fn(Element, Vec2) -> Element;
        Element::attribute: for<'s> fn(&'s Element, &str) -> Option<&'s str>;
        Element::number: fn(&Element, &str) -> Option<f32>;
        Element::place: fn(&Element) -> Option<Vec2>;
        Element::parse: fn(&str) -> Result<Element, SyntaxError>;
        MAX_DEPTH: usize;
        ALL: &str;
        Value::name: fn(&str) -> Value;
        Value::as_text: fn(&Value) -> Option<&str>;
        Message::parse: fn(&str) -> Result<Message, SyntaxError>;
        Message::new: fn(&str, &str, &str, &str, String) -> Message;
        Message::with: fn(Message, &str, Value) -> Message;
        Message::performative: fn(&Message) -> &str;
        Message::get: for<'s> fn(&'s Message, &str) -> Option<&'s Value>;
        Message::text: for<'s> fn(&'s Message, &str) -> Option<&'s str>;
        Message::shown: fn(&Message, &str) -> String;
        Message::sender: fn(&Message) -> Option<&str>;
        Message::is_for: fn(&Message, &str) -> bool;
    }

    fn _element_with(this: Element, attribute: &str, value: impl Display) -> Element {
        Element::with(this, attribute, value)
    }

    implements! {
        muss_protocol::kqml::Message: Into<Message>;
    }
}
