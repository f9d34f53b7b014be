//! One recorded tick, and how it differs from the same tick played again.

use crate::{
    AgentId, Commands, Invalid, Setting, Society,
    game::Act,
    require,
    wire::{self, event::Kind, recording::Tick},
};

/// Snapshots in a simulated second. The ticks between them are checked by their marks, which are hashes.
const SNAPSHOT_RATE: u32 = 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moment {
    pub tick: Tick,
    pub transmissions: Vec<wire::Transmission>,
    pub decisions: Vec<wire::Decision>,
    pub snapshot: Option<wire::Snapshot>,
    /// In a game, each snapshot has one beside it.
    pub game: Option<wire::GameSnapshot>,
}

/// The first thing in which two plays of a tick disagree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub agent: Option<AgentId>,
    pub what: &'static str,
}

impl Moment {
    /// Takes a tick's commands and the snapshot after it. The caller adds the events and the messages.
    pub fn new(commands: &Commands, decisions: Vec<wire::Decision>, snapshot: wire::Snapshot, agents: usize) -> Self {
        let tick = Tick {
            tick: snapshot.tick,
            commands: commands.commands.iter().map(|&(agent, command)| command.to_wire(agent)).collect(),
            speeches: commands.speeches.iter().cloned().map(Into::into).collect(),
            faults: commands.faults.clone(),
            acts: commands.acts.iter().map(Into::into).collect(),
            ..Tick::default()
        };
        let mut moment = Self { tick, decisions, ..Self::default() };
        moment.trim_drawings();
        moment.tick.marks = moment.marks(&snapshot.bodies, agents);
        Self { snapshot: Some(snapshot), ..moment }
    }

    pub fn number(&self) -> u32 {
        self.tick.tick
    }

    /// The commands that play this tick again.
    pub fn commands(&self) -> Commands {
        Commands {
            commands: self.tick.commands.iter().map(|&command| (AgentId(command.agent), command.into())).collect(),
            speeches: self.tick.speeches.iter().cloned().map(Into::into).collect(),
            decisions: self.decisions.clone(),
            faults: self.tick.faults.clone(),
            acts: self.tick.acts.iter().cloned().flat_map(Act::try_from).collect(),
            ..Commands::default()
        }
    }

    /// Whether its snapshot is worth keeping: one is due, an agent spawned or died, or the game made a note.
    pub fn needs_snapshot(&self, setting: &Setting) -> bool {
        self.number().is_multiple_of((setting.tick_rate / SNAPSHOT_RATE).max(1))
            || !self.tick.notes.is_empty()
            || self.tick.events.iter().any(|event| matches!(event.kind(), Kind::Kill | Kind::Spawn))
    }

    /// Compares causes before effects, so that it names the agent with whom the difference began.
    pub fn difference(&self, again: &Self) -> Option<Difference> {
        let differ = |agent: Option<u32>, what| Difference { agent: agent.map(AgentId), what };
        let mark = |half: u32, what| {
            let mut pairs = self.tick.marks.iter().zip(&again.tick.marks);
            pairs.position(|(one, other)| (one ^ other) & half != 0).map(|agent| differ(Some(agent as u32), what))
        };
        let snapshot = || {
            let (one, other) = self.snapshot.as_ref().zip(again.snapshot.as_ref())?;
            (one != other).then(|| differ(unequal(&one.bodies, &other.bodies).map(|body| body.agent), "snapshot"))
        };
        let (recorded, replayed) = (&self.tick, &again.tick);
        let digests_differ = !recorded.digest.is_empty() && recorded.digest != replayed.digest;
        let states_differ =
            recorded.state_layout == replayed.state_layout && recorded.state_digest != replayed.state_digest;
        let games_differ = recorded.notes != replayed.notes
            || recorded.points != replayed.points
            || self.game.as_ref().zip(again.game.as_ref()).is_some_and(|(one, other)| one != other);
        mark(0xffff, "commands, words or decisions")
            .or_else(|| mark(0xffff_0000, "body"))
            .or_else(|| unequal(&self.transmissions, &again.transmissions).map(|said| differ(said.sender, "message")))
            .or_else(|| unequal(&recorded.events, &replayed.events).map(|event| differ(Some(event.agent), "event")))
            .or_else(|| {
                unequal(&recorded.rulings, &replayed.rulings).map(|ruling| differ(Some(ruling.agent), "action"))
            })
            .or_else(snapshot)
            .or_else(|| games_differ.then(|| differ(None, "game")))
            .or_else(|| digests_differ.then(|| differ(None, "digest")))
            .or_else(|| states_differ.then(|| differ(None, "state")))
    }

