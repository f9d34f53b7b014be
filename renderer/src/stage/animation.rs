//! Chooses a soldier's animation clips. Legs and torso have separate clips, and every kind of avatar uses the same
//! choice.

use glam::Vec2;
use muss_protocol::geometry::{heading, wrap};

/// In metres a second.
const SLOWEST_WALK: f32 = 0.3;
const SLOWEST_RUN: f32 = 3.0;
/// How far the torso twists, in degrees, before standing legs step round, and how far running legs may point away.
const TWIST_BEFORE_TURNING: f32 = 40.0;
const MAX_TWIST: f32 = 60.0;
/// In degrees a second.
const LEG_TURN_RATE: f32 = 300.0;
/// In seconds.
const LANDING: f32 = 0.25;
pub(crate) const ATTACK: f32 = 0.4;
/// Long enough ago for any clip to be over.
pub(crate) const LONG_AGO: f32 = -100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Legs {
    Idle,
    Walk,
    Run,
    Back,
    Turn,
    Crouch,
    Sneak,
    Jump,
    Land,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Torso {
    Stand,
    Shoot,
    Strike,
    Cheer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Death {
    Backwards,
    Forwards,
    Spinning,
}

impl Death {
    pub(crate) const ALL: [Self; 3] = [Self::Backwards, Self::Forwards, Self::Spinning];
}

/// A clip, and the time when it began.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Playing<Clip> {
    pub(crate) clip: Clip,
    pub(crate) since: f32,
}

impl<Clip> Playing<Clip> {
    pub(crate) fn age(&self, time: f32) -> f32 {
        (time - self.since).max(0.0)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    pub(super) velocity: Vec2,
    pub(super) facing: f32,
    pub(super) crouching: bool,
    pub(super) airborne: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Animation {
    pub(crate) legs: Playing<Legs>,
    /// What the legs are fading from.
    pub(crate) former_legs: Playing<Legs>,
    pub(crate) torso: Playing<Torso>,
    pub(crate) death: Option<Playing<Death>>,
    /// The heading of the hips.
    pub(crate) legs_facing: f32,
    /// True until the first update, which sets the legs' clip without a crossfade.
    fresh: bool,
}

impl Animation {
    /// `offset` shifts the clips by some seconds, so that a squad does not march in step.
    pub(super) fn new(facing: f32, offset: f32) -> Self {
        let legs = Playing { clip: Legs::Idle, since: LONG_AGO - offset };
        let torso = Playing { clip: Torso::Stand, since: legs.since };
        Self { legs, former_legs: legs, torso, death: None, legs_facing: facing, fresh: true }
    }

    pub(super) fn advance(&mut self, motion: Motion, cheering: bool, time: f32, elapsed: f32) {
        let (clip, hips) = self.choose_legs(motion, time);
        if std::mem::take(&mut self.fresh) {
            self.legs.clip = clip;
            self.legs_facing = hips;
        } else if clip != self.legs.clip {
            self.former_legs = std::mem::replace(&mut self.legs, Playing { clip, since: time });
        }
        let step = LEG_TURN_RATE * elapsed;
        let turned = self.legs_facing + wrap(hips - self.legs_facing).clamp(-step, step);
        self.legs_facing = wrap(motion.facing + wrap(turned - motion.facing).clamp(-MAX_TWIST, MAX_TWIST));

        let resting = if cheering { Torso::Cheer } else { Torso::Stand };
        if self.torso.clip != resting && self.torso.age(time) > ATTACK {
            self.torso = Playing { clip: resting, since: time };
        }
    }

    /// The clip for the legs, and where they should point.
    fn choose_legs(&self, motion: Motion, time: f32) -> (Legs, f32) {
        let speed = motion.velocity.length();
        let moving = speed > SLOWEST_WALK;
        let veer = if moving { wrap(heading(motion.velocity) - motion.facing) } else { 0.0 };
        let backwards = veer.abs() > 110.0;
        let twist = wrap(motion.facing - self.legs_facing).abs();
        let turning = twist > if self.legs.clip == Legs::Turn { 1.0 } else { TWIST_BEFORE_TURNING };
        let clip = match self.legs.clip {
            _ if motion.airborne => Legs::Jump,
            _ if motion.crouching && moving => Legs::Sneak,
            _ if motion.crouching => Legs::Crouch,
            Legs::Jump => Legs::Land,
            Legs::Land if self.legs.age(time) < LANDING => Legs::Land,
            _ if backwards => Legs::Back,
            _ if speed > SLOWEST_RUN => Legs::Run,
            _ if moving => Legs::Walk,
            _ if turning => Legs::Turn,
            _ => Legs::Idle,
        };
        let stride = if backwards { wrap(veer + 180.0) } else { veer };
        (clip, if clip == Legs::Idle { self.legs_facing } else { motion.facing + stride.clamp(-MAX_TWIST, MAX_TWIST) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn legs_through(motions: &[Motion]) -> Vec<Legs> {
        let mut animation = Animation::new(0.0, 0.0);
        let frames = motions.iter().flat_map(|&motion| [motion; 15]).enumerate();
        let played = frames.map(|(frame, motion)| {
            animation.advance(motion, false, frame as f32 / 30.0, 1.0 / 30.0);
            animation.legs.clip
        });
        let mut clips: Vec<_> = played.collect();
        clips.dedup();
        clips
    }

    #[test]
    fn the_legs_follow_the_motion() {
        use Legs::*;
        let still = Motion::default();
        let going = |z| Motion { velocity: Vec2::new(0.0, z), ..<_>::default() };
        assert_eq!(legs_through(&[still, going(1.5), going(5.0), going(-4.0)]), [Idle, Walk, Run, Back]);
        assert_eq!(legs_through(&[Motion { airborne: true, ..still }, still]), [Jump, Land, Idle]);
        assert_eq!(legs_through(&[still, going(2.0)].map(|on| Motion { crouching: true, ..on })), [Crouch, Sneak]);
        assert_eq!(legs_through(&[still, Motion { facing: 90.0, ..still }]), [Idle, Turn, Idle]);
    }

    #[test]
    fn a_strafing_soldier_shoots_one_way_and_runs_another() {
        let strafing = Motion { velocity: Vec2::new(5.0, 0.0), ..<_>::default() };
        let mut animation = Animation::new(0.0, 0.0);
        animation.torso = Playing { clip: Torso::Shoot, since: 0.0 };
        animation.advance(strafing, false, 0.1, 0.1);
        assert_eq!((animation.legs.clip, animation.torso.clip), (Legs::Run, Torso::Shoot));
        assert_eq!(animation.legs_facing, MAX_TWIST);
        animation.advance(strafing, true, 1.0, 0.9);
        assert_eq!((animation.legs.clip, animation.torso.clip), (Legs::Run, Torso::Cheer));
    }
}
