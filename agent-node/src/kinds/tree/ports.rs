//! Reads a node's ports, and makes its [`NodeKind`] from them.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use muss_files::Diagnostic;

use super::{
    blackboard::{Input, Key, Scopes, braced},
    document::Tag,
    node::{
        Condition, Handler, Leaf, NodeKind, PAYLOAD_PORTS, Request, Resume,
        Status::{Failure, Running, Success},
    },
    query::{Place, Query},
    requests::MAX_QUORUM,
    slips::Slips,
};
use crate::{
    decision::{Conclusion, Decision, Goal, STICKS, Tactics, Utterance, read_sticks, unquoted},
    facts::{ALL_SLOTS, FactKind, Interest, Shape},
    navigation::{CAN_SEE, CAN_STAND, PATH_LENGTH, QuestionForm},
    reasoner::phrase,
    terms,
};

/// These are words and not signs, because XML would need `<` escaped.
const COMPARISONS: [(&str, &[Ordering]); 6] = [
    ("below", &[Less]),
    ("at-most", &[Less, Equal]),
    ("equal", &[Equal]),
    ("unequal", &[Less, Greater]),
    ("at-least", &[Equal, Greater]),
    ("above", &[Greater]),
];

const SEND_PARAMETERS: [&str; 4] = ["conversation-id", "reply-with", "in-reply-to", "association"];

pub(super) struct Ports<'a, 'loader> {
    pub tag: &'a Tag,
    pub scopes: &'loader mut Scopes,
    pub interest: &'loader mut Interest,
    pub slips: &'loader mut Slips<'a>,
}

