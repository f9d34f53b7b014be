//! Sight, hearing, smell and a tank's probes. Each finds what is near through a spatial index.

mod hearing;
mod nearest;
mod probes;
mod sight;
mod smell;

use muss_protocol::{AgentId, Percept, Turns};
pub(crate) use probes::choose_targets;
use probes::read_instruments;

use self::{
    hearing::{Ear, Sounds},
    sight::{Eye, Scene},
    smell::Trails,
};
use crate::{
    Plan,
    body::Body,
    cores,
    items::Item,
    point_grid::Finds,
    scenario::Nose,
    weapons::{Field, Shot},
};

/// What can be sensed during one tick.
pub(crate) struct View<'a> {
    pub field: Field<'a>,
    pub bodies: &'a [Body],
    pub items: &'a [Item],
    pub shots: &'a [Shot],
}

pub(crate) struct Senses {
    scene: Scene,
    sounds: Sounds,
    /// `None` if nobody has a nose.
    trails: Option<Trails>,
    /// By agent.
    heads: Vec<Head>,
    finds: Finds,
}

/// One agent's senses.
struct Head {
    turns: Turns,
    eye: Eye,
    ear: Ear,
    nose: Nose,
}

impl Senses {
    pub(crate) fn new(plan: &Plan, items: &[Item]) -> Self {
        let (setting, placements) = (plan.setting(), &plan.scenario.placements);
        let head = |agent: AgentId| {
            let (member, placement) = (&setting.society[agent], &placements[agent.index()]);
            let (eye, ear) = (Eye::new(member, placement.sight), Ear::new(member, placement.hearing));
            Head { turns: Turns::new(plan.seed_of(agent)), eye, ear, nose: placement.smell }
        };
        Self {
            scene: Scene::new(&setting.level, items),
            sounds: Sounds::new(setting),
            trails: placements.iter().any(|placement| placement.smell.range > 0.0).then(Trails::default),
            heads: setting.society.agent_ids().map(head).collect(),
            finds: Finds::default(),
        }
    }

    /// Takes in what has happened during a tick.
    pub(crate) fn follow(&mut self, view: &View, events: &[muss_protocol::wire::Event]) {
        let (Field { tick, setting, .. }, Self { scene, sounds, trails, .. }) = (view.field, self);
        let listen = || sounds.advance(tick, view.bodies, events, setting);
        cores::both(view.bodies.len(), listen, || scene.follow_shots(view.shots));
        trails.iter_mut().for_each(|trails| trails.advance(tick, view.bodies, setting));
    }

    /// A percept for each living body.
    pub(crate) fn perceive(&mut self, view: &View) -> Vec<Percept> {
        let Self { scene, sounds, trails, heads, finds } = self;
        let mut living = Vec::with_capacity(heads.len());
        living.extend(view.bodies.iter().zip(heads).filter(|(body, _)| body.is_alive()));
        cores::map_with(living, finds, |finds, (body, Head { turns, eye, ear, nose })| {
            let Field { tick, setting, .. } = view.field;
            let instruments = read_instruments(body, view.bodies, &view.field);
            let is_due = |every| instruments.is_none() && (tick == 0 || turns.is_due(tick, every));
            let looks = is_due(eye.every);
            let listens = if ear.every == eye.every { looks } else { is_due(ear.every) };
            let range = nose.range * body.senses.factor;
            let trails = trails.as_ref().filter(|_| range > 0.0 && is_due(nose.every));
            Percept {
                agent: body.agent,
                // Adding 0 drops the sign of a zero, as protobuf would.
                position: body.position + 0.0,
                velocity: body.velocity + 0.0,
                facing: body.facing,
                health: body.health,
                ammo: body.ammo,
                crouching: body.crouching,
                sight: looks.then(|| eye.look(body, scene, view, finds)),
                sounds: listens.then(|| ear.listen(body, sounds, finds)),
                touches: body.touches.clone(),
                scents: trails.map_or(Vec::new(), |trails| trails.sniff(body, range, tick, setting)),
                instruments,
            }
        })
    }

    pub(crate) fn sounds(&self) -> impl Iterator<Item = muss_protocol::Sound> {
        self.sounds.all()
    }

    /// The agents in its last look, and how many sounds it has heard.
    pub(crate) fn record(&self, agent: AgentId) -> (&[AgentId], u32) {
        let head = &self.heads[agent.index()];
        (&head.eye.sees, head.ear.sounds_heard)
    }
}
