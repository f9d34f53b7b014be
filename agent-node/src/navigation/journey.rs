//! Judges how a walk is going. It only watches, and never changes how the agent moves.

use muss_paths::Obstacles;
use muss_protocol::{Vec2, geometry::flat};

use super::{
    navigator::{Navigator, Way},
    progress::CLOSE_METRES,
    survey::Survey,
};
use crate::{
    decision::{Status, Why},
    knowledge::Knowledge,
};

/// An agent is stuck for good when its way has not got this much shorter in this time. A slow body gets the time that
/// it needs to walk off a detour.
const GAIN_METRES: f32 = 0.5;
const STUCK_SECONDS: f32 = 4.0;
/// A way that has grown by more than this is a new one.
const DETOUR_METRES: f32 = 10.0;
/// A walk is a new one if its destination has moved this far, or after a pause of this long.
const MOVED_METRES: f32 = 1.0;
const PAUSE_SECONDS: f32 = 0.5;
/// The map is asked again this often, because the agent may have found a crate or a fallen wall.
const SURVEY_SECONDS: f32 = 0.25;

/// What a behaviour asked of the navigator in this tick, and what came of it.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub destination: Vec2,
    pub within: f32,
    pub way: Way,
}

pub(super) struct Journey {
    destination: Vec2,
    barriers: usize,
    judged_at: f32,
    /// The least that was left of the way, and for how long the agent has walked since then.
    least_metres: f32,
    seconds_without_gain: f32,
    /// How far from its destination the last route ended.
    shortfall: f32,
    is_barred: bool,
    verdict: Verdict,
}

/// What the map said of a place.
#[derive(Clone, Copy)]
struct Verdict {
    place: Vec2,
    time: f32,
    obstacle: Option<Why>,
    reach: f32,
}

impl Verdict {
    fn new(place: Vec2, navigator: &Navigator, knowledge: &Knowledge) -> Self {
        let survey = Survey::new(navigator, knowledge);
        Self { place, time: knowledge.now, obstacle: survey.obstacle(place), reach: survey.reach() }
    }
}

impl Navigator {
    /// How this tick's walk is going. It is done when the agent is there.
    pub(crate) fn judge_walk(&mut self, knowledge: &Knowledge) -> Status {
        let Some(walk) = self.walk else { return Status::Running };
        let mut journey = match self.journey.take() {
            Some(journey) if journey.goes_on(walk, self, knowledge) => journey,
            _ => Box::new(Journey::new(walk, self, knowledge)),
        };
        journey.update(walk, self, knowledge);
        let status = journey.status(walk, self, knowledge);
        self.journey = Some(journey);
        status
    }
}

impl Journey {
    fn new(walk: Walk, navigator: &Navigator, knowledge: &Knowledge) -> Self {
        Self {
            destination: walk.destination,
            barriers: navigator.map.barriers().len(),
            judged_at: knowledge.now,
            least_metres: f32::INFINITY,
            seconds_without_gain: 0.0,
            shortfall: 0.0,
            is_barred: false,
            verdict: Verdict::new(walk.destination, navigator, knowledge),
        }
    }

    fn goes_on(&self, walk: Walk, navigator: &Navigator, knowledge: &Knowledge) -> bool {
        self.destination.distance(walk.destination) < MOVED_METRES
            && knowledge.now - self.judged_at < PAUSE_SECONDS
            && self.barriers == navigator.map.barriers().len()
    }

    fn update(&mut self, walk: Walk, navigator: &Navigator, knowledge: &Knowledge) {
        let seconds = knowledge.now - self.judged_at;
        self.judged_at = knowledge.now;
        if self.verdict.place != walk.destination || knowledge.now - self.verdict.time >= SURVEY_SECONDS {
            self.verdict = Verdict::new(walk.destination, navigator, knowledge);
        }
        let route = &navigator.trip.route;
        let Some((end, planned_for)) = route.first().zip(navigator.destination()) else { return };
        if navigator.trip.is_searching() {
            return;
        }
        self.shortfall = flat(end.point).distance(planned_for);
        self.is_barred = navigator.is_barred_by_an_object(knowledge);
        let legs: f32 = route.windows(2).map(|leg| leg[0].point.distance(leg[1].point)).sum();
        let metres = legs + route.last().map_or(0.0, |next| next.point.distance(knowledge.position));
        if (-GAIN_METRES..DETOUR_METRES).contains(&(metres - self.least_metres)) {
            self.seconds_without_gain += seconds;
        } else {
            self.least_metres = metres;
            self.seconds_without_gain = 0.0;
        }
    }

    fn status(&self, walk: Walk, navigator: &Navigator, knowledge: &Knowledge) -> Status {
        let metres = knowledge.distance(walk.destination);
        let near_enough = walk.within + self.verdict.reach;
        let speed = knowledge.body.top_speed(&knowledge.setting.rules);
        let is_stuck = speed == 0.0 || self.seconds_without_gain > STUCK_SECONDS.max(DETOUR_METRES / speed);
        match (self.verdict.obstacle, walk.way) {
            _ if metres <= walk.within => Status::Done,
            (Some(why), _) => Status::Failed(why),
            (_, Way::Arrived) if metres <= near_enough => Status::Done,
            (_, Way::Arrived) if navigator.is_crowded() && metres <= CLOSE_METRES => Status::Done,
            (_, Way::Arrived) if navigator.is_crowded() => Status::Failed(Why::Crowded),
            (_, Way::Arrived) => Status::Failed(Why::NoWay),
            _ if self.shortfall > near_enough || self.is_barred => Status::Failed(Why::NoWay),
            _ if is_stuck => Status::Failed(Why::Stuck),
            _ => Status::Running,
        }
    }
}
