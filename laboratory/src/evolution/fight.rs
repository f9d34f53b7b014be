//! One fight between a program and an opponent, as an ordinary match.

use std::sync::Arc;

use muss_agent::Genome;
use muss_protocol::{
    AgentId, Brain, Command, Commands, Percepts, Vec2,
    geometry::{direction, flat, heading, right_of},
};
use muss_world::{Plan, Scenario, Script};

use crate::{Error, catalogue, workers::cached_arena};

/// The scenario of the fitness functions A and B. Both fighters have the usual 100 rounds, and enough health to last the
/// whole 30 seconds. They start far apart, because at close range every shot hits, and all programs that shoot would
/// score alike.
const RING: &str = r#"
local function fighter(name, z)
  return { name = name, association = name, at = { 0, z }, facing = z > 0 and 180 or 0,
           health = 1000, sight = { range = 100, fov = 360 } }
end
return {
  time_limit = 30,
  level = { size = { 100, 100 } },
  society = { { name = "blue" }, { name = "red" } },
  agents = { fighter("blue", -45), fighter("red", 0) },
}"#;

/// The scripted opponent moves on (sin(at + δ), 2 sin(bt)), in units of this many metres.
const CURVE_METRES: f32 = 8.0;
const CURVE_A: f32 = 0.45;
const CURVE_B: f32 = 0.25;
const CURVE_DELTA: f32 = 0.5;

#[derive(Clone)]
pub(super) enum Opponent {
    Brain(Arc<Brain>),
    /// Only aims straight and shoots, while it moves on a Lissajous curve.
    Scripted,
}

impl Opponent {
    pub(super) fn built_in(name: &str) -> Result<Self, Error> {
        Ok(Self::Brain(Arc::new(catalogue::brain(name, name.into())?)))
    }

    /// A script that strafes and shoots, in another style for each seed.
    pub(super) fn sparring() -> Self {
        let source = include_str!("sparring.lua").into();
        Self::Brain(Arc::new(Brain { name: "sparring".into(), kind: "lua".into(), source }))
    }
}

pub(super) struct Fight {
    scenario: Scenario,
    seed: u64,
    opponent: Opponent,
    /// The program's seat.
    own: AgentId,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcome {
    /// The damage that the program did.
    pub dealt: f64,
    /// The damage that it suffered.
    pub taken: f64,
    /// The ticks at which the program moved.
    pub moves: u32,
    /// Whether it ever moved or pressed a button.
    pub has_acted: bool,
    pub has_won: bool,
}

impl Fight {
    pub(super) fn in_ring(seed: u64) -> Result<Self, Error> {
        let scenario = Scenario::load(&Script::from_text("ring.lua", RING, &[]), &[], seed)?;
        Ok(Self { scenario, seed, opponent: Opponent::Scripted, own: AgentId(0) })
    }

    /// The seed also picks the side.
    pub(super) fn duel(opponent: Opponent, seed: u64) -> Result<Self, Error> {
        let scenario = Scenario::load(&catalogue::scenario("duel")?, &[], seed)?;
        Ok(Self { scenario, seed, opponent, own: AgentId((seed % 2) as u32) })
    }

    pub(super) fn play(&self, genome: &Genome) -> Result<Outcome, Error> {
        let rival = match &self.opponent {
            Opponent::Brain(brain) => brain.clone(),
            Opponent::Scripted => Arc::new(Brain { kind: Brain::EXTERNAL.into(), ..Brain::default() }),
        };
        let own = Arc::new(genome.to_brain("program"));
        let brain_and_is_muted = |agent| {
            let brain = if agent == self.own { &own } else { &rival };
            Ok::<_, Error>((brain.clone(), true))
        };
        let mut arena = cached_arena(Plan::new(self.scenario.clone(), self.seed, None, brain_and_is_muted)?)?;
        let mut outcome = Outcome::default();
        while !arena.has_ended() {
            let commands = arena.step_with(false, |percepts, commands| self.drive_opponent(percepts, commands));
            for (_, command) in commands.commands.iter().filter(|(agent, _)| *agent == self.own) {
                let moves = command.forward != 0.0 || command.right != 0.0;
                outcome.moves += u32::from(moves);
                outcome.has_acted |= moves || command.shoot || command.strike || command.crouch || command.jump;
            }
        }
        let agents = arena.world().summary().agents;
        let members = self.scenario.setting().society.members();
        let damage = |seat: usize| f64::from(members[seat].health) - f64::from(agents[seat].health);
        let own = self.own.index();
        let other = 1 - own;
        Ok(Outcome {
            dealt: damage(other),
            taken: damage(own),
            has_won: agents[own].alive && !agents[other].alive,
            ..outcome
        })
    }

    fn drive_opponent(&self, percepts: &Percepts, commands: &mut Commands) {
        let both_live = percepts.percepts.len() == 2;
        if !matches!(self.opponent, Opponent::Scripted) || !both_live {
            return;
        }
        let target = &percepts.percepts[self.own.index()];
        let itself = &percepts.percepts[1 - self.own.index()];
        let time = self.scenario.setting().seconds(percepts.tick);
        let on_curve =
            Vec2::new(libm::sinf(CURVE_A * time + CURVE_DELTA), 2.0 * libm::sinf(CURVE_B * time)) * CURVE_METRES;
        let stick = on_curve - flat(itself.position);
        let forward = direction(itself.facing);
        let command = Command {
            forward: stick.dot(forward),
            right: stick.dot(right_of(forward)),
            look: Some(heading(flat(target.position - itself.position))),
            shoot: true,
            ..Command::default()
        };
        commands.commands.push((itself.agent, command));
    }
}
