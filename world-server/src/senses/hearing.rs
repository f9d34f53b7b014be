//! Sounds, which shrink as they age, and hearing them through walls.

use muss_protocol::{Member, Setting, Sound, SoundKind, Vec2, wire};

use super::nearest::{Horizon, Ring};
use crate::{
    body::Body,
    point_grid::{Finds, Four, PointGrid},
    scenario::Sense,
};

/// The distance from one footfall to the next.
const PACE: f32 = 1.5;

/// An agent's newest sound of each kind stands for its older ones. A sound shrinks as fast as a soldier runs,
/// so the newer carries wherever the older does, and one agent's trail cannot fill a listener's memory.
#[derive(Clone, Copy)]
enum Voice {
    Step,
    CrouchedStep,
    Shot,
}

const VOICES: usize = 3;

#[derive(Clone, Copy)]
struct Noise {
    /// Its radius is 0 or less once it has died away.
    sound: Sound,
    first_radius: f32,
    tick: u32,
    /// Counts the noises of a match.
    serial: u32,
}

pub(super) struct Sounds {
    /// By agent, then by voice.
    noises: Vec<Noise>,
    /// How far each agent has walked since its last footfall.
    walked: Vec<f32>,
    /// Each with its radius.
    grid: PointGrid<1>,
    made: u32,
    loudest: f32,
}

impl Sounds {
    pub(super) fn new(setting: &Setting) -> Self {
        let (agents, rules) = (setting.society.members().len(), &setting.rules);
        let sound = Sound { kind: SoundKind::Step, place: Vec2::ZERO, radius: 0.0 };
        Self {
            noises: vec![Noise { sound, first_radius: 0.0, tick: 0, serial: 0 }; agents * VOICES],
            walked: vec![PACE; agents],
            grid: PointGrid::default(),
            made: 0,
            loudest: rules.step_sound.max(rules.crouch_sound).max(rules.shot_sound),
        }
    }

    /// Adds this tick's footfalls and shots, and lets old sounds die.
    pub(super) fn advance(&mut self, tick: u32, bodies: &[Body], events: &[wire::Event], setting: &Setting) {
        let (rules, seconds) = (&setting.rules, setting.seconds(1));
        for body in bodies.iter().filter(|body| body.is_alive() && !body.airborne && body.velocity != Vec2::ZERO) {
            let walked = &mut self.walked[body.agent.index()];
            *walked += body.velocity.length() * seconds;
            if *walked >= PACE {
                *walked = 0.0;
                match body.crouching {
                    true => self.make(body, Voice::CrouchedStep, rules.crouch_sound, tick),
                    false => self.make(body, Voice::Step, rules.step_sound, tick),
                }
            }
        }
        for shot in events.iter().filter(|event| event.kind() == wire::event::Kind::Shot) {
            self.make(&bodies[shot.agent as usize], Voice::Shot, rules.shot_sound, tick);
        }
        self.grid.rebuild_with(self.noises.iter_mut().zip(0..).filter_map(|(noise, index)| {
            noise.sound.radius = noise.first_radius - rules.sound_decay * seconds * (tick - noise.tick) as f32;
            (noise.sound.radius > 0.0).then_some((index, noise.sound.place, [noise.sound.radius]))
        }));
    }

    fn make(&mut self, body: &Body, voice: Voice, radius: f32, tick: u32) {
        let kind = if matches!(voice, Voice::Shot) { SoundKind::Shot } else { SoundKind::Step };
        self.made = self.made.wrapping_add(1);
        self.noises[body.agent.index() * VOICES + voice as usize] =
            Noise { sound: Sound { kind, place: body.place(), radius }, first_radius: radius, tick, serial: self.made };
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Sound> {
        self.noises.iter().map(|noise| noise.sound).filter(|sound| sound.radius > 0.0)
    }
}

pub(super) struct Ear {
    pub every: u32,
    memory: usize,
    range: f32,
    horizon: Horizon,
    /// The serials of what it heard when it last listened.
    known: Vec<u32>,
    pub sounds_heard: u32,
}

impl Ear {
    pub(super) fn new(member: &Member, Sense { memory, every }: Sense) -> Self {
        let (horizon, known, sounds_heard) = Default::default();
        Self { every, memory: memory as usize, range: member.hearing_range, horizon, known, sounds_heard }
    }

    pub(super) fn listen(&mut self, body: &Body, sounds: &Sounds, finds: &mut Finds) -> Vec<Sound> {
        let (range, known) = (self.range * body.senses.factor, self.known.len());
        let gather = |ring: Ring, finds: &mut Finds| {
            let reach = Vec2::splat(ring.outer);
            sounds.grid.sift(
                body.place(),
                [-reach, reach],
                finds,
                |&Four { distance_squared, extras: [radius], .. }| {
                    ring.holds(distance_squared) & distance_squared.simd_le((radius + range) * (radius + range))
                },
            );
        };
        let mut heard = Vec::with_capacity(self.memory);
        self.horizon.search((sounds.loudest + range, self.memory), finds, gather, |index, ()| {
            let is_anothers = index as usize / VOICES != body.agent.index();
            if is_anothers {
                let Noise { sound, serial, .. } = sounds.noises[index as usize];
                heard.push(sound);
                self.known.push(serial);
            }
            is_anothers
        });
        let (old, new) = self.known.split_at(known);
        self.sounds_heard += new.iter().filter(|serial| !old.contains(serial)).count() as u32;
        self.known.drain(..known);
        heard
    }
}
