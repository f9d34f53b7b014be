//! One match: commands in, percepts out.

use std::sync::Arc;

use muss_protocol::{
    AgentId, AssociationId, Command, Commands, Percept, Percepts, Setting,
    geometry::flat,
    wire::{self, event::Kind},
};

use crate::{
    AgentSummary, Ending, Plan, RadioCounts, Summary,
    body::{Body, Life},
    cores,
    digest::Digest,
    items::Item,
    physics::{Terrain, drive_tanks, move_bodies},
    point_grid::PointGrid,
    ruins::Ruins,
    scenario::spots_around,
    senses::{Lot, Senses, View, choose_targets},
    sequencer::Sequencer,
    weapons::{Field, Weapons},
};

/// The spots that a late agent tries each tick while others stand on its own.
const SPAWN_TRIES: usize = 32;
const MAX_GOAL_CHARS: usize = 40;
const MAX_FAULT_CHARS: usize = 1000;

/// Is told the name of each phase of a tick as it ends. The world reads no clock, so whoever does can time them.
pub type Lap<'a> = &'a mut (dyn FnMut(&'static str) + Send);

pub struct World {
    plan: Plan,
    setting: Arc<Setting>,
    /// The scenario's, without what has fallen.
    terrain: Arc<Terrain>,
    ruins: Ruins,
    has_tanks: bool,
    tick: u32,
    bodies: Vec<Body>,
    /// The bodies that were alive when they last moved.
    crowd: PointGrid,
    items: Vec<Item>,
    weapons: Weapons,
    senses: Senses,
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
            terrain: scenario.terrain.clone(),
            ruins: Ruins::new(scenario.debris.clone(), plan.seed),
            has_tanks: bodies.iter().any(|body| body.kind.is_tank()),
            crowd: PointGrid::default(),
            weapons: Weapons::new(plan.seed, &bodies),
            senses: Senses::new(&plan, &items),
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
        let percepts = gather(world.sense(&mut |_| {}));
        (world, percepts)
    }

    /// Plays one tick. An agent with no command stands.
    pub fn step(&mut self, commands: &Commands) -> Percepts {
        self.step_in_laps(commands, Percepts::default(), &mut |_| {})
    }

    /// [`World::step`], for a caller who times it. A spare core drops the `spent` percepts meanwhile.
    pub fn step_in_laps(&mut self, commands: &Commands, spent: Percepts, lap: Lap) -> Percepts {
        gather(self.step_in_lots(commands, spent, lap))
    }

    /// Gives the percepts apart from the rest of the news.
    pub(crate) fn step_in_lots<L: Lot>(
        &mut self,
        commands: &Commands,
        spent: impl Send,
        lap: Lap,
    ) -> (Percepts, Vec<L>) {
        cores::both(self.bodies.len(), || self.play_tick(commands, lap), || drop(spent)).0
    }

    fn play_tick<L: Lot>(&mut self, commands: &Commands, lap: Lap) -> (Percepts, Vec<L>) {
        self.tick += 1;
        self.events.clear();
        self.take_commands(commands);
        self.sequencer.accept(self.tick, &commands.speeches, &mut self.bodies, &self.setting.society);
        lap("commands and radio");
        move_bodies(&mut self.bodies, &self.crowd, &self.terrain, &self.setting.rules, self.setting.seconds(1));
        self.move_tanks();
        self.spawn_latecomers();
        self.index_crowd();
        lap("movement");
        self.fight();
        lap("weapons and items");
        self.sense(lap)
    }

    fn take_commands(&mut self, commands: &Commands) {
        for body in self.bodies.iter_mut().filter(|body| body.is_alive()) {
            body.command = Command::default();
            body.touches.clear();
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

    fn sense<L: Lot>(&mut self, lap: Lap) -> (Percepts, Vec<L>) {
        let deliveries = self.sequencer.deliver(self.tick, &mut self.bodies, &self.setting.society);
        if self.has_tanks {
            choose_targets(&mut self.bodies, &self.setting.society, self.tick);
        }
        let field = Field { tick: self.tick, setting: &self.setting, terrain: &self.terrain, crowd: &self.crowd };
        let view = View { field, bodies: &self.bodies, items: &self.items, shots: &self.weapons.shots };
        let ruins = self.has_tanks.then_some(&self.ruins);
        let digest = || {
            self.digest.add_tick(view.bodies, view.shots, view.items, &deliveries);
            ruins.into_iter().for_each(|ruins| self.digest.add_ruins(ruins));
        };
        cores::both(view.bodies.len(), || self.senses.follow(&view, &self.events), digest);
        lap("indexes and digest");
        let lots = self.senses.perceive(&view);
        lap("senses");
        (Percepts { tick: self.tick, deliveries, ..Percepts::default() }, lots)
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
            agents: self
                .bodies
                .iter()
                .map(|body| AgentSummary::new(body, self.senses.record(body.agent), society))
                .collect(),
        }
    }

    /// The state of things, with no events or transmissions.
    pub fn snapshot(&self) -> wire::Snapshot {
        let items = self.items.iter().zip(0..).filter(|(item, _)| item.is_there(self.tick));
        wire::Snapshot {
            tick: self.tick,
            bodies: self.bodies.iter().filter(|body| body.life != Life::Awaited).map(Body::to_wire).collect(),
            shots: self.weapons.shots.iter().map(|shot| shot.to_wire()).collect(),
            sounds: self.senses.sounds().map(|sound| (&sound).into()).collect(),
            items: items.map(|(item, id)| item.to_wire(id)).collect(),
            ruins: self.ruins.fallen.clone(),
            debris: self.ruins.debris.iter().map(|&piece| piece.into()).collect(),
            ..wire::Snapshot::default()
        }
    }
}

fn gather((news, lots): (Percepts, Vec<Vec<Percept>>)) -> Percepts {
    let (count, mut lots) = (lots.iter().map(Vec::len).sum::<usize>(), lots.into_iter());
    let mut percepts = lots.next().unwrap_or_default();
    percepts.reserve(count - percepts.len());
    lots.for_each(|lot| percepts.extend(lot));
    Percepts { percepts, ..news }
}
