//! One fight between a program and an opponent, in the real world.

use std::sync::Arc;

use muss::{Error, catalogue};
use muss_agent::Genome;
use muss_protocol::{
    AgentId, Brain, Command, Commands, Percepts, Vec2,
    geometry::{direction, flat, heading, right_of},
};
use muss_world::{Plan, Scenario, Script};

use crate::laboratory::arena;

/// Both have the usual 100 rounds, and health to spare, so that every bout lasts its 30 seconds. They start far apart, because
/// at close range every shot hits, and all programs that shoot score alike.
const THESIS_RING: &str = r#"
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

/// The thesis's opponent moves on (sin(at + δ), 2 sin(bt)), in units of this many metres.
const CURVE_METRES: f32 = 8.0;
const CURVE_A: f32 = 0.45;
const CURVE_B: f32 = 0.25;
const CURVE_DELTA: f32 = 0.5;

#[derive(Clone)]
pub(super) enum Opponent {
    Brain(Arc<Brain>),
    /// Only aims straight and shoots, while it moves on a Lissajous curve.
    Thesis,
}

impl Opponent {
    pub(super) fn built_in(name: &str) -> Result<Self, Error> {
        Ok(Self::Brain(Arc::new(catalogue::brain(name, name.into())?)))
    }
}

pub(super) struct Bout {
    scenario: Scenario,
    seed: u64,
    opponent: Opponent,
    /// The program's seat.
    own: AgentId,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcome {
    pub dealt: f64,
    pub taken: f64,
    /// Ticks at which the program moved, and whether it ever did anything.
    pub moves: u32,
    pub has_acted: bool,
    pub has_won: bool,
}

impl Bout {
    pub(super) fn thesis(seed: u64) -> Result<Self, Error> {
        let scenario = Scenario::load(&Script::from_text("ring.lua", THESIS_RING, &[]), &[], seed)?;
        Ok(Self { scenario, seed, opponent: Opponent::Thesis, own: AgentId(0) })
    }

    /// The seed also picks the side.
    pub(super) fn duel(opponent: Opponent, seed: u64) -> Result<Self, Error> {
        let scenario = Scenario::load(&catalogue::scenario("duel")?, &[], seed)?;
        Ok(Self { scenario, seed, opponent, own: AgentId((seed % 2) as u32) })
    }

    pub(super) fn fight(&self, genome: &Genome) -> Result<Outcome, Error> {
        let rival = match &self.opponent {
            Opponent::Brain(brain) => brain.clone(),
            Opponent::Thesis => Arc::new(Brain { kind: Brain::EXTERNAL.into(), ..Brain::default() }),
        };
        let own = Arc::new(genome.to_brain("program"));
        let cast = |agent| Ok::<_, Error>((if agent == self.own { own.clone() } else { rival.clone() }, true));
        let mut arena = arena(Plan::new(self.scenario.clone(), self.seed, None, cast)?)?;
        let mut outcome = Outcome::default();
        while arena.world().ending().is_none() {
            let commands = arena.step_with(false, |percepts, commands| self.drive_opponent(percepts, commands));
            for (_, command) in commands.commands.iter().filter(|(agent, _)| *agent == self.own) {
                let moves = command.forward != 0.0 || command.right != 0.0;
                outcome.moves += u32::from(moves);
                outcome.has_acted |= moves || command.shoot || command.strike || command.crouch || command.jump;
            }
        }
        let (agents, members) = (arena.world().summary().agents, self.scenario.setting().society.members());
        let damage = |seat: usize| f64::from(members[seat].health) - f64::from(agents[seat].health);
        let (own, other) = (self.own.index(), 1 - self.own.index());
        Ok(Outcome {
            dealt: damage(other),
            taken: damage(own),
            has_won: agents[own].alive && !agents[other].alive,
            ..outcome
        })
    }

    fn drive_opponent(&self, percepts: &Percepts, commands: &mut Commands) {
        let (Opponent::Thesis, [_, _]) = (&self.opponent, &percepts.percepts[..]) else { return };
        let (target, itself) = (&percepts.percepts[self.own.index()], &percepts.percepts[1 - self.own.index()]);
        let time = self.scenario.setting().seconds(percepts.tick);
        let on_curve =
            Vec2::new(libm::sinf(CURVE_A * time + CURVE_DELTA), 2.0 * libm::sinf(CURVE_B * time)) * CURVE_METRES;
        let (stick, forward) = (on_curve - flat(itself.position), direction(itself.facing));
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
