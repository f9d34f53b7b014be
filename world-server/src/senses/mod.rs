//! Sight, hearing, smell and a tank's probes. Each finds what is near through a spatial index.

mod hearing;
mod nearest;
mod probes;
mod sight;
mod smell;

use muss_protocol::{AgentId, Percept, Sound, Turns, packed::Packed, wire};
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

/// Where percepts are put as they are made.
pub(crate) trait Lot: Send {
    fn with_room_for(percepts: usize) -> Self;

    fn add(&mut self, percept: Percept);
}

impl Lot for Vec<Percept> {
    fn with_room_for(percepts: usize) -> Self {
        Self::with_capacity(percepts)
    }

    fn add(&mut self, percept: Percept) {
        self.push(percept);
    }
}

/// Packing each at once, while it is in the core's cache, is far quicker than packing them all afterwards.
impl Lot for Packed {
    fn with_room_for(percepts: usize) -> Self {
        Self::with_room_for(percepts)
    }

    fn add(&mut self, percept: Percept) {
        self.push(&percept);
    }
}

struct Sensible {
    scene: Scene,
    sounds: Sounds,
    /// `None` if nobody has a nose.
    trails: Option<Trails>,
}

pub(crate) struct Senses {
    sensible: Sensible,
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
            sensible: Sensible {
                scene: Scene::new(&setting.level, items),
                sounds: Sounds::new(setting),
                trails: placements.iter().any(|placement| placement.smell.range > 0.0).then(Trails::default),
            },
            heads: setting.society.agent_ids().map(head).collect(),
            finds: Finds::default(),
        }
    }

    /// Takes in what has happened during a tick.
    pub(crate) fn follow(&mut self, view: &View, events: &[wire::Event]) {
        let (Field { tick, setting, .. }, Sensible { scene, sounds, trails }) = (view.field, &mut self.sensible);
        let listen = || sounds.advance(tick, view.bodies, events, setting);
        cores::both(view.bodies.len(), listen, || scene.follow_shots(view.shots));
        trails.iter_mut().for_each(|trails| trails.advance(tick, view.bodies, setting));
    }

    /// A percept for each living body, in lots.
    pub(crate) fn perceive<L: Lot>(&mut self, view: &View) -> Vec<L> {
        let Self { sensible, heads, finds } = self;
        let mut living = Vec::with_capacity(heads.len());
        living.extend(view.bodies.iter().zip(heads).filter(|(body, _)| body.is_alive()));
        cores::in_lots(&mut living, finds, |finds, living| {
            let mut lot = L::with_room_for(living.len());
            living.iter_mut().for_each(|(body, head)| lot.add(head.perceive(body, sensible, view, finds)));
            lot
        })
    }

    pub(crate) fn sounds(&self) -> impl Iterator<Item = Sound> {
        self.sensible.sounds.all()
    }

    /// The agents in its last look, and how many sounds it has heard.
    pub(crate) fn record(&self, agent: AgentId) -> (&[AgentId], u32) {
        let head = &self.heads[agent.index()];
        (&head.eye.sees, head.ear.sounds_heard)
    }
}

impl Head {
    fn perceive(&mut self, body: &Body, sensible: &Sensible, view: &View, finds: &mut Finds) -> Percept {
        let (Self { turns, eye, ear, nose }, Field { tick, setting, .. }) = (self, view.field);
        let instruments = body.kind.is_tank().then(|| read_instruments(body, view.bodies, &view.field)).flatten();
        let is_due = |every| instruments.is_none() && (tick == 0 || turns.is_due(tick, every));
        let looks = is_due(eye.every);
        let listens = if ear.every == eye.every { looks } else { is_due(ear.every) };
        let range = nose.range * body.senses.factor;
        let trails = sensible.trails.as_ref().filter(|_| range > 0.0 && is_due(nose.every));
        Percept {
            agent: body.agent,
            // Adding 0 drops the sign of a zero, as protobuf would.
            position: body.position + 0.0,
            velocity: body.velocity + 0.0,
            facing: body.facing,
            health: body.health,
            ammo: body.ammo,
            crouching: body.crouching,
            sight: looks.then(|| eye.look(body, &sensible.scene, view, finds)),
            sounds: listens.then(|| ear.listen(body, &sensible.sounds, finds)),
            touches: body.touches.clone(),
            scents: trails.map_or(Vec::new(), |trails| trails.sniff(body, range, tick, setting)),
            instruments,
        }
    }
}
