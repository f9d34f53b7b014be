//! Behaviours turn a goal into sticks and buttons, tick by tick.

mod attack;
mod cover;
mod explore;
mod flee;
mod go_to;
mod gunnery;
mod pace;
mod programmed;
mod seek;
mod watch;

use std::sync::Arc;

pub(crate) use cover::cover_from;
use muss_protocol::{
    AgentId, Command, ItemKind, Random, Vec2,
    geometry::{direction, heading, right_of},
};

use self::{explore::Explorer, gunnery::Gunner};
use crate::{
    cache::prefetch,
    decision::{Goal, Tactic, Tactics},
    knowledge::Knowledge,
    navigation::{Navigator, Way},
    program::Code,
    radio::Whereabouts,
};

/// A command in the world's axes.
#[derive(Clone, Copy, Default)]
struct Intent {
    /// No longer than 1.
    movement: Vec2,
    /// `None` looks the way it moves.
    look: Option<f32>,
    pitch: f32,
    crouch: bool,
    jump: bool,
    shoot: bool,
    strike: bool,
    /// What it is doing, for those who watch.
    step: &'static str,
}

impl Intent {
    fn moving(movement: Vec2, step: &'static str) -> Self {
        Self { movement, step, ..Self::default() }
    }
}

/// What every behaviour works with. It outlives them, so that a change of goal loses nothing.
struct Means<'a> {
    knowledge: &'a mut Knowledge,
    navigator: &'a mut Navigator,
    random: &'a mut Random,
    gunner: &'a mut Gunner,
    explorer: &'a mut Explorer,
    tactics: Tactics,
}

impl Means<'_> {
    /// `None` once the agent is `within` that distance of the place, or as near as it can get.
    fn walk(&mut self, place: Vec2, within: f32, step: &'static str) -> Option<Intent> {
        match self.navigator.towards(place, within, self.knowledge, self.random) {
            Way::Go(movement) => Some(Intent::moving(movement, step)),
            Way::Arrived => None,
        }
    }

    fn has_room(&self, towards: Vec2, metres: f32) -> bool {
        self.navigator.is_straight_walk(self.knowledge.place(), self.knowledge.place() + towards * metres)
    }
}

trait Behaviour: Send {
    fn act(&mut self, means: &mut Means) -> Intent;

    /// Another behaviour is taking over.
    fn halt(&mut self, means: &mut Means) {
        means.navigator.stop();
    }
}

fn behaviour_for(goal: Goal, code: Option<&Arc<Code>>, knowledge: &Knowledge) -> Box<dyn Behaviour> {
    if let (Goal::AttackNear(target) | Goal::AttackFar(target) | Goal::AttackCover(target), Some(code)) = (goal, code) {
        return Box::new(programmed::ProgrammedAttack::new(target, code.clone()));
    }
    match goal {
        Goal::AttackNear(target) => Box::new(attack::Attack::near(target)),
        Goal::AttackFar(target) => Box::new(attack::Attack::far(target)),
        Goal::AttackCover(target) => Box::new(cover::AttackFromCover::new(target, knowledge.now)),
        Goal::Flee => Box::new(flee::Flee::default()),
        Goal::SeekEnemy => Box::new(seek::SeekEnemy),
        Goal::SeekFriend => Box::new(seek::SeekFriend::default()),
        Goal::SeekHealth => Box::new(seek::SeekItem(ItemKind::Health)),
        Goal::SeekAmmo => Box::new(seek::SeekItem(ItemKind::Ammo)),
        Goal::SeekCover => Box::new(cover::SeekCover::default()),
        Goal::Backup => Box::new(seek::BackUp),
        Goal::GoTo(place) => Box::new(go_to::GoTo::new(place)),
        Goal::Patrol => Box::new(go_to::Patrol::new(knowledge)),
        Goal::Hold => Box::new(go_to::Hold),
    }
}

/// Runs the behaviour of the present goal.
pub(crate) struct Pilot {
    pub navigator: Navigator,
    random: Random,
    gunner: Gunner,
    explorer: Explorer,
    goal: Goal,
    behaviour: Box<dyn Behaviour>,
    /// The combat program, and whether the behaviour has yet to take it up.
    code: Option<Arc<Code>>,
    is_code_new: bool,
    step: &'static str,
}

impl Pilot {
    pub(crate) fn new(navigator: Navigator, seed: u64) -> Self {
        let (gunner, explorer) = Default::default();
        Self {
            navigator,
            random: Random::new(seed),
            gunner,
            explorer,
            goal: Goal::Hold,
            behaviour: Box::new(go_to::Hold),
            code: None,
            is_code_new: false,
            step: "",
        }
    }

    pub(crate) fn load(&mut self, code: Code) {
        (self.code, self.is_code_new) = (Some(Arc::new(code)), true);
    }

    pub(crate) fn unload(&mut self) {
        self.is_code_new |= self.code.take().is_some();
    }

    pub(crate) fn prefetch(&self, will_look: bool) {
        prefetch(&*self.behaviour);
        if will_look {
            self.gunner.prefetch();
            prefetch(self.navigator.crates());
        }
    }

    pub(crate) fn goal(&self) -> Goal {
        self.goal
    }

    pub(crate) fn step(&self) -> &'static str {
        self.step
    }

    pub(crate) fn whereabouts(&self) -> Whereabouts {
        Whereabouts { target: self.gunner.target(), destination: self.navigator.destination() }
    }

    pub(crate) fn pursue(&mut self, goal: Goal, tactics: Tactics, knowledge: &mut Knowledge) -> Command {
        self.navigator.discover(knowledge);
        let Self { navigator, random, gunner, explorer, .. } = self;
        let mut means = Means { knowledge, navigator, random, gunner, explorer, tactics };
        if std::mem::take(&mut self.is_code_new) || goal != self.goal {
            // A new place to go to is the same walk, and the navigator knows when to plan again.
            if !matches!((goal, self.goal), (Goal::GoTo(_), Goal::GoTo(_))) {
                self.behaviour.halt(&mut means);
            }
            (self.goal, self.behaviour) = (goal, behaviour_for(goal, self.code.as_ref(), means.knowledge));
        }
        if tactics.has(Tactic::Sweep) && means.knowledge.has_just_looked() {
            means.explorer.mark(means.knowledge);
        }
        let intent = self.behaviour.act(&mut means);
        let intent = if intent.look.is_none() { watch::use_free_eyes(intent, &mut means) } else { intent };
        self.step = intent.step;
        means.navigator.assist(command(intent, means.knowledge.facing))
    }
}

fn command(Intent { movement, look, pitch, crouch, jump, shoot, strike, .. }: Intent, facing: f32) -> Command {
    let forward = direction(facing);
    Command {
        forward: movement.dot(forward),
        right: movement.dot(right_of(forward)),
        look: look.or_else(|| (movement != Vec2::ZERO).then(|| heading(movement))),
        pitch,
        jump,
        crouch,
        shoot,
        strike,
    }
}

/// The enemy that a behaviour was told to fight, if any.
type Target = Option<AgentId>;
