//! One match: commands in, percepts out.

use std::sync::Arc;

use muss_protocol::{
    AgentId, AssociationId, Command, Commands, Percept, Percepts, Setting, Thing, Turns,
    geometry::flat,
    wire::{self, event::Kind},
};

use crate::{
    AgentSummary, Ending, Plan, RadioCounts, Summary,
    body::{Body, Life},
    digest::Digest,
    items::Item,
    physics::{Terrain, drive_tanks, move_bodies},
    point_grid::PointGrid,
    ruins::Ruins,
    scenario::spots_around,
    senses::{Eyes, Sounds, Trails, View, choose_targets, read_instruments},
    sequencer::Sequencer,
    weapons::{Field, Weapons},
};

/// The spots that a late agent tries each tick while others stand on its own.
const SPAWN_TRIES: usize = 32;
const MAX_GOAL_CHARS: usize = 40;
const MAX_FAULT_CHARS: usize = 1000;

pub struct World {
    plan: Plan,
    setting: Arc<Setting>,
    /// The scenario's, without what has fallen.
    terrain: Arc<Terrain>,
    ruins: Ruins,
    has_tanks: bool,
    tick: u32,
    bodies: Vec<Body>,
    /// By agent.
    turns: Vec<Turns>,
    /// The bodies that were alive when they last moved.
    crowd: PointGrid,
    items: Vec<Item>,
    weapons: Weapons,
    sounds: Sounds,
    /// `None` if nobody has a nose.
    trails: Option<Trails>,
    eyes: Eyes,
    sequencer: Sequencer,
    events: Vec<wire::Event>,
    digest: Digest,
    agent_ticks: u64,
}

impl World {
    /// The world at tick 0, and its first percepts.
    pub fn new(plan: Plan) -> (Self, Percepts) {
        let (scenario, setting) = (&plan.scenario, plan.setting().clone());
        let body = |agent| Body::new(agent, &setting.society[agent], &scenario.placements[agent.index()], plan.seed);
        let bodies: Vec<_> = setting.society.agent_ids().map(body).collect();
        let items: Vec<_> =
            scenario.items.iter().map(|&(kind, position)| Item { kind, position, back_tick: 0 }).collect();
        let mut world = Self {
            tick: 0,
            turns: setting.society.agent_ids().map(|agent| Turns::new(plan.seed_of(agent))).collect(),
            terrain: scenario.terrain.clone(),
            ruins: Ruins::new(scenario.debris.clone(), plan.seed),
            has_tanks: bodies.iter().any(|body| body.kind.is_tank()),
            crowd: PointGrid::default(),
            weapons: Weapons::new(plan.seed, &bodies),
            sounds: Sounds::new(&setting),
            trails: scenario.placements.iter().any(|placement| placement.smell.range > 0.0).then(Trails::default),
            eyes: Eyes::new(&setting.level, &items),
            sequencer: Sequencer::new(&plan),
            events: Vec::new(),
            digest: Digest::default(),
            agent_ticks: 0,
            bodies,
            items,
            setting,
            plan,
        };
        world.index_crowd();
        let percepts = world.sense();
        (world, percepts)
    }

    /// Plays one tick. An agent with no command stands.
    pub fn step(&mut self, commands: &Commands) -> Percepts {
        self.tick += 1;
        self.events.clear();
        self.take_commands(commands);
        self.sequencer.accept(self.tick, &commands.speeches, &mut self.bodies, &self.setting.society);
        move_bodies(&mut self.bodies, &self.crowd, &self.terrain, &self.setting.rules, self.setting.seconds(1));
        self.move_tanks();
        self.spawn_latecomers();
        self.index_crowd();
        self.fight();
        self.sounds.advance(self.tick, &self.bodies, &self.events, &self.setting);
        self.trails.iter_mut().for_each(|trails| trails.advance(self.tick, &self.bodies, &self.setting));
        self.sense()
    }

    fn take_commands(&mut self, commands: &Commands) {
        for body in self.bodies.iter_mut().filter(|body| body.is_alive()) {
            body.command = Command::default();
            body.speed.wear_off(self.tick);
            body.senses.wear_off(self.tick);
            self.agent_ticks += 1;
        }
        for (agent, command) in &commands.commands {
            if let Some(body) = self.bodies.get_mut(agent.index()) {
                body.obey(*command);
            }
        }
        for decision in &commands.decisions {
            if let Some(body) = self.bodies.get_mut(decision.agent as usize) {
                body.record.goal = decision.goal.chars().take(MAX_GOAL_CHARS).collect();
            }
        }
        for fault in &commands.faults {
            if let Some(body) = self.bodies.get_mut(fault.agent as usize) {
                body.record.fault = Some(fault.reason.chars().take(MAX_FAULT_CHARS).collect());
            }
        }
    }

