//! Pushing an object to a place, alone or with others who have the same goal.

mod jam;
mod rear;

use muss_protocol::{
    Solid, SolidKind, Vec2,
    game::GROUND_FRICTION,
    geometry::{flat, heading, lift},
};

use self::{
    jam::Jam,
    rear::{Mates, pushers_needed},
};
use super::{
    Behaviour, Context, Intent,
    coverage::Search,
    fetch::{facing, go_and_look},
};
use crate::{
    decision::{Status, Why},
    memory::{Key, KnownObject},
    navigation::{Leg, PushPlan, PushSearch},
};

/// The goal is done while the object's centre is this near to the place.
const DONE_METRES: f32 = 0.75;
/// A leg has ended this near to its end. An object this far off its leg needs a new plan.
const LEG_END_METRES: f32 = 0.15;
const ASTRAY_METRES: f32 = 0.6;
/// An object that is slower than this is at rest.
const RESTING_SPEED: f32 = 0.05;
/// It plans again when the object has not moved for this long, though it pushes or has nothing left to try.
const STALLED_SECONDS: f32 = 2.0;
/// It waits this far behind the object until it is in line.
const RUN_UP_METRES: f32 = 0.25;
/// With no place at the rear, it keeps this much further back, out of the pushers' way.
const WAITING_METRES: f32 = 1.8;
/// Within this distance of its place at the rear, it needs no path.
const CLOSE_METRES: f32 = 3.0;
/// The share of a distance to its place that it means to make up in a second.
const CORRECTION: f32 = 5.0;
/// It walks this much faster than the object, and no slower than this share of its speed, which gives its full force.
const PRESSING_SPEED: f32 = 1.0;
const LEAST_STICK: f32 = 0.35;
/// An object is light if it takes less than this share of its force. Such a one may bounce off and roll on, so it
/// walks no faster than this times the root of the metres left, with which a standard ball stops just short.
const LIGHT_SHARE: f32 = 0.25;
const NUDGE: f32 = 1.1;
const PUSHING: &str = "pushing";

enum Course {
    Unplanned,
    Planning(Box<PushSearch>),
    Planned(PushPlan),
}

pub(super) struct Push {
    name: Key,
    place: Vec2,
    search: Search,
    mates: Mates,
    jam: Jam,
    course: Course,
    /// Since when it has pushed in vain, or has had nothing left to try.
    stalled_since: Option<f32>,
    /// Why the object did not move when it last tried.
    stall: Option<Why>,
    /// `None` while that is the status of its search or its walk.
    status: Option<Status>,
}

impl Push {
    pub(super) fn new(name: Key, place: Vec2) -> Self {
        Self {
            name,
            place,
            search: Search::default(),
            mates: Mates::default(),
            jam: Jam::default(),
            course: Course::Unplanned,
            stalled_since: None,
            stall: None,
            status: None,
        }
    }

    /// `None` if it has nothing to do but watch the object.
    fn push(&mut self, object: &KnownObject, context: &mut Context) -> Option<Intent> {
        let now = context.knowledge.now;
        if object.place().distance(self.place) <= DONE_METRES {
            self.course = Course::Unplanned;
            self.status = Some(Status::Done);
            return None;
        }
        let is_recent = now - object.time < STALLED_SECONDS;
        let Some(solid) = object.solid.filter(|_| is_recent && object.identity.mass > 0.0) else {
            if !context.knowledge.sees_object(object) {
                return go_and_look(object, context);
            }
            self.status = Some(Status::Failed(Why::Immovable));
            return None;
        };
        if object.velocity.length() > RESTING_SPEED {
            self.stalled_since = None;
            self.stall = None;
        }
        let mut by_now = solid;
        by_now.base = lift(object.likely_place(now), solid.base.y);
        self.mates.update(&by_now, context.knowledge);
        let leg = self.next_leg(object, &solid, context);
        self.status = self.stall.map(Status::Failed).or(self.status);
        let intent = self.follow(leg?, object, &by_now, context);
        Some(if intent.step == PUSHING { intent } else { self.jam.ease(intent, context) })
    }

    fn next_leg(&mut self, object: &KnownObject, solid: &Solid, context: &Context) -> Option<Leg> {
        let knowledge = &*context.knowledge;
        let centre = object.place();
        if solid.kind == SolidKind::Pillar && context.navigator.can_push_straight(solid, self.place, knowledge) {
            self.course = Course::Unplanned;
            return Some(Leg { way: (self.place - centre).normalize_or_zero(), end: self.place });
        }
        if self.stalled_since.take_if(|since| knowledge.now - *since > STALLED_SECONDS).is_some() {
            self.course = Course::Unplanned;
        }
        if let Course::Unplanned = self.course {
            let moving = object.velocity.try_normalize().filter(|_| object.velocity.length() > RESTING_SPEED);
            let under_way = moving.or_else(|| self.mates.way_of_senior(solid, knowledge));
            self.course = Course::Planning(Box::new(PushSearch::new(*solid, self.place, under_way)));
        }
        if let Course::Planning(search) = &mut self.course {
            self.course = Course::Planned(search.resume(*solid, context.navigator, knowledge)?);
        }
        let Course::Planned(plan) = &mut self.course else { return None };
        if plan.end.distance(self.place) > DONE_METRES {
            self.status = Some(Status::Failed(Why::NoWay));
        }
        while plan.legs.pop_if(|leg| (leg.end - centre).dot(leg.way) < LEG_END_METRES).is_some() {}
        let Some(&leg) = plan.legs.last() else {
            self.stalled_since.get_or_insert(knowledge.now);
            return None;
        };
        if (leg.end - centre).perp_dot(leg.way).abs() > ASTRAY_METRES {
            self.course = Course::Unplanned;
            return None;
        }
        Some(leg)
    }

