//! A tank's instruments: its swept box, its two rays, and the nearest enemy.

use std::collections::BTreeMap;

use muss_protocol::{
    AgentId, AssociationId, Society, Solid, SolidKind, Vec2,
    tank::{BOX_HALF_WIDTH, Echo, EchoKind, Instruments, PROBE_REACH, Probe, RADIUS, Target, travel},
};

use crate::{body::Body, weapons::Field};

/// Ticks between looks for a nearer enemy.
const RETARGET_EVERY: u32 = 10;
/// A probe closes in on a solid by steps of its clearance, until it is this near or has taken this many.
const NEAR_ENOUGH: f32 = 0.05;
const MAX_STEPS: usize = 24;

/// Gives the nearest enemy to every tank from time to time, and at once to one that has none alive.
pub(crate) fn choose_targets(bodies: &mut [Body], society: &Society, tick: u32) {
    let mut sides: BTreeMap<AssociationId, Vec<(AgentId, Vec2)>> = BTreeMap::new();
    for body in bodies.iter().filter(|body| body.is_alive()) {
        sides.entry(society.side(body.agent)).or_default().push((body.agent, body.place()));
    }
    for index in 0..bodies.len() {
        let body = &bodies[index];
        let Some(hull) = body.hull.as_ref().filter(|_| body.is_alive()) else { continue };
        let has_one = hull.target.is_some_and(|target| bodies[target.index()].is_alive());
        if has_one && !tick.is_multiple_of(RETARGET_EVERY) {
            continue;
        }
        let enemies = sides.iter().filter(|(side, _)| **side != society.side(body.agent)).flat_map(|(_, side)| side);
        let nearest = enemies.min_by_key(|(_, place)| place.distance_squared(body.place()).to_bits());
        bodies[index].hull.iter_mut().for_each(|hull| hull.target = nearest.map(|&(agent, _)| agent));
    }
}

/// `None` for a soldier. Adding 0 drops the sign of a zero, as the link would.
pub(super) fn read_instruments(body: &Body, bodies: &[Body], field: &Field) -> Option<Instruments> {
    let hull = body.hull.as_ref()?;
    let target = hull.target.map(|agent| {
        let enemy = &bodies[agent.index()];
        Target { agent, place: enemy.place() + 0.0, velocity: enemy.velocity + 0.0 }
    });
    Some(Instruments { turret: hull.turret, spin: hull.spin + 0.0, target, echoes: echoes(body, bodies, field) })
}

fn echoes(body: &Body, bodies: &[Body], field: &Field) -> Vec<Echo> {
    let beams = Probe::ALL.map(|probe| Beam::new(probe, body));
    let (mut echoes, mut solids) = (Vec::new(), Vec::new());
    let reach = PROBE_REACH + BOX_HALF_WIDTH;
    field.terrain.in_a_tanks_way(body.place(), reach, &mut solids);
    for (_, solid) in &solids {
        beams.iter().filter_map(|beam| beam.meet_solid(solid)).for_each(|echo| keep_nearest(&mut echoes, echo));
    }
    field.crowd.near(body.place(), reach + RADIUS, |agent, _| {
        let other = &bodies[agent as usize];
        if other.agent != body.agent {
            let is_friend = field.setting.society.are_friends(body.agent, other.agent);
            let kind = if is_friend { EchoKind::Friend } else { EchoKind::Enemy };
            let met = beams.iter().filter_map(|beam| beam.meet_body(other, kind));
            met.for_each(|echo| keep_nearest(&mut echoes, echo));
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

/// A disc that is swept along a line. A ray's has no width.
struct Beam {
    probe: Probe,
    start: Vec2,
    way: Vec2,
    half_width: f32,
}

impl Beam {
    fn new(probe: Probe, body: &Body) -> Self {
        let way = probe.direction(travel(body.forward, body.velocity));
        let (offset, half_width) = if probe == Probe::Box { (0.0, BOX_HALF_WIDTH) } else { (RADIUS, 0.0) };
        Self { probe, start: body.place() + way * offset, way, half_width }
    }

    fn meet_solid(&self, solid: &Solid) -> Option<Echo> {
        let kind = if solid.kind == SolidKind::Tree { EchoKind::Tree } else { EchoKind::Obstacle };
        let mut distance = 0.0;
        for _ in 0..MAX_STEPS {
            let centre = self.start + self.way * distance;
            let (clearance, normal) = solid.clearance(centre);
            // Every solid is convex, so a beam that has stopped closing in will never meet it.
            if distance > PROBE_REACH || normal.dot(self.way) >= 0.0 {
                return None;
            }
            if clearance - self.half_width < NEAR_ENOUGH {
                return Some(self.echo(kind, distance, centre - normal * clearance, normal, Vec2::ZERO));
            }
            distance += (clearance - self.half_width) / -normal.dot(self.way);
        }
        None
    }

    fn meet_body(&self, other: &Body, kind: EchoKind) -> Option<Echo> {
        let (offset, width) = (other.place() - self.start, self.half_width + other.radius());
        let (along, aside) = (offset.dot(self.way), offset.perp_dot(self.way));
        if along <= 0.0 || aside.abs() >= width {
            return None;
        }
        let distance = (along - (width * width - aside * aside).sqrt()).max(0.0);
        let normal = (self.way * distance - offset).normalize_or(-self.way);
        let place = other.place() + normal * other.radius();
        (distance <= PROBE_REACH).then(|| self.echo(kind, distance, place, normal, other.velocity))
    }

    fn echo(&self, kind: EchoKind, distance: f32, place: Vec2, normal: Vec2, velocity: Vec2) -> Echo {
        let [place, normal, velocity] = [place, normal, velocity].map(|vector| vector + 0.0);
        Echo { probe: self.probe, kind, distance: distance + 0.0, place, normal, velocity }
    }
}
