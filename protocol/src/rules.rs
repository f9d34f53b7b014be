//! The numbers of the game, which a scenario may set.

use std::ops::RangeInclusive;

use crate::{Rules, body::Gun};

/// One field of [`Rules`].
pub struct Rule {
    pub name: &'static str,
    pub range: RangeInclusive<f32>,
    standard: f32,
    pub field: fn(&mut Rules) -> &mut f32,
}

macro_rules! rules {
    ($($name:ident = $standard:expr, $range:expr;)*) => {
        &[$(Rule { name: stringify!($name), range: $range, standard: $standard, field: |rules| &mut rules.$name }),*]
    };
}

impl Rule {
    pub const ALL: &[Rule] = rules! {
        run_speed = 5.0, 0.0..=30.0;
        crouch_speed = 2.5, 0.0..=30.0;
        acceleration = 30.0, 0.1..=1000.0;
        turn_rate = 360.0, 1.0..=10_000.0;
        jump_height = 1.0, 0.0..=10.0;
        shot_damage = 5.0, Gun::DAMAGES;
        shot_speed = 50.0, Gun::SPEEDS;
        shot_range = 60.0, Gun::RANGES;
        shot_interval = 0.2, Gun::INTERVALS;
        shot_spread = 1.0, Gun::SPREADS;
        strike_damage = 2.0, 0.0..=1e6;
        strike_range = 1.5, 0.0..=10.0;
        strike_interval = 0.3, 0.01..=60.0;
        friendly_fire = 1.0, 0.0..=1.0;
        step_sound = 10.0, 0.0..=1000.0;
        crouch_sound = 5.0, 0.0..=1000.0;
        shot_sound = 20.0, 0.0..=1000.0;
        sound_decay = 5.0, 0.1..=1000.0;
        health_pack = 50.0, 0.0..=1e6;
        ammo_box = 50.0, 0.0..=1e6;
        item_respawn = 30.0, 0.0..=1e6;
        scent_seconds = 30.0, 0.0..=120.0;
        speed_boost = 1.5, 0.0..=4.0;
        senses_boost = 1.5, 0.0..=4.0;
        boost_seconds = 15.0, 0.0..=1e6;
        moving_spread = 0.0, Gun::SPREADS;
        push_force = 500.0, 0.0..=1e7;
    };

    /// The rules that concern one body, which a role may therefore set.
    pub const OF_ONE_BODY: &[&str] = &[
        "run_speed",
        "crouch_speed",
        "acceleration",
        "turn_rate",
        "jump_height",
        "shot_damage",
        "shot_speed",
        "shot_range",
        "shot_interval",
        "shot_spread",
        "moving_spread",
        "strike_damage",
        "strike_range",
        "strike_interval",
        "step_sound",
        "crouch_sound",
        "shot_sound",
        "push_force",
    ];
}

impl Rules {
    pub fn standard() -> Self {
        let mut rules = Self::default();
        for rule in Rule::ALL {
            *(rule.field)(&mut rules) = rule.standard;
        }
        rules
    }

    pub(crate) fn are_in_range(mut self) -> bool {
        Rule::ALL.iter().all(|rule| rule.range.contains((rule.field)(&mut self)))
    }
}
