//! A tank's interactions. Each amends one course, which then becomes throttle, steering and turret.

mod glimpses;
mod hunt;
mod obstacles;
mod traffic;

use muss_protocol::{
    Command, Random, Vec2,
    geometry::{direction, heading, wrap},
    tank::{self, Echo, EchoKind, Instruments, Probe, TOP_SPEED},
};

use self::glimpses::Glimpses;
use crate::knowledge::Knowledge;

/// How hard the throttle answers a wrong speed.
const SPEED_GAIN: f32 = 4.0;
/// The hull goes on turning for about this long after the steering is let go.
const SPIN_SECONDS: f32 = 0.12;

/// Those of equal priority run in this order, so that each can amend what the earlier ones chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interaction {
    Go,
    Ambush,
    Touch,
    GoAround,
    Skirt,
    Wait,
    Follow,
    Aim,
    Lead,
    Attack,
}

impl Interaction {
    pub(crate) const ALL: [(&str, Self); 10] = [
        ("go", Self::Go),
        ("ambush", Self::Ambush),
        ("touch", Self::Touch),
        ("go-around", Self::GoAround),
        ("skirt", Self::Skirt),
        ("wait", Self::Wait),
        ("follow", Self::Follow),
        ("aim", Self::Aim),
        ("lead", Self::Lead),
        ("attack", Self::Attack),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

/// What an interaction is done to.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    pub place: Vec2,
    pub velocity: Vec2,
    pub distance: f32,
}

/// One tick as the driver sees it.
pub(crate) struct Situation<'a> {
    pub knowledge: &'a Knowledge,
    pub instruments: &'a Instruments,
    place: Vec2,
    now: f32,
    forward: Vec2,
    /// The way that the probes look.
    travel: Vec2,
}

impl<'a> Situation<'a> {
    pub(crate) fn new(knowledge: &'a Knowledge, instruments: &'a Instruments) -> Self {
        let forward = direction(knowledge.facing);
        let travel = tank::travel(forward, knowledge.velocity);
        Self { knowledge, instruments, place: knowledge.place(), now: knowledge.now, forward, travel }
    }

    pub(crate) fn subject(&self, place: Vec2, velocity: Vec2) -> Subject {
        Subject { place, velocity, distance: self.place.distance(place) }
    }

    fn echo(&self, probe: Probe, kind: EchoKind) -> Option<&Echo> {
        self.instruments.echoes.iter().find(|echo| (echo.probe, echo.kind) == (probe, kind))
    }

    fn towards(&self, place: Vec2) -> Vec2 {
        (place - self.place).normalize_or(self.forward)
    }
}

/// What the interactions have chosen so far. By default the tank stops.
#[derive(Default)]
pub(crate) struct Course {
    goal: Option<Vec2>,
    /// A unit vector.
    way: Option<Vec2>,
    speed: f32,
    is_backing: bool,
    turret: Option<f32>,
    fires: bool,
}

impl Course {
    /// Forwards, at full speed.
    fn head(&mut self, way: Vec2) {
        (self.way, self.speed, self.is_backing) = (way.try_normalize(), TOP_SPEED, false);
    }

    /// `pace` is the share of its top speed that the tank may use.
    pub(crate) fn command(&self, pace: f32, situation: &Situation) -> Command {
        let sign = if self.is_backing { -1.0 } else { 1.0 };
        let turn = self.way.map_or(0.0, |way| wrap(heading(way * sign) - situation.knowledge.facing));
        let lag = turn - situation.instruments.spin * SPIN_SECONDS;
        // It slows to turn, and turns on the spot if it faces far from its way.
        let wanted = sign * self.speed.min(pace * TOP_SPEED) * (1.0 - ramp(turn.abs(), 15.0, 55.0));
        let shortfall = wanted - situation.knowledge.velocity.dot(situation.forward);
        Command {
            forward: ((wanted + SPEED_GAIN * shortfall) / TOP_SPEED).clamp(-1.0, 1.0),
            right: -lag.signum() * ramp(lag.abs(), 0.5, 15.0),
            look: self.turret,
            shoot: self.fires,
            ..Command::default()
        }
    }
}

/// The thesis's control law: 0 up to what is `close_enough`, and 1 from `slope` beyond that.
fn ramp(left: f32, close_enough: f32, slope: f32) -> f32 {
    ((left - close_enough) / slope).clamp(0.0, 1.0)
}

/// What the interactions keep from tick to tick.
pub(crate) struct Driver {
    random: Random,
    glimpses: Glimpses,
    route: hunt::Route,
    ambush: hunt::Ambush,
    detour: obstacles::Detour,
    skirt: obstacles::Skirt,
    wait: traffic::Wait,
    follow: traffic::Follow,
}

impl Driver {
    pub(crate) fn new(seed: u64) -> Self {
        let (glimpses, route, ambush, detour, skirt, wait, follow) = Default::default();
        Self { random: Random::new(seed), glimpses, route, ambush, detour, skirt, wait, follow }
    }

    /// Takes in the instruments, and gives where the tank is bound.
    pub(crate) fn observe(&mut self, situation: &Situation) -> Option<Subject> {
        self.glimpses.update(situation);
        self.route.destination(situation)
    }

    /// Whether the interaction has begun something that outlasts the echo that set it off.
    pub(crate) fn is_under_way(&self, interaction: Interaction) -> bool {
        match interaction {
            Interaction::Skirt => self.skirt.is_tracing(),
            Interaction::Wait => self.wait.is_escaping(),
            Interaction::Follow => self.follow.is_in_traffic(),
            _ => false,
        }
    }

    pub(crate) fn perform(
        &mut self,
        interaction: Interaction,
        subject: Option<Subject>,
        situation: &Situation,
        course: &mut Course,
    ) {
        match (interaction, subject) {
            (Interaction::GoAround, _) => self.detour.steer(situation, course),
            (Interaction::Skirt, _) => self.skirt.steer(&self.glimpses, situation, course),
            (Interaction::Wait, _) => self.wait.steer(&mut self.random, situation, course),
            (Interaction::Follow, _) => self.follow.steer(&self.glimpses, situation, course),
            (_, None) => {}
            (Interaction::Go, Some(subject)) => hunt::go(subject, situation, course),
            (Interaction::Ambush, Some(subject)) => self.ambush.steer(subject, &mut self.random, situation, course),
            (Interaction::Touch, Some(subject)) => hunt::touch(subject, situation, course),
            (Interaction::Aim, Some(subject)) => hunt::aim(subject.place, situation, course),
            (Interaction::Lead, Some(subject)) => hunt::lead(subject, situation, course),
            (Interaction::Attack, Some(subject)) => hunt::attack(subject, situation, course),
        }
    }
}
