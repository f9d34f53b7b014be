//! A team's strength as its radio gets worse.

use std::path::Path;

use muss_files::Output;
use serde::Serialize;

use super::{Options, Series, Strength, plot};
use crate::{Error, Observer, Progress};

/// The shares of messages that are lost, and the seconds by which they are late. Both start from a perfect radio.
const LOSSES: [f32; 4] = [0.25, 0.5, 0.75, 0.9];
const DELAYS: [f32; 4] = [0.5, 1.0, 2.0, 4.0];

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Point {
    /// The loss or the delay.
    pub at: f32,
    #[serde(flatten)]
    pub strength: Strength,
}

/// It serialises as in `muss strength --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Curves {
    /// `None` in a scenario with one side, where strength is the mean score.
    pub opponent: Option<String>,
    /// With no delay.
    pub loss: Vec<Point>,
    /// With no loss.
    pub delay: Vec<Point>,
    /// The team when it sends nothing.
    pub mute: Strength,
}

/// Plays the same series at each loss and each delay, in place of the scenario's own, and writes the plot as SVG.
pub fn against_radio(options: &Options, out: &Path, observer: &dyn Observer) -> Result<Curves, Error> {
    let series = Series::new(options, observer)?;
    let mut file = Output::claim(out, plot::STRENGTH_PLOT)?;
    let total = options.matches * (LOSSES.len() + DELAYS.len() + 2) as u64;
    let mut earlier = 0;
    let mut play = |brain: &str, loss: f32, delay: f32| {
        let report = |played| {
            let done = earlier + played;
            observer.progress(Progress::new(done, total, format_args!("{done} of {total} matches")));
        };
        let strength = series.play(&series.lineup.clone().radio(loss, delay), brain, &report);
        earlier += options.matches;
        strength
    };
    let perfect = Point { at: 0.0, strength: play(&options.brain, 0.0, 0.0)? };
    let mut curves = Curves {
        opponent: series.opponent.clone(),
        loss: vec![perfect.clone()],
        delay: vec![perfect],
        mute: play(&options.muted_brain(), 0.0, 0.0)?,
    };
    for at in LOSSES {
        curves.loss.push(Point { at, strength: play(&options.brain, at, 0.0)? });
    }
    for at in DELAYS {
        curves.delay.push(Point { at, strength: play(&options.brain, 0.0, at)? });
    }
    file.write(plot::strength_plot(&curves, options)?.as_bytes())?;
    Ok(curves)
}