    /// Goes to its place at the rear and pushes from there, or follows a little behind if there is none.
    fn follow(&mut self, leg: Leg, object: &KnownObject, solid: &Solid, context: &mut Context) -> Intent {
        let knowledge = &*context.knowledge;
        let radius = knowledge.body.shape.radius;
        let centre = flat(solid.base);
        let rear = -leg.half_size(solid).x;
        let needed = pushers_needed(object.identity.mass, knowledge);
        let own = leg.in_own_axes(knowledge.place() - centre);
        let place = self.mates.free_place(needed, solid, leg, knowledge);
        let start = Vec2::new(rear - radius - RUN_UP_METRES, place.as_ref().map_or(own.y, |place| place.across));
        let is_far = own.distance(start.with_y(if place.is_some() { start.y } else { 0.0 })) > CLOSE_METRES;
        if own.x > rear - radius / 3.0 || is_far {
            let run_up = centre + leg.way.rotate(start - Vec2::X * RUN_UP_METRES);
            let straight_there = (run_up - knowledge.place()).normalize_or_zero();
            let walk = context.walk(run_up, 0.0, "getting behind it");
            return walk.unwrap_or(Intent::moving(straight_there, "getting behind it"));
        }
        context.navigator.stop();
        let top_speed = knowledge.body.top_speed(&knowledge.setting.rules).max(0.1);
        let speed = object.velocity.dot(leg.way).max(0.0);
        let moving = |velocity: Vec2, step| Intent {
            look: Some(heading(leg.way)),
            ..Intent::moving((leg.way.rotate(velocity) / top_speed).clamp_length_max(1.0), step)
        };
        let keeping_to = |spot: Vec2, step| moving((spot - own) * CORRECTION + Vec2::X * speed, step);
        let Some(place) = place else {
            let waiting = Vec2::new(start.x - WAITING_METRES, own.y.clamp(-WAITING_METRES, WAITING_METRES));
            return keeping_to(waiting, "waiting for a place");
        };
        if (place.across - own.y).abs() > radius / 2.0 {
            let clear_of_mates = if place.is_past_a_mate { 2.0 * radius } else { 0.0 };
            return keeping_to(start - Vec2::X * clear_of_mates, "getting in line");
        }
        let metres_left = (leg.end - centre).dot(leg.way);
        if metres_left < speed * speed / (2.0 * GROUND_FRICTION) {
            return moving(Vec2::ZERO, "letting it slide");
        }
        let is_short_handed = needed > 1 + self.mates.count_behind(solid, leg);
        if knowledge.now - *self.stalled_since.get_or_insert(knowledge.now) > STALLED_SECONDS / 2.0 {
            self.stall = Some(if is_short_handed && own.x > start.x { Why::TooHeavy } else { Why::Stuck });
        }
        let correction = (start - own) * CORRECTION;
        let mut forward = (speed + PRESSING_SPEED).max(LEAST_STICK * top_speed).max(correction.x);
        if object.identity.mass * GROUND_FRICTION < LIGHT_SHARE * knowledge.rules().push_force {
            forward = forward.min(NUDGE * metres_left.sqrt());
        }
        // At a corner or a curve it would slip off, unless it pressed straight in.
        let (metres, outwards) = solid.clearance(knowledge.place());
        let inwards = if metres < radius + RUN_UP_METRES / 2.0 { leg.in_own_axes(-outwards) } else { Vec2::X };
        let velocity = inwards * forward + Vec2::Y * correction.y.clamp(-forward / 2.0, forward / 2.0);
        // With no look of its own, its tactics may keep watch or shoot.
        Intent { look: None, ..moving(velocity, PUSHING) }
    }
}

impl Behaviour for Push {
    fn act(&mut self, context: &mut Context) -> Intent {
        self.status = None;
        let Some(object) = context.knowledge.object(self.name).cloned() else { return self.search.act(context) };
        self.search.end();
        self.push(&object, context).unwrap_or_else(|| facing(&object, context.knowledge, "watching it"))
    }

    fn status(&mut self, context: &mut Context) -> Status {
        self.status.or_else(|| self.search.status(context)).unwrap_or_else(|| context.walk_status().never_done())
    }
}