    /// Checks that every agent and association in it exists, so that readers may use them as indices.
    pub(super) fn check(&self, society: &Society) -> Result<(), Invalid> {
        let Self { tick, transmissions, decisions, snapshot, game } = self;
        require(tick.marks.len() == society.members().len(), "number of marks")?;
        require(snapshot.as_ref().is_none_or(|snapshot| snapshot.tick == tick.tick), "snapshot")?;
        transmissions.iter().try_for_each(|said| society.association(said.association).map(drop))?;
        game.iter().try_for_each(|game| check_game(game, society))?;
        (tick.commands.iter().map(|command| command.agent))
            .chain(tick.acts.iter().map(|act| act.agent))
            .chain(tick.rulings.iter().map(|ruling| ruling.agent))
            .chain(tick.speeches.iter().filter_map(|speech| speech.agent))
            .chain(tick.faults.iter().map(|fault| fault.agent))
            .chain(tick.events.iter().flat_map(|event| event.victim.into_iter().chain([event.agent])))
            .chain(transmissions.iter().flat_map(|said| said.listeners.iter().copied().chain(said.sender)))
            .chain(decisions.iter().map(|decision| decision.agent))
            .chain(snapshot.iter().flat_map(|snapshot| snapshot.bodies.iter().map(|body| body.agent)))
            .try_for_each(|agent| society.agent(agent).map(drop))
    }

    pub(super) fn trim_drawings(&mut self) {
        for decision in &mut self.decisions {
            wire::Mark::trim(&mut decision.marks);
        }
    }

    fn marks(&self, bodies: &[wire::Body], agents: usize) -> Vec<u32> {
        let mut hashes = vec![(Hash::default(), Hash::default()); agents];
        for body in bodies {
            let Some((hash, _)) = hashes.get_mut(body.agent as usize) else { continue };
            hash.numbers([body.x, body.y, body.z, body.velocity_x, body.velocity_z, body.facing, body.health]);
            hash.word(u64::from(body.ammo) << 1 | u64::from(body.crouching));
        }
        for command in &self.tick.commands {
            let Some((_, hash)) = hashes.get_mut(command.agent as usize) else { continue };
            hash.numbers([command.forward, command.right, command.look.unwrap_or(f32::MAX), command.pitch]);
            let buttons = [command.jump, command.crouch, command.shoot, command.strike];
            hash.word(u32::from_le_bytes(buttons.map(u8::from)).into());
        }
        let words = self.tick.speeches.iter().filter_map(|speech| Some((speech.agent?, &speech.text)));
        let reasons = self.decisions.iter().flat_map(|decision| {
            [&decision.goal]
                .into_iter()
                .chain(&decision.facts)
                .chain(&decision.rules)
                .map(|text| (decision.agent, text))
        });
        for (agent, text) in words.chain(reasons) {
            if let Some((_, hash)) = hashes.get_mut(agent as usize) {
                hash.text(text);
            }
        }
        for decision in &self.decisions {
            let Some((_, hash)) = hashes.get_mut(decision.agent as usize) else { continue };
            for drawn in &decision.marks {
                hash.word(drawn.kind() as u64);
                hash.numbers(drawn.numbers());
                hash.text(&drawn.text);
            }
        }
        hashes.iter().map(|(body, sent)| body.half() << 16 | sent.half()).collect()
    }
}

fn check_game(game: &wire::GameSnapshot, society: &Society) -> Result<(), Invalid> {
    (game.scores.iter().map(|score| score.side))
        .chain(game.zones.iter().filter_map(|zone| zone.side))
        .chain(game.objects.iter().filter_map(|object| object.side))
        .try_for_each(|side| society.association(side).map(drop))?;
    game.objects.iter().filter_map(|object| object.carrier).try_for_each(|carrier| society.agent(carrier).map(drop))
}

/// The first element that the two lists do not share.
fn unequal<'a, T: PartialEq>(one: &'a [T], other: &'a [T]) -> Option<&'a T> {
    let shared = one.iter().zip(other).take_while(|(one, other)| one == other).count();
    one.get(shared).or(other.get(shared))
}

/// A quick hash, which is part of the format. It finds the agent that differs, and is not cryptographic.
#[derive(Clone, Copy, Default)]
struct Hash(u64);

impl Hash {
    fn word(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(29) ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    /// Protobuf drops the sign of a zero, so this does too.
    fn numbers<const N: usize>(&mut self, numbers: [f32; N]) {
        for number in numbers {
            self.word(if number == 0.0 { 0 } else { number.to_bits().into() });
        }
    }

    fn text(&mut self, text: &str) {
        let (words, rest) = text.as_bytes().as_chunks();
        for &word in words {
            self.word(u64::from_le_bytes(word));
        }
        self.word(rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
    }

    fn half(self) -> u32 {
        ((self.0 ^ self.0 >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u32
    }
}
