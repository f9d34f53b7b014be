//! Instruments: a swept box, two rays, and the nearest enemy.

use std::collections::BTreeMap;

use muss_protocol::{
    AgentId, AssociationId, Society, Solid, SolidKind, Vec2,
    instruments::{BOX_MARGIN, Echo, EchoKind, Instruments, PROBE_REACH, Probe, Target, travel},
};

use super::View;
use crate::{
    body::Body,
    state_hash::{State, StateHash},
};

/// Ticks between looks for a nearer enemy.
const RETARGET_EVERY: u32 = 10;
/// A probe closes in on a solid by steps of its clearance, until it is this near or has taken this many.
const NEAR_ENOUGH: f32 = 0.05;
const MAX_STEPS: usize = 24;

/// The enemy that each body with instruments is tracking.
pub(super) struct Targets {
    by_agent: Vec<Option<AgentId>>,
    /// The radius of the widest body in the match.
    widest: f32,
}

impl Targets {
    pub(super) fn new(society: &Society) -> Self {
        let widest = society.agent_ids().map(|agent| society.body(agent).shape.radius).fold(0.0, f32::max);
        Self { by_agent: vec![None; society.members().len()], widest }
    }

    /// Chooses the nearest enemy again from time to time, and at once for a body whose target has died.
    pub(super) fn choose(&mut self, tick: u32, bodies: &[Body], society: &Society) {
        let mut sides: BTreeMap<AssociationId, Vec<(AgentId, Vec2)>> = BTreeMap::new();
        for body in bodies.iter().filter(|body| body.is_alive() && !society.is_neutral(body.agent)) {
            sides.entry(society.side(body.agent)).or_default().push((body.agent, body.place()));
        }
        for body in bodies.iter().filter(|body| body.is_alive() && body.spec.senses.instruments) {
            if society.is_neutral(body.agent) {
                continue;
            }
            let target = &mut self.by_agent[body.agent.index()];
            let has_one = target.is_some_and(|target| bodies[target.index()].is_alive());
            if has_one && !tick.is_multiple_of(RETARGET_EVERY) {
                continue;
            }
            let own_side = society.side(body.agent);
            let enemies = sides.iter().filter(|(side, _)| **side != own_side).flat_map(|(_, agents)| agents);
            let nearest = enemies.min_by_key(|(_, place)| place.distance_squared(body.place()).to_bits());
            *target = nearest.map(|&(agent, _)| agent);
        }
    }
}

impl State for Targets {
    fn add_to(&self, hash: &mut StateHash) {
        let Self { by_agent, widest: _ } = self;
        hash.add(by_agent);
    }
}

/// The turret and the spin alone. Here and below, adding 0 drops the sign of a zero, as the link would.
pub(super) fn own_motion(body: &Body) -> Instruments {
    let spin = body.hull.as_ref().map_or(0.0, |hull| hull.spin + 0.0);
    Instruments { turret: body.aim(), spin, ..Instruments::default() }
}

pub(super) fn read(body: &Body, targets: &Targets, view: &View) -> Instruments {
    let target = targets.by_agent[body.agent.index()].map(|agent| {
        let enemy = &view.bodies[agent.index()];
        Target { agent, place: enemy.place() + 0.0, velocity: enemy.velocity + 0.0 }
    });
    Instruments { target, echoes: echoes(body, targets.widest, view), ..own_motion(body) }
}

fn echoes(body: &Body, widest: f32, view: &View) -> Vec<Echo> {
    let View { context, bodies, .. } = view;
    let beams = Probe::ALL.map(|probe| Beam::new(probe, body));
    let reach = PROBE_REACH + (body.radius() + BOX_MARGIN);
    let mut echoes = Vec::new();
    let mut solids = Vec::new();
    context.terrain.obstacles_on_floor(body.place(), reach, body.height(), &mut solids);
    for (_, solid) in &solids {
        for echo in beams.iter().filter_map(|beam| beam.meet_solid(solid)) {
            keep_nearest(&mut echoes, echo);
        }
    }
    context.crowd.near(body.place(), reach + widest, |agent, _| {
        let other = &bodies[agent as usize];
        if other.agent != body.agent {
            let is_enemy = context.setting.society.are_enemies(body.agent, other.agent);
            let kind = if is_enemy { EchoKind::Enemy } else { EchoKind::Friend };
            for echo in beams.iter().filter_map(|beam| beam.meet_body(other, kind)) {
                keep_nearest(&mut echoes, echo);
            }
        }
    });
    echoes.sort_by_key(|echo| (echo.probe, echo.kind));
    echoes
}

fn keep_nearest(echoes: &mut Vec<Echo>, echo: Echo) {
    match echoes.iter_mut().find(|known| (known.probe, known.kind) == (echo.probe, echo.kind)) {
        Some(known) if echo.distance < known.distance => *known = echo,
        Some(_) => {}
        None => echoes.push(echo),
    }
}

/// A disc that is swept along a line. For a ray, the disc has no width.
struct Beam {
    probe: Probe,
    start: Vec2,
    direction: Vec2,
    half_width: f32,
}

impl Beam {
    fn new(probe: Probe, body: &Body) -> Self {
        let direction = probe.direction(travel(body.forward, body.velocity));
        let (offset, half_width) =
            if probe == Probe::Box { (0.0, body.radius() + BOX_MARGIN) } else { (body.radius(), 0.0) };
        Self { probe, start: body.place() + direction * offset, direction, half_width }
    }

    fn meet_solid(&self, solid: &Solid) -> Option<Echo> {
        let kind = if solid.kind == SolidKind::Tree { EchoKind::Tree } else { EchoKind::Obstacle };
        let mut distance = 0.0;
        for _ in 0..MAX_STEPS {
            let centre = self.start + self.direction * distance;
            let (clearance, normal) = solid.clearance(centre);
            // Every solid is convex, so a beam that has stopped closing in will never meet it.
            if distance > PROBE_REACH || normal.dot(self.direction) >= 0.0 {
                return None;
            }
            if clearance - self.half_width < NEAR_ENOUGH {
                return Some(self.echo(kind, distance, centre - normal * clearance, normal, Vec2::ZERO));
            }
            distance += (clearance - self.half_width) / -normal.dot(self.direction);
        }
        None
    }

    fn meet_body(&self, other: &Body, kind: EchoKind) -> Option<Echo> {
        let offset = other.place() - self.start;
        let width = self.half_width + other.radius();
        let (along, aside) = (offset.dot(self.direction), offset.perp_dot(self.direction));
        if along <= 0.0 || aside.abs() >= width {
            return None;
        }
        let distance = (along - (width * width - aside * aside).sqrt()).max(0.0);
        let normal = (self.direction * distance - offset).normalize_or(-self.direction);
        let place = other.place() + normal * other.radius();
        (distance <= PROBE_REACH).then(|| self.echo(kind, distance, place, normal, other.velocity))
    }

    fn echo(&self, kind: EchoKind, distance: f32, place: Vec2, normal: Vec2, velocity: Vec2) -> Echo {
        let [place, normal, velocity] = [place, normal, velocity].map(|vector| vector + 0.0);
        Echo { probe: self.probe, kind, distance: distance + 0.0, place, normal, velocity }
    }
}
