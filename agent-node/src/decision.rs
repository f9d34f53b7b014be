//! What a reasoner may choose, and how its words are read.

use muss_clips::Value;
use muss_files::suggest;
use muss_protocol::{AgentId, Command, Society, Vec2};

use crate::memory::{Errand, Memorable, Note};

/// What one decision may say, and what it may remember.
pub(crate) const MAX_PER_DECISION: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    /// Each attack may name its target.
    AttackNear(Option<AgentId>),
    AttackFar(Option<AgentId>),
    AttackCover(Option<AgentId>),
    Flee,
    SeekEnemy,
    SeekFriend,
    SeekHealth,
    SeekAmmo,
    SeekCover,
    Backup,
    GoTo(Vec2),
    /// The task's route, or else a round of where the agent stands.
    Patrol,
    Hold,
}

impl Goal {
    const ALL: [Self; 13] = [
        Self::AttackNear(None),
        Self::AttackFar(None),
        Self::AttackCover(None),
        Self::Flee,
        Self::SeekEnemy,
        Self::SeekFriend,
        Self::SeekHealth,
        Self::SeekAmmo,
        Self::SeekCover,
        Self::Backup,
        Self::GoTo(Vec2::ZERO),
        Self::Patrol,
        Self::Hold,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::AttackNear(_) => "attack-near",
            Self::AttackFar(_) => "attack-far",
            Self::AttackCover(_) => "attack-cover",
            Self::Flee => "flee",
            Self::SeekEnemy => "seek-enemy",
            Self::SeekFriend => "seek-friend",
            Self::SeekHealth => "seek-health",
            Self::SeekAmmo => "seek-ammo",
            Self::SeekCover => "seek-cover",
            Self::Backup => "backup",
            Self::GoTo(_) => "go-to",
            Self::Patrol => "patrol",
            Self::Hold => "hold",
        }
    }

    /// Reads `NAME ARGUMENT…`.
    pub(crate) fn parse(words: &[Value], society: &Society) -> Result<Self, String> {
        Self::read(words, |name| society.agent_named(name))
    }

    /// Whether the words make sense, whoever is in the match.
    pub(crate) fn check(words: &[Value]) -> Result<(), String> {
        Self::read(words, |_| None).map(drop)
    }

    pub(crate) fn read(words: &[Value], find: impl Fn(&str) -> Option<AgentId>) -> Result<Self, String> {
        let (goal, arguments) = choose("goal", words, &Self::ALL.map(|goal| (goal.name(), goal)))?;
        let target = arguments.first().and_then(|name| find(&plain(name)));
        Ok(match goal {
            Self::GoTo(_) => {
                Self::GoTo(place(arguments).ok_or("go-to takes a place, as in go-to 10 -5.5, with no comma")?)
            }
            _ => goal.aimed_at(target),
        })
    }

    pub(crate) fn aimed_at(self, target: Option<AgentId>) -> Self {
        match self {
            Self::AttackNear(_) => Self::AttackNear(target),
            Self::AttackFar(_) => Self::AttackFar(target),
            Self::AttackCover(_) => Self::AttackCover(target),
            other => other,
        }
    }

    pub(crate) fn is_attack(self) -> bool {
        matches!(self, Self::AttackNear(_) | Self::AttackFar(_) | Self::AttackCover(_))
    }
}

/// A skill that a brain switches on, whatever its goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tactic {
    /// Aims where the target will be.
    LeadTarget,
    /// Holds fire while a friend is near the line of it.
    SpareFriends,
    /// Holds fire at long range.
    SaveRounds,
    /// Prefers the enemy that friends are fighting.
    FocusFire,
    /// Moves at full speed, and out of the way of the shots that it sees.
    Dodge,
    /// Shoots at an enemy on sight while doing something else.
    FireOnTheMove,
    /// Looks about, and towards whatever attacks or alarms it.
    KeepWatch,
    /// Searches the parts of the level that it has gone longest without, instead of wandering.
    Sweep,
    /// Slows down on the march, for those of its association who have fallen behind.
    KeepTogether,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tactics(u32);

impl Tactics {
    const ALL: [(&str, Tactic); 9] = [
        ("lead-target", Tactic::LeadTarget),
        ("spare-friends", Tactic::SpareFriends),
        ("save-rounds", Tactic::SaveRounds),
        ("focus-fire", Tactic::FocusFire),
        ("dodge", Tactic::Dodge),
        ("fire-on-the-move", Tactic::FireOnTheMove),
        ("keep-watch", Tactic::KeepWatch),
        ("sweep", Tactic::Sweep),
        ("keep-together", Tactic::KeepTogether),
    ];

    pub(crate) fn has(self, tactic: Tactic) -> bool {
        self.0 & 1 << tactic as u32 != 0
    }

    pub(crate) fn with(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    /// Adds each tactic that is named.
    pub(crate) fn add(&mut self, names: &[Value]) -> Result<(), String> {
        for name in names.chunks(1) {
            self.0 |= 1 << choose("tactic", name, &Self::ALL)?.0 as u32;
        }
        Ok(())
    }
}

/// News that the mind puts into words, and repeats at a polite rate for as long as the decision stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Topic {
    Enemy,
    Help,
    Position,
    AskPosition,
    Item,
    /// An order to go where the speaker is going, or else to where it is.
    Rally,
    Order(Errand),
    /// The combat program that the speaker attacks by.
    Program,
}

