//! Sounds, which shrink as they age, and hearing them through walls.

use muss_protocol::{AgentId, Setting, Sound, SoundKind, Vec2, wire};

use super::{by_distance, split_nearest};
use crate::{body::Body, point_grid::PointGrid};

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
    kind: SoundKind,
    place: Vec2,
    first_radius: f32,
    tick: u32,
}

pub(crate) struct Sounds {
    /// By agent, then by voice.
    noises: Vec<Option<Noise>>,
    /// How far each agent has walked since its last footfall.
    walked: Vec<f32>,
    /// The noises, and their ticks, that each agent heard when it last listened.
    known: Vec<Vec<(u32, u32)>>,
    grid: PointGrid,
    tick: u32,
    decay_per_tick: f32,
    loudest: f32,
    keys: Vec<u64>,
}

impl Sounds {
    pub(crate) fn new(setting: &Setting) -> Self {
        let (agents, rules) = (setting.society.members().len(), &setting.rules);
        Self {
            noises: vec![None; agents * VOICES],
            walked: vec![PACE; agents],
            known: vec![Vec::new(); agents],
            grid: PointGrid::default(),
            tick: 0,
            decay_per_tick: rules.sound_decay * setting.seconds(1),
            loudest: rules.step_sound.max(rules.crouch_sound).max(rules.shot_sound),
            keys: Vec::new(),
        }
    }

    /// Adds this tick's footfalls and shots, and lets old sounds die.
    pub(crate) fn advance(&mut self, tick: u32, bodies: &[Body], events: &[wire::Event], setting: &Setting) {
        self.tick = tick;
        let rules = &setting.rules;
        for body in bodies.iter().filter(|body| body.is_alive() && !body.airborne && body.velocity != Vec2::ZERO) {
            let walked = &mut self.walked[body.agent.index()];
            *walked += body.velocity.length() * setting.seconds(1);
            if *walked >= PACE {
                *walked = 0.0;
                match body.crouching {
                    true => self.make(body, Voice::CrouchedStep, SoundKind::Step, rules.crouch_sound),
                    false => self.make(body, Voice::Step, SoundKind::Step, rules.step_sound),
                }
            }
        }
        for shot in events.iter().filter(|event| event.kind() == wire::event::Kind::Shot) {
            self.make(&bodies[shot.agent as usize], Voice::Shot, SoundKind::Shot, rules.shot_sound);
        }
        for index in 0..self.noises.len() {
            self.noises[index] = self.noises[index].filter(|noise| self.sound(noise).radius > 0.0);
        }
        self.grid
            .rebuild(self.noises.iter().zip(0..).filter_map(|(noise, index)| Some((index, noise.as_ref()?.place))));
    }

    fn make(&mut self, body: &Body, voice: Voice, kind: SoundKind, first_radius: f32) {
        let noise = Noise { kind, place: body.place(), first_radius, tick: self.tick };
        self.noises[body.agent.index() * VOICES + voice as usize] = Some(noise);
    }

    fn sound(&self, noise: &Noise) -> Sound {
        let radius = noise.first_radius - self.decay_per_tick * (self.tick - noise.tick) as f32;
        Sound { kind: noise.kind, place: noise.place, radius }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Sound> {
        self.noises.iter().flatten().map(|noise| self.sound(noise))
    }

    /// What an agent hears, and how many of those sounds are new to it.
    pub(crate) fn listen(&mut self, agent: AgentId, place: Vec2, range: f32, memory: usize) -> (Vec<Sound>, u32) {
        let mut keys = std::mem::take(&mut self.keys);
        keys.clear();
        self.grid.near(place, self.loudest + range, |index, offset| {
            let carries = |noise: &Noise| offset.length_squared() <= (self.sound(noise).radius + range).powi(2);
            if index as usize / VOICES != agent.index() && self.noises[index as usize].as_ref().is_some_and(carries) {
                keys.push(by_distance(offset.length_squared(), index));
            }
        });
        let nearest = split_nearest(&mut keys, memory).0.iter().map(|&key| key as u32);
        let heard = nearest.filter_map(|index| Some((index, self.noises[index as usize]?)));
        let sounds = heard.clone().map(|(_, noise)| self.sound(&noise)).collect();
        let heard = heard.map(|(index, noise)| (index, noise.tick));
        let known = &mut self.known[agent.index()];
        let fresh = heard.clone().filter(|noise| !known.contains(noise)).count() as u32;
        known.clear();
        known.extend(heard);
        self.keys = keys;
        (sounds, fresh)
    }
}