    fn move_tanks(&mut self) {
        if !self.has_tanks {
            return;
        }
        for tree in drive_tanks(&mut self.bodies, &self.crowd, &self.terrain, self.setting.seconds(1)) {
            self.ruins.suffer(&tree, self.tick, &self.setting, &mut self.terrain);
        }
        self.ruins.push_debris(&mut self.bodies, &self.terrain);
    }

    fn spawn_latecomers(&mut self) {
        for (index, placement) in self.plan.scenario.placements.iter().enumerate() {
            if self.bodies[index].life != Life::Awaited || self.tick < placement.spawn_tick {
                continue;
            }
            let kind = self.bodies[index].kind;
            let is_apart = |body: &Body, spot| {
                !body.is_alive() || body.place().distance(flat(spot)) >= kind.radius() + body.radius()
            };
            let mut spots = spots_around(placement.position, kind, SPAWN_TRIES, &self.terrain).flatten();
            if let Some(spot) = spots.find(|&spot| self.bodies.iter().all(|body| is_apart(body, spot))) {
                let body = &mut self.bodies[index];
                (body.life, body.position) = (Life::Alive, spot);
                self.events.push(body.event(Kind::Spawn, self.tick, spot));
            }
        }
    }

    fn index_crowd(&mut self) {
        self.crowd.rebuild(self.bodies.iter().filter(|body| body.is_alive()).map(|body| (body.agent.0, body.place())));
    }

    fn fight(&mut self) {
        let field = Field { tick: self.tick, setting: &self.setting, terrain: &self.terrain, crowd: &self.crowd };
        self.weapons.step(&mut self.bodies, &field, &mut self.events);
        for item in &mut self.items {
            item.offer(&mut self.bodies, &field, &mut self.events);
        }
        for breach in self.weapons.breaches.drain(..) {
            self.ruins.suffer(&breach, self.tick, &self.setting, &mut self.terrain);
        }
        if self.events.iter().any(|event| event.kind() == Kind::Kill) {
            self.index_crowd();
        }
    }

    fn sense(&mut self) -> Percepts {
        let deliveries = self.sequencer.deliver(self.tick, &mut self.bodies, &self.setting.society);
        self.digest.add_tick(&self.bodies, &self.weapons.shots, &self.items, &deliveries);
        if self.has_tanks {
            self.digest.add_ruins(&self.ruins);
            choose_targets(&mut self.bodies, &self.setting.society, self.tick);
        }
        self.eyes.follow_shots(&self.weapons.shots);
        let mut percepts = Vec::with_capacity(self.bodies.len());
        for index in 0..self.bodies.len() {
            if self.bodies[index].is_alive() {
                percepts.push(self.perceive(index));
            }
        }
        Percepts { tick: self.tick, percepts, deliveries, ..Percepts::default() }
    }