/// Which of its groups an agent tells its news on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reach {
    Association,
    /// The widest that is still small enough for all on it to matter to each other.
    Allies,
    Side,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Utterance {
    News {
        topic: Topic,
        reach: Reach,
    },
    /// A message of the brain's own, sent once. Its parameters are keywords, without colons, and their values.
    Own {
        performative: String,
        receiver: String,
        content: String,
        parameters: Vec<(String, String)>,
    },
}

impl Utterance {
    /// Reads `TOPIC [REACH]`, `order ERRAND… [REACH]` or `PERFORMATIVE RECEIVER CONTENT [:KEYWORD VALUE]…`.
    pub(crate) fn parse(words: &[Value], society: &Society) -> Result<Self, String> {
        Self::read(words, |name| society.agent_named(name))
    }

    /// Whether the words make sense, if the agents that they name are in the match.
    pub(crate) fn check(words: &[Value]) -> Result<(), String> {
        Self::read(words, |_| Some(AgentId(0))).map(drop)
    }

    pub(crate) fn read(words: &[Value], find: impl Fn(&str) -> Option<AgentId>) -> Result<Self, String> {
        const TOPICS: [(&str, Topic); 7] = [
            ("enemy", Topic::Enemy),
            ("help", Topic::Help),
            ("position", Topic::Position),
            ("ask-position", Topic::AskPosition),
            ("item", Topic::Item),
            ("rally", Topic::Rally),
            ("program", Topic::Program),
        ];
        let reach = match words {
            [_, .., last] if last.as_text() == Some("side") => Reach::Side,
            [_, .., last] if last.as_text() == Some("allies") => Reach::Allies,
            _ => Reach::Association,
        };
        let topic = match words {
            [first, errand @ ..] if first.as_text() == Some("order") => Topic::Order(parse_errand(errand, find)?),
            [performative, receiver, content, parameters @ ..] => {
                return Self::own([performative, receiver, content], parameters);
            }
            _ => choose("thing to say", words, &TOPICS)?.0,
        };
        Ok(Self::News { topic, reach })
    }

    pub(crate) fn own(envelope: [&Value; 3], parameters: &[Value]) -> Result<Self, String> {
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let parameter = |pair: &[Value]| match (plain(&pair[0]).strip_prefix(':'), pair.get(1)) {
            (Some(keyword), Some(value)) if is_word(keyword) => Ok((keyword.to_ascii_lowercase(), plain(value))),
            _ => Err("after a message's content come pairs, such as :reply-with q1"),
        };
        let [performative, receiver, content] = envelope.map(plain);
        if !is_word(&performative) {
            return Err(format!("\"{performative}\" cannot be a performative, which is a word such as tell"));
        }
        let parameters = parameters.chunks(2).map(parameter).collect::<Result<_, _>>()?;
        Ok(Self::Own { performative, receiver, content, parameters })
    }
}

fn parse_errand(words: &[Value], find: impl Fn(&str) -> Option<AgentId>) -> Result<Errand, String> {
    let errand = match words.split_first().map(|(kind, arguments)| (kind.as_text(), arguments)) {
        Some((Some("go-to"), arguments)) => place(arguments).map(Errand::GoTo),
        Some((Some("attack"), [name, ..])) => find(&plain(name)).map(Errand::Attack),
        Some((Some("hold"), _)) => Some(Errand::Hold),
        _ => None,
    };
    errand.ok_or_else(|| "an order is go-to X Z, attack NAME or hold".into())
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Decision {
    pub goal: Option<Goal>,
    /// The brain works the sticks itself, and no behaviour does.
    pub sticks: Option<Command>,
    /// What it is doing with them, which is shown as its goal.
    pub label: Option<&'static str>,
    pub tactics: Tactics,
    pub says: Vec<Utterance>,
    /// Each with its validity.
    pub remembers: Vec<(Note, f32)>,
    /// The first fields of the notes to drop.
    pub forgets: Vec<Vec<Value>>,
    /// Whose offer of a combat program to take.
    pub adopts: Option<AgentId>,
}

impl Decision {
    pub(crate) fn remember(&mut self, fields: &[Value], seconds: Option<f32>) {
        self.remembers.push((Note(fields.to_vec()), seconds.unwrap_or(Note::VALIDITY)));
    }
}

/// A value as text, without a string's quotes.
pub(crate) fn plain(value: &Value) -> String {
    value.as_text().map_or_else(|| value.to_string(), Into::into)
}

fn place(words: &[Value]) -> Option<Vec2> {
    let [x, z, ..] = words else { return None };
    Some(Vec2::new(x.as_number()? as f32, z.as_number()? as f32)).filter(|place| place.is_finite())
}

/// What the first word names, and the words after it.
fn choose<'a, T: Copy>(what: &str, words: &'a [Value], choices: &[(&str, T)]) -> Result<(T, &'a [Value]), String> {
    let (name, rest) = words.split_first().ok_or_else(|| format!("the {what} has no name"))?;
    let chosen = choices.iter().find(|(known, _)| name.as_text() == Some(known)).map(|&(_, choice)| (choice, rest));
    chosen.ok_or_else(|| {
        let name = plain(name);
        format!("there is no {what} \"{name}\"; {}", suggest(&name, choices.iter().map(|&(known, _)| known)))
    })
}
