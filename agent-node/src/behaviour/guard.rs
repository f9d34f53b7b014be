//! Guarding a place: going there, keeping watch, and fighting without leaving it.

use muss_protocol::Vec2;

use super::{
    Behaviour, Context, Intent,
    gunnery::{Target, engage},
    side_step::SideStep,
    watch::watchful_heading,
};
use crate::decision::Status;

/// How near it stands to its place, besides its own radius.
const POST_METRES: f32 = 0.1;
/// In a fight it goes no further from its post than this.
const LEASH_METRES: f32 = 5.0;
/// At this distance from its post, the pull back is as strong as its full speed.
const PULL_METRES: f32 = 3.0;

pub(super) struct Guard {
    place: Vec2,
    /// Where it stood when it had come as near to the place as it could. `None` while it is on its way.
    post: Option<Vec2>,
    side_step: SideStep,
    /// Of its last walk, which a fight may have interrupted.
    walk_status: Status,
    is_walking: bool,
}

impl Guard {
    pub(super) fn new(place: Vec2) -> Self {
        Self { place, post: None, side_step: SideStep::default(), walk_status: Status::Running, is_walking: false }
    }

    /// How it moves to fight from its post. `None` if the target is out of its reach from there.
    fn fight(&mut self, target: Target, context: &mut Context) -> Option<Intent> {
        let knowledge = &*context.knowledge;
        let post = self.post.filter(|&post| knowledge.distance(post) <= LEASH_METRES)?;
        let (towards, distance) = (target.place - knowledge.place()).normalize_and_length();
        if knowledge.ammo == 0 || knowledge.body.weapons.gun.is_none() {
            let can_strike = knowledge.body.weapons.strikes && target.place.distance(post) <= LEASH_METRES;
            return can_strike.then(|| Intent::moving(towards, "closing in"));
        }
        let pull = (post - knowledge.place()) / PULL_METRES;
        (distance <= knowledge.gun().range).then(|| {
            let movement = (self.side_step.next(towards, context) + pull).clamp_length_max(1.0);
            Intent::moving(movement, "defending its post")
        })
    }

    fn go_to_post(&mut self, context: &mut Context) -> Intent {
        let within = POST_METRES + context.knowledge.body.shape.radius;
        let walk = context.walk(self.place, within, "going to its post");
        let knowledge = &*context.knowledge;
        // One that has strayed or been pushed away comes right back before it fights from there again.
        self.post = walk.is_none().then(|| knowledge.place());
        walk.unwrap_or_else(|| Intent {
            look: Some(watchful_heading(Vec2::ZERO, knowledge)),
            step: "on guard",
            ..Intent::default()
        })
    }
}

impl Behaviour for Guard {
    fn act(&mut self, context: &mut Context) -> Intent {
        let target = context.choose_target(None);
        let fighting = target.and_then(|target| self.fight(target, context));
        self.is_walking = fighting.is_none();
        let intent = match fighting {
            Some(intent) => {
                context.navigator.stop();
                intent
            }
            None => self.go_to_post(context),
        };
        target.map_or(intent, |target| engage(intent, target, context.tactics, context.knowledge))
    }

    fn status(&mut self, context: &mut Context) -> Status {
        if self.is_walking {
            self.walk_status = context.walk_status().never_done();
        }
        self.walk_status
    }
}
