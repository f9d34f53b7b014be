//! `animation.cfg`: which frames each clip plays.

use crate::stage::animation::{Death, Legs, Torso};

const FIRST_TORSO_ROW: usize = 6;
const FIRST_LEGS_ROW: usize = 13;
const ROWS: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Clip {
    first: i64,
    /// A negative count plays backwards.
    count: i64,
    /// How many frames at the end repeat.
    looping: i64,
    rate: f32,
}

/// Two frames, and how far to go from the first to the second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Blend {
    pub(super) frames: [usize; 2],
    pub(super) fraction: f32,
}

impl Clip {
    /// The frames to show at `age`. They are clamped to the model's `frames`, because some files name more than exist.
    pub(super) fn at(self, age: f32, frames: usize) -> Blend {
        let count = self.count.abs().max(1);
        let steps = age * self.rate;
        let looping = self.looping.clamp(0, count);
        let frame = |step: i64| {
            let step = if step >= count && looping > 0 {
                count - looping + (step - count) % looping
            } else {
                step.min(count - 1)
            };
            let step = if self.count < 0 { count - 1 - step } else { step };
            (self.first + step).clamp(0, frames as i64 - 1) as usize
        };
        let step = i64::from(steps as i32);
        Blend { frames: [frame(step), frame(step + 1)], fraction: steps.fract() }
    }
}

#[derive(Debug)]
pub(super) struct Clips(Vec<Clip>);

impl Clips {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let lines =
            text.lines().enumerate().map(|(index, line)| (index + 1, line.split("//").next().unwrap_or("").trim()));
        let rows = lines.filter(|(_, line)| line.starts_with(|first: char| first.is_ascii_digit())).take(ROWS);
        let clip =
            |(number, line)| row(line).ok_or(format!("line {number}: expected first frame, count, loop and rate"));
        let mut clips = rows.map(clip).collect::<Result<Vec<_>, _>>()?;
        if clips.len() < ROWS {
            return Err(format!("it has {} animations, and a player needs {ROWS}", clips.len()));
        }
        // The file counts the legs' frames as if the torso's frames came before them in the same model.
        let skipped = clips[FIRST_LEGS_ROW].first - clips[FIRST_TORSO_ROW].first;
        for clip in &mut clips[FIRST_LEGS_ROW..] {
            clip.first -= skipped;
        }
        Ok(Self(clips))
    }

    pub(super) fn death(&self, death: Death) -> Clip {
        Clip { looping: 0, ..self.0[death as usize * 2] }
    }

    pub(super) fn torso(&self, torso: Torso) -> Clip {
        let row = |offset: usize| self.0[FIRST_TORSO_ROW + offset];
        match torso {
            Torso::Cheer => Clip { looping: i64::MAX, ..row(0) },
            Torso::Shoot => row(1),
            Torso::Strike => row(2),
            Torso::Stand => row(5),
        }
    }

    pub(super) fn legs(&self, legs: Legs) -> Clip {
        let offset = match legs {
            Legs::Sneak => 0,
            Legs::Walk => 1,
            Legs::Run => 2,
            Legs::Back => 3,
            Legs::Jump => 5,
            Legs::Land => 6,
            Legs::Idle => 9,
            Legs::Crouch => 10,
            Legs::Turn => 11,
        };
        self.0[FIRST_LEGS_ROW + offset]
    }
}

fn row(line: &str) -> Option<Clip> {
    let mut numbers = line.split_whitespace().map(|word| word.parse::<f32>().ok().filter(|number| number.abs() < 1e6));
    let mut next = || numbers.next().flatten();
    Some(Clip { first: next()? as i64, count: next()? as i64, looping: next()? as i64, rate: next()?.max(0.0) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(line: &str) -> Vec<usize> {
        (0..6).map(|step| row(line).unwrap().at(step as f32, 100).frames[0]).collect()
    }

    #[test]
    fn clips_hold_loop_reverse_and_stay_in_the_model() {
        assert_eq!(played("10 3 0 1"), [10, 11, 12, 12, 12, 12]);
        assert_eq!(played("10 3 2 1"), [10, 11, 12, 11, 12, 11]);
        assert_eq!(played("10 -3 3 1"), [12, 11, 10, 12, 11, 10]);
        assert_eq!(played("10 0 0 0"), [10; 6]);
        assert_eq!(played("98 9 0 1"), [98, 99, 99, 99, 99, 99]);
    }

    #[test]
    fn legs_frames_skip_the_torsos() {
        let rows: String = (0..31).map(|row| format!("{}\t10 0 15 // clip\r\n", row * 10)).collect();
        let clips = Clips::parse(&format!("// a model\r\nsex f\r\nheadoffset 3 0 0\r\n{rows}")).unwrap();
        assert_eq!((clips.torso(Torso::Shoot).first, clips.legs(Legs::Sneak).first), (70, 60));
        assert_eq!(Clips::parse("\n0 1 x 1").unwrap_err(), "line 2: expected first frame, count, loop and rate");
        assert_eq!(Clips::parse("0 1 0 1").unwrap_err(), "it has 1 animations, and a player needs 25");
    }
}