    fn perceive(&mut self, index: usize) -> Percept {
        let (body, placement) = (&self.bodies[index], &self.plan.scenario.placements[index]);
        let field = Field { tick: self.tick, setting: &self.setting, terrain: &self.terrain, crowd: &self.crowd };
        let view = View { field: &field, bodies: &self.bodies, items: &self.items, shots: &self.weapons.shots };
        let instruments = read_instruments(body, &self.bodies, &field);
        let is_due = |every| instruments.is_none() && (self.tick == 0 || self.turns[index].is_due(self.tick, every));
        let sight = is_due(placement.sight.every).then(|| self.eyes.look(body, placement.sight.memory as usize, &view));
        let range = self.setting.society[body.agent].hearing_range * body.senses.factor;
        let heard = is_due(placement.hearing.every)
            .then(|| self.sounds.listen(body.agent, body.place(), range, placement.hearing.memory as usize));
        let range = placement.smell.range * body.senses.factor;
        let trails = self.trails.as_ref().filter(|_| range > 0.0 && is_due(placement.smell.every));
        let scents = trails.map_or(Vec::new(), |trails| trails.sniff(body, range, self.tick, &self.setting));
        let body = &mut self.bodies[index];
        if let Some(sight) = &sight {
            body.record.sees.clear();
            body.record.sees.extend(sight.sightings.iter().filter_map(|sighting| match sighting.thing {
                Thing::Agent { id, .. } => Some(id),
                _ => None,
            }));
        }
        body.record.sounds_heard += heard.as_ref().map_or(0, |&(_, fresh)| fresh);
        let Body { agent, position, velocity, facing, health, ammo, crouching, .. } = *body;
        // Adding 0 drops the sign of a zero, as the link would.
        let (position, velocity) = (position + 0.0, velocity + 0.0);
        let (sounds, touches) = (heard.map(|(sounds, _)| sounds), std::mem::take(&mut body.touches));
        Percept {
            agent,
            position,
            velocity,
            facing,
            health,
            ammo,
            crouching,
            sight,
            sounds,
            touches,
            scents,
            instruments,
        }
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn tick(&self) -> u32 {
        self.tick
    }

    pub fn is_alive(&self, agent: AgentId) -> bool {
        self.bodies[agent.index()].is_alive()
    }

    /// Whether it lives or is yet to spawn.
    pub(crate) fn stands(&self, agent: AgentId) -> bool {
        self.bodies[agent.index()].life != Life::Dead
    }

    /// What happened during the last tick.
    pub fn events(&self) -> &[wire::Event] {
        &self.events
    }

    /// What was said during the last tick.
    pub fn transmissions(&self) -> &[wire::Transmission] {
        &self.sequencer.transmissions
    }

    pub fn digest(&self) -> String {
        self.digest.so_far()
    }

    /// Why the match is over, if it is.
    pub fn ending(&self) -> Option<Ending> {
        let society = &self.setting.society;
        let is_contest = || society.agent_ids().any(|agent| !society.are_friends(agent, AgentId(0)));
        let last_side = self.first_standing_side();
        if self.standing_sides().all(|side| Some(side) == last_side) && is_contest() {
            Some(Ending::Victory)
        } else if self.tick >= self.setting.ticks(self.setting.time_limit) {
            Some(Ending::TimeLimit)
        } else {
            (self.tick >= self.plan.last_tick()).then_some(Ending::Ticks)
        }
    }

    fn standing_sides(&self) -> impl Iterator<Item = AssociationId> {
        let society = &self.setting.society;
        society.agent_ids().filter(|&agent| self.stands(agent)).map(|agent| society.side(agent))
    }

    fn first_standing_side(&self) -> Option<AssociationId> {
        self.standing_sides().next()
    }

    /// The match so far. One that has not ended counts as interrupted.
    pub fn summary(&self) -> Summary {
        let society = &self.setting.society;
        let ended = self.ending().unwrap_or(Ending::Interrupted);
        let winner = self.first_standing_side().filter(|_| ended == Ending::Victory);
        let seconds = |ticks: u64| (ticks as f64 * 1000.0 / f64::from(self.setting.tick_rate)).round() / 1000.0;
        Summary {
            scenario: self.setting.name.clone(),
            seed: self.plan.seed,
            ticks: self.tick,
            seconds: seconds(self.tick.into()),
            agent_seconds: seconds(self.agent_ticks),
            ended,
            winner: winner.map(|side| society[side].name.clone()),
            digest: self.digest(),
            missed_ticks: 0,
            radio: RadioCounts { sent: self.sequencer.sent, malformed: self.sequencer.malformed, ..<_>::default() },
            agents: self.bodies.iter().map(|body| AgentSummary::new(body, society)).collect(),
        }
    }

    /// The state of things, with no events or transmissions.
    pub fn snapshot(&self) -> wire::Snapshot {
        let items = self.items.iter().zip(0..).filter(|(item, _)| item.is_there(self.tick));
        wire::Snapshot {
            tick: self.tick,
            bodies: self.bodies.iter().filter(|body| body.life != Life::Awaited).map(Body::to_wire).collect(),
            shots: self.weapons.shots.iter().map(|shot| shot.to_wire()).collect(),
            sounds: self.sounds.all().map(|sound| (&sound).into()).collect(),
            items: items.map(|(item, id)| item.to_wire(id)).collect(),
            ruins: self.ruins.fallen.clone(),
            debris: self.ruins.debris.iter().map(|&piece| piece.into()).collect(),
            ..wire::Snapshot::default()
        }
    }
}