impl<'a> Ports<'a, '_> {
    pub(super) fn kind(&mut self, model: &str) -> Result<NodeKind, Diagnostic> {
        Ok(match model {
            "Sequence" => NodeKind::Chain { continues_on: Success, resume: Resume::AtRunning },
            "ReactiveSequence" => NodeKind::Chain { continues_on: Success, resume: Resume::FromFirst },
            "SequenceWithMemory" => NodeKind::Chain { continues_on: Success, resume: Resume::AtUnfinished },
            "Fallback" => NodeKind::Chain { continues_on: Failure, resume: Resume::AtRunning },
            "ReactiveFallback" => NodeKind::Chain { continues_on: Failure, resume: Resume::FromFirst },
            "Parallel" => NodeKind::Parallel {
                successes: self.count("success_count", "-1", self.tag.children.len())?,
                failures: self.count("failure_count", "1", self.tag.children.len())?,
            },
            "IfThenElse" => NodeKind::Choice { is_reactive: false },
            "WhileDoElse" => NodeKind::Choice { is_reactive: true },
            "Inverter" => NodeKind::Map { success: Failure, failure: Success },
            "ForceSuccess" => NodeKind::Map { success: Success, failure: Success },
            "ForceFailure" => NodeKind::Map { success: Failure, failure: Failure },
            "KeepRunningUntilFailure" => NodeKind::Map { success: Running, failure: Failure },
            "Repeat" => NodeKind::Loop { continues_on: Success, times: self.number("num_cycles", None)? },
            "RetryUntilSuccessful" => {
                NodeKind::Loop { continues_on: Failure, times: self.number("num_attempts", None)? }
            }
            "Timeout" => NodeKind::Timeout(self.number("msec", None)?),
            "Delay" => NodeKind::Delay(self.number("delay_msec", None)?),
            "Sleep" => NodeKind::Delay(self.number("msec", None)?),
            "Cooldown" => NodeKind::Cooldown(self.number("msec", None)?),
            "Service" => NodeKind::Service(self.number("msec", None)?),
            "HardRequest" => {
                NodeKind::HardRequest { request: self.request()?, quorum: self.count("quorum", "1", MAX_QUORUM)? }
            }
            "RequestHandler" => NodeKind::Handler(self.handler()?),
            "Attempt" => {
                self.interest[FactKind::Outcome] = Some(ALL_SLOTS);
                NodeKind::Attempt(self.phrase("goal", Goal::check)?)
            }
            _ => NodeKind::Leaf(self.leaf(model)?),
        })
    }

    fn leaf(&mut self, model: &str) -> Result<Leaf, Diagnostic> {
        Ok(match model {
            "SetBlackboard" => Leaf::Set(self.output("output_key")?, Some(self.input("value", None)?)),
            "UnsetBlackboard" => Leaf::Set(self.output("key")?, None),
            "Is" => Leaf::Is(self.condition(self.text("facts", None)?)?),
            "Compare" => Leaf::Compare(self.input("left", None)?, self.comparison()?, self.input("right", None)?),
            "Read" => self.read()?,
            "CanStand" => self.question(&CAN_STAND)?,
            "CanSee" => self.question(&CAN_SEE)?,
            "PathLength" => self.question(&PATH_LENGTH)?,
            "Pursue" => Leaf::Pursue(self.phrase("goal", Goal::check)?),
            "Say" => Leaf::Say(self.phrase("words", Utterance::check)?),
            "Send" => self.send()?,
            "Sticks" => self.sticks()?,
            "Draw" => self.conclusion(Conclusion::Draw, "mark")?,
            "Manners" => self.conclusion(Conclusion::Manners, "are")?,
            "Remember" => self.conclusion(Conclusion::Remember, "note")?,
            "Forget" => self.conclusion(Conclusion::Forget, "note")?,
            "Adopt" => self.conclusion(Conclusion::Adopt, "from")?,
            "Act" => self.conclusion(Conclusion::Act, "action")?,
            "GoTo" => Leaf::GoTo { place: self.place()?, within: self.number("within", Some("1"))? },
            "Flank" => Leaf::Flank {
                place: self.place()?,
                angle: self.number("angle", None)?,
                distance: self.number("distance", None)?,
                outputs: [self.output("output_x")?, self.output("output_z")?],
            },
            "Use" => {
                let mut tactics = Tactics::default();
                tactics
                    .add(&phrase::words(self.text("tactics", Some(""))?))
                    .map_err(|reason| self.tag.error(reason))?;
                Leaf::Use(tactics)
            }
            "SoftRequest" => Leaf::SoftRequest(self.request()?),
            _ => Leaf::Always((model == "AlwaysSuccess").into()),
        })
    }

    fn text(&self, port: &str, default: Option<&'a str>) -> Result<&'a str, Diagnostic> {
        self.tag.attribute(port).or(default).ok_or_else(|| self.tag.error(format!("the port \"{port}\" is missing")))
    }

    fn word(&mut self, text: &'a str) -> Input {
        let Some(name) = braced(text) else { return Input::Literal(phrase::word(text)) };
        let key = self.scopes.key(name);
        self.slips.note_read(key, name, self.tag);
        Input::Entry(key)
    }

    fn input(&mut self, port: &str, default: Option<&'a str>) -> Result<Input, Diagnostic> {
        Ok(self.word(self.text(port, default)?))
    }

    fn number(&mut self, port: &str, default: Option<&'a str>) -> Result<Input, Diagnostic> {
        match self.input(port, default)? {
            Input::Literal(value) if value.as_number().is_none() => {
                Err(self.tag.error(format!("{port} is a number or a {{key}}, and not \"{value}\"")))
            }
            input => Ok(input),
        }
    }

    fn place(&mut self) -> Result<[Input; 2], Diagnostic> {
        Ok([self.number("x", None)?, self.number("z", None)?])
    }

    /// From 1 to `most`. A negative one counts back, so that -1 is `most`.
    fn count(&self, port: &str, default: &'a str, most: usize) -> Result<usize, Diagnostic> {
        let count = match self.text(port, Some(default))?.parse::<isize>() {
            Ok(negative @ ..0) => (most + 1).checked_add_signed(negative),
            Ok(count) => Some(count as usize),
            Err(_) => None,
        };
        let count = count.filter(|count| (1..=most).contains(count));
        count.ok_or_else(|| self.tag.error(format!("{port} is a whole number from 1 to {most}")))
    }

    fn output(&mut self, port: &str) -> Result<Key, Diagnostic> {
        let text = self.text(port, None)?;
        let name = braced(text).unwrap_or(text);
        let key = self.scopes.key(name);
        self.slips.note_set(key, name);
        Ok(key)
    }

    /// Its literal words are checked now, and those from the blackboard are checked in play.
    fn phrase(
        &mut self,
        port: &str,
        check: impl Fn(&[muss_clips::Value]) -> Result<(), String>,
    ) -> Result<Vec<Input>, Diagnostic> {
        let text = self.text(port, None)?;
        if !text.starts_with('{') {
            let sample = |word| phrase::word(braced(word).map_or(word, |_| "0"));
            check(&text.split_whitespace().map(sample).collect::<Vec<_>>()).map_err(|reason| self.tag.error(reason))?;
        }
        Ok(text.split_whitespace().map(|word| self.word(word)).collect())
    }

    fn comparison(&self) -> Result<&'static [Ordering], Diagnostic> {
        let name = self.text("is", None)?;
        let found = COMPARISONS.iter().find(|(known, _)| *known == name).map(|&(_, orderings)| orderings);
        found.ok_or_else(|| self.tag.unknown("comparison", name, COMPARISONS.map(|(known, _)| known)))
    }

    fn condition(&mut self, text: &str) -> Result<Condition, Diagnostic> {
        let names = FactKind::flags().map(FactKind::name);
        let condition = Condition::parse(text).map_err(|name| self.tag.unknown("plain fact", name, names))?;
        for &(kind, _) in &condition.0 {
            self.interest[kind] = Some(0);
        }
        Ok(condition)
    }

    fn read(&mut self) -> Result<Leaf, Diagnostic> {
        let tag = self.tag;
        let name = self.text("fact", None)?;
        let readable = || FactKind::ALL.iter().copied().filter(|kind| kind.spec().shape != Shape::Flag);
        let Some(kind) = readable().find(|kind| kind.name() == name) else {
            return Err(tag.unknown("template", name, readable().map(FactKind::name)));
        };
        let mut conditions = Vec::new();
        for condition in tag.attribute("where").map(split_conditions).unwrap_or_default() {
            let (place, value) =
                condition.split_once('=').ok_or_else(|| tag.error("where is SLOT=VALUE, as in kind=health"))?;
            let wanted = self.word(value.trim());
            if let ("kind", Input::Literal(word)) = (place.trim(), &wanted)
                && let Err(reason) = kind.check_kind(&unquoted(word))
            {
                self.slips.add(tag, reason);
            }
            conditions.push((Place::parse(kind, place, tag)?, wanted));
        }
        let mut output = None;
        if tag.attribute("slot").or(tag.attribute("output")).is_some() {
            output = Some((Place::parse(kind, self.text("slot", None)?, tag)?, self.output("output")?));
        }
        self.interest[kind] = Some(ALL_SLOTS);
        Ok(Leaf::Read { query: Query { kind, conditions }, output })
    }

    fn question(&mut self, form: &'static QuestionForm) -> Result<Leaf, Diagnostic> {
        let numbers = form.numbers.iter().map(|port| self.number(port, None)).collect::<Result<_, _>>()?;
        Ok(Leaf::Ask { form, numbers, output: self.output("output").ok() })
    }

    fn send(&mut self) -> Result<Leaf, Diagnostic> {
        let mut parameters = Vec::new();
        for keyword in SEND_PARAMETERS {
            if let Ok(value) = self.input(keyword, None) {
                parameters.extend([Input::Literal(phrase::word(&format!(":{keyword}"))), value]);
            }
        }
        Ok(Leaf::Send {
            performative: self.input("performative", Some("tell"))?,
            receiver: self.input("receiver", Some("all"))?,
            term: self.phrase("term", |words| terms::from_words(words).map(drop))?,
            parameters,
        })
    }

    fn sticks(&mut self) -> Result<Leaf, Diagnostic> {
        let inputs = STICKS.map(|port| self.input(port, None).ok());
        let literals =
            inputs.each_ref().map(|input| if let Some(Input::Literal(value)) = input { Some(value) } else { None });
        read_sticks(literals).map_err(|reason| self.tag.error(reason))?;
        Ok(Leaf::Sticks(Box::new(inputs)))
    }

    fn conclusion(&mut self, conclusion: Conclusion, port: &str) -> Result<Leaf, Diagnostic> {
        let check = |words: &[muss_clips::Value]| conclusion.add_to(&mut Decision::default(), words, |_| None);
        Ok(Leaf::Conclude(conclusion, self.phrase(port, check)?))
    }

    fn request(&mut self) -> Result<Request, Diagnostic> {
        let condition = self.text("condition", Some(""))?;
        self.condition(condition)?;
        self.interest[FactKind::Message] = Some(ALL_SLOTS);
        Ok(Request {
            name: self.text("request", None)?.into(),
            receiver: self.input("receiver", Some("all"))?,
            condition: condition.into(),
            milliseconds: self.number("msec", Some("1000"))?,
            payload: PAYLOAD_PORTS.map(|port| self.input(port, None).ok()),
        })
    }

    fn handler(&mut self) -> Result<Handler, Diagnostic> {
        // A request may come with any condition.
        for kind in FactKind::flags() {
            self.interest[kind] = Some(0);
        }
        self.interest[FactKind::Message] = Some(ALL_SLOTS);
        let outputs = [PAYLOAD_PORTS[0], PAYLOAD_PORTS[1], PAYLOAD_PORTS[2], "sender", "number"]
            .map(|port| self.output(port).ok());
        Ok(Handler { name: self.text("request", None)?.into(), outputs })
    }
}

/// Splits `a=1 and b=2`. A value may have an "and" in it, as long as no "=" follows that.
fn split_conditions(text: &str) -> Vec<&str> {
    let parts: Vec<_> = text.split(" and ").collect();
    if parts.iter().all(|part| part.contains('=')) { parts } else { vec![text] }
}
