//! Reading a node's ports into its role.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::{
    blackboard::{Input, Key, Scopes, braced},
    document::{Flaw, Tag},
    node::{
        CARGO, Condition, Handler, Leaf, Request, Resume, Role,
        Status::{Failure, Running, Success},
    },
    requests::MAX_QUORUM,
};
use crate::{
    decision::{Goal, Tactics, Utterance},
    facts::{Interest, Kind},
    reasoner::phrase,
};

/// In words, because XML would need `<` escaped.
const COMPARISONS: [(&str, &[Ordering]); 6] = [
    ("below", &[Less]),
    ("at-most", &[Less, Equal]),
    ("equal", &[Equal]),
    ("unequal", &[Less, Greater]),
    ("at-least", &[Equal, Greater]),
    ("above", &[Greater]),
];

pub(super) struct Ports<'a> {
    pub tag: &'a Tag,
    pub scopes: &'a mut Scopes,
    pub interest: &'a mut Interest,
}

impl<'a> Ports<'a> {
    pub(super) fn role(&mut self, model: &str) -> Result<Role, Flaw> {
        Ok(match model {
            "Sequence" => Role::Chain { goes_on: Success, resume: Resume::AtRunning },
            "ReactiveSequence" => Role::Chain { goes_on: Success, resume: Resume::FromFirst },
            "SequenceWithMemory" => Role::Chain { goes_on: Success, resume: Resume::AtUnfinished },
            "Fallback" => Role::Chain { goes_on: Failure, resume: Resume::AtRunning },
            "ReactiveFallback" => Role::Chain { goes_on: Failure, resume: Resume::FromFirst },
            "Parallel" => Role::Parallel {
                successes: self.count("success_count", "-1", self.tag.children.len())?,
                failures: self.count("failure_count", "1", self.tag.children.len())?,
            },
            "IfThenElse" => Role::Choice { is_reactive: false },
            "WhileDoElse" => Role::Choice { is_reactive: true },
            "Inverter" => Role::Map { success: Failure, failure: Success },
            "ForceSuccess" => Role::Map { success: Success, failure: Success },
            "ForceFailure" => Role::Map { success: Failure, failure: Failure },
            "KeepRunningUntilFailure" => Role::Map { success: Running, failure: Failure },
            "Repeat" => Role::Loop { goes_on: Success, times: self.number("num_cycles", None)? },
            "RetryUntilSuccessful" => Role::Loop { goes_on: Failure, times: self.number("num_attempts", None)? },
            "Timeout" => Role::Timeout(self.number("msec", None)?),
            "Delay" => Role::Delay(self.number("delay_msec", None)?),
            "Sleep" => Role::Delay(self.number("msec", None)?),
            "Cooldown" => Role::Cooldown(self.number("msec", None)?),
            "Service" => Role::Service(self.number("msec", None)?),
            "HardRequest" => {
                Role::HardRequest { request: self.request()?, quorum: self.count("quorum", "1", MAX_QUORUM)? }
            }
            "RequestHandler" => Role::Handler(self.handler()?),
            _ => Role::Leaf(self.leaf(model)?),
        })
    }

    fn leaf(&mut self, model: &str) -> Result<Leaf, Flaw> {
        Ok(match model {
            "SetBlackboard" => Leaf::Set(self.output("output_key")?, Some(self.input("value", None)?)),
            "UnsetBlackboard" => Leaf::Set(self.output("key")?, None),
            "Is" => Leaf::Is(self.condition(self.text("facts", None)?)?),
            "Compare" => Leaf::Compare(self.input("left", None)?, self.comparison()?, self.input("right", None)?),
            "Read" => self.read()?,
            "Pursue" => Leaf::Pursue(self.phrase("goal", Goal::check)?),
            "Say" => Leaf::Say(self.phrase("words", Utterance::check)?),
            "GoTo" => Leaf::GoTo { place: self.place()?, within: self.number("within", Some("1"))? },
            "Flank" => Leaf::Flank {
                place: self.place()?,
                angle: self.number("angle", None)?,
                distance: self.number("distance", None)?,
                outputs: [self.output("output_x")?, self.output("output_z")?],
            },
            "Use" => {
                let mut tactics = Tactics::default();
                tactics.add(&phrase::words(self.text("tactics", Some(""))?)).map_err(|reason| self.tag.flaw(reason))?;
                Leaf::Use(tactics)
            }
            "SoftRequest" => Leaf::SoftRequest(self.request()?),
            _ => Leaf::Always((model == "AlwaysSuccess").into()),
        })
    }

    fn text(&self, port: &str, default: Option<&'a str>) -> Result<&'a str, Flaw> {
        self.tag.attribute(port).or(default).ok_or_else(|| self.tag.flaw(format!("the port \"{port}\" is missing")))
    }

    fn word(&mut self, text: &str) -> Input {
        braced(text).map_or_else(|| Input::Literal(phrase::word(text)), |name| Input::Entry(self.scopes.key(name)))
    }

    fn input(&mut self, port: &str, default: Option<&'a str>) -> Result<Input, Flaw> {
        Ok(self.word(self.text(port, default)?))
    }

    fn number(&mut self, port: &str, default: Option<&'a str>) -> Result<Input, Flaw> {
        match self.input(port, default)? {
            Input::Literal(value) if value.as_number().is_none() => {
                Err(self.tag.flaw(format!("{port} is a number or a {{key}}, and not \"{value}\"")))
            }
            input => Ok(input),
        }
    }

    fn place(&mut self) -> Result<[Input; 2], Flaw> {
        Ok([self.number("x", None)?, self.number("z", None)?])
    }

    /// From 1 to `most`. A negative one counts back, so that -1 is `most`.
    fn count(&self, port: &str, default: &'a str, most: usize) -> Result<usize, Flaw> {
        let count = self.text(port, Some(default))?.parse::<isize>().ok();
        let count =
            count.and_then(|count| usize::try_from(count).ok().or_else(|| (most + 1).checked_add_signed(count)));
        let count = count.filter(|count| (1..=most).contains(count));
        count.ok_or_else(|| self.tag.flaw(format!("{port} is a whole number from 1 to {most}")))
    }

    fn output(&mut self, port: &str) -> Result<Key, Flaw> {
        let text = self.text(port, None)?;
        Ok(self.scopes.key(braced(text).unwrap_or(text)))
    }

    /// What is written out of it is checked now, and what comes from the blackboard in play.
    fn phrase(
        &mut self,
        port: &str,
        check: fn(&[muss_clips::Value]) -> Result<(), String>,
    ) -> Result<Vec<Input>, Flaw> {
        let text = self.text(port, None)?;
        if !text.starts_with('{') {
            let sample = |word| phrase::word(braced(word).map_or(word, |_| "0"));
            check(&text.split_whitespace().map(sample).collect::<Vec<_>>()).map_err(|reason| self.tag.flaw(reason))?;
        }
        Ok(text.split_whitespace().map(|word| self.word(word)).collect())
    }

    fn comparison(&self) -> Result<&'static [Ordering], Flaw> {
        let name = self.text("is", None)?;
        let found = COMPARISONS.iter().find(|(known, _)| *known == name).map(|&(_, orderings)| orderings);
        found.ok_or_else(|| self.tag.unknown("comparison", name, COMPARISONS.map(|(known, _)| known)))
    }

    fn condition(&mut self, text: &str) -> Result<Condition, Flaw> {
        let names = Kind::flags().map(|(_, name)| name);
        let condition = Condition::parse(text).map_err(|name| self.tag.unknown("plain fact", name, names))?;
        condition.0.iter().for_each(|&(kind, _)| self.interest[kind as usize] = Some(0));
        Ok(condition)
    }

    fn read(&mut self) -> Result<Leaf, Flaw> {
        let (tag, name) = (self.tag, self.text("fact", None)?);
        let templates = || Kind::ALL.iter().filter(|(.., slots)| !slots.is_empty());
        let found = templates().find(|(_, known, _)| *known == name);
        let &(kind, _, slots) = found.ok_or_else(|| tag.unknown("template", name, templates().map(|known| known.1)))?;
        let slot = |name: &str| {
            let index = slots.iter().position(|&known| known == name.trim());
            index.ok_or_else(|| tag.unknown("slot", name, slots.iter().copied()))
        };
        let filter = match tag.attribute("where").map(|text| text.split_once('=')) {
            Some(Some((name, value))) => Some((slot(name)?, self.word(value.trim()))),
            Some(None) => return Err(tag.flaw("where is SLOT=VALUE, as in kind=health")),
            None => None,
        };
        let has_output = tag.attribute("slot").or(tag.attribute("output")).is_some();
        let output = if has_output { Some((slot(self.text("slot", None)?)?, self.output("output")?)) } else { None };
        self.interest[kind as usize] = Some(u32::MAX);
        Ok(Leaf::Read { kind, filter, output })
    }

    fn request(&mut self) -> Result<Request, Flaw> {
        let condition = self.text("condition", Some(""))?;
        self.condition(condition)?;
        self.interest[Kind::Message as usize] = Some(u32::MAX);
        Ok(Request {
            name: self.text("request", None)?.into(),
            receiver: self.input("receiver", Some("all"))?,
            condition: condition.into(),
            milliseconds: self.number("msec", Some("1000"))?,
            cargo: CARGO.map(|port| self.input(port, None).ok()),
        })
    }

    fn handler(&mut self) -> Result<Handler, Flaw> {
        // A request may come with any condition.
        Kind::flags().for_each(|(kind, _)| self.interest[kind as usize] = Some(0));
        self.interest[Kind::Message as usize] = Some(u32::MAX);
        let outputs = [CARGO[0], CARGO[1], CARGO[2], "sender", "number"].map(|port| self.output(port).ok());
        Ok(Handler { name: self.text("request", None)?.into(), outputs })
    }
}
