//! Bradley–Terry ratings on the Elo scale. They depend on who beat whom, and not on the order of the matches.

use std::{collections::BTreeMap, f64::consts::LN_10};

use muss_protocol::Random;
use nalgebra::{DMatrix, DVector};

use crate::statistics::Z;

const MEAN_RATING: f64 = 1500.0;
/// A lead of 400 points is odds of ten to one.
const POINTS_PER_UNIT: f64 = 400.0 / LN_10;
/// The weight of each squared strength: a normal prior of about 550 points, which keeps an unbeaten entry finite.
const PRIOR: f64 = 0.05;
const MAX_STEPS: usize = 200;
const TOLERANCE: f64 = 1e-9;
const RESAMPLES: usize = 400;

/// The results of the matches, by seed.
#[derive(Default)]
pub(super) struct Meetings(BTreeMap<u64, Vec<Meeting>>);

#[derive(Clone, Copy)]
struct Meeting {
    entrants: [u16; 2],
    /// The first entrant's share of the win: 1, a half or 0.
    share: f32,
}

pub(super) struct Ratings {
    /// As log odds. Their mean is 0.
    strengths: DVector<f64>,
    /// What the model itself says of their errors.
    covariance: DMatrix<f64>,
    /// How far the strengths move in each resample of the seeds.
    shifts: Vec<DVector<f64>>,
}

impl Meetings {
    pub(super) fn add(&mut self, seed: u64, entrants: [usize; 2], share: f32) {
        self.0.entry(seed).or_default().push(Meeting { entrants: entrants.map(|entrant| entrant as u16), share });
    }

    /// Finds the most probable strengths by Newton's method.
    pub(super) fn rate(&self, entrants: usize) -> Ratings {
        let mut strengths = DVector::zeros(entrants);
        let mut covariance = DMatrix::zeros(entrants, entrants);
        for _ in 0..MAX_STEPS {
            let slope = surprise(self.0.values().flatten(), &strengths) - &strengths * (2.0 * PRIOR);
            let curvature = self.curvature(&strengths).cholesky().expect("the prior makes it positive definite");
            let step = curvature.solve(&slope);
            if step.amax() < TOLERANCE {
                // The matches say nothing of the mean, which is fixed.
                covariance = curvature.inverse().add_scalar(-1.0 / (2.0 * PRIOR * entrants as f64));
                break;
            }
            strengths += &step / step.amax().max(1.0);
        }
        let shifts = self.resample(&strengths, &covariance);
        Ratings { strengths, covariance, shifts }
    }

    fn curvature(&self, strengths: &DVector<f64>) -> DMatrix<f64> {
        let mut curvature = DMatrix::from_diagonal_element(strengths.len(), strengths.len(), 2.0 * PRIOR);
        for meeting in self.0.values().flatten() {
            let [one, other] = meeting.entrants.map(usize::from);
            let chance = chance_of(strengths[one] - strengths[other]);
            for (cell, sign) in [((one, one), 1.0), ((other, other), 1.0), ((one, other), -1.0), ((other, one), -1.0)] {
                curvature[cell] += sign * chance * (1.0 - chance);
            }
        }
        curvature
    }

    /// A bootstrap over seeds, since the matches of one seed share a level. Each resample takes one Newton step from the
    /// full fit, which is far quicker than a fit of its own.
    fn resample(&self, strengths: &DVector<f64>, covariance: &DMatrix<f64>) -> Vec<DVector<f64>> {
        let by_seed: Vec<_> = self.0.values().map(|meetings| surprise(meetings, strengths)).collect();
        let total = surprise(self.0.values().flatten(), strengths);
        let mut random = Random::new(0);
        let mut shift =
            || covariance * by_seed.iter().fold(-&total, |sum, _| sum + &by_seed[random.below(by_seed.len())]);
        (0..RESAMPLES).map(|_| shift()).collect()
    }
}

impl Ratings {
    pub(super) fn rating(&self, entrant: usize) -> f64 {
        to_points(self.strengths[entrant])
    }

    /// The 95% interval.
    pub(super) fn interval(&self, entrant: usize) -> [f64; 2] {
        let margin = self.margin(self.covariance[(entrant, entrant)], |shift| shift[entrant]);
        [-margin, margin].map(|margin| to_points(self.strengths[entrant] + margin))
    }

    /// Whether the 95% interval of their difference leaves out 0.
    pub(super) fn are_apart(&self, one: usize, other: usize) -> bool {
        let variance =
            self.covariance[(one, one)] + self.covariance[(other, other)] - 2.0 * self.covariance[(one, other)];
        (self.strengths[one] - self.strengths[other]).abs() > self.margin(variance, |shift| shift[one] - shift[other])
    }

    /// With few seeds, or an entry that always wins, every resample is alike. The model's own variance is then the larger.
    fn margin(&self, variance: f64, shift_in: impl Fn(&DVector<f64>) -> f64) -> f64 {
        let resampled = self.shifts.iter().map(|shift| shift_in(shift).powi(2)).sum::<f64>() / RESAMPLES as f64;
        Z * variance.max(resampled).sqrt()
    }
}

/// How much more each entrant won than its strength promises.
fn surprise<'a>(meetings: impl IntoIterator<Item = &'a Meeting>, strengths: &DVector<f64>) -> DVector<f64> {
    let mut surprise = DVector::zeros(strengths.len());
    for meeting in meetings {
        let [one, other] = meeting.entrants.map(usize::from);
        let excess = f64::from(meeting.share) - chance_of(strengths[one] - strengths[other]);
        surprise[one] += excess;
        surprise[other] -= excess;
    }
    surprise
}

fn chance_of(lead: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-lead))
}

/// To one decimal place.
fn to_points(strength: f64) -> f64 {
    ((MEAN_RATING + POINTS_PER_UNIT * strength) * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of intervals that hold the truth. Each seed moves every strength by up to `luck`, as a level does.
    fn coverage(entrants: usize, seeds: u64, luck: f32) -> f64 {
        let mut random = Random::new(seeds);
        let mut held = 0;
        for _ in 0..200 {
            let drawn: Vec<_> = (0..entrants).map(|_| f64::from(random.between(-1.5, 1.5))).collect();
            let mean = drawn.iter().sum::<f64>() / entrants as f64;
            let mut meetings = Meetings::default();
            for seed in 0..seeds {
                let on_the_day: Vec<_> =
                    drawn.iter().map(|strength| strength + f64::from(luck * random.between(-1.0, 1.0))).collect();
                for (one, other) in (0..entrants * entrants)
                    .map(|cell| (cell / entrants, cell % entrants))
                    .filter(|(one, other)| one != other)
                {
                    let has_won = random.chance(chance_of(on_the_day[one] - on_the_day[other]) as f32);
                    meetings.add(seed, [one, other], f32::from(has_won));
                }
            }
            let ratings = meetings.rate(entrants);
            held += (0..entrants)
                .filter(|&entrant| {
                    let [low, high] = ratings.interval(entrant);
                    (low..=high).contains(&to_points(drawn[entrant] - mean))
                })
                .count();
        }
        held as f64 / (200 * entrants) as f64
    }

    #[test]
    fn over_200_leagues_the_intervals_hold_the_truth_90_to_99_times_in_100() {
        for (entrants, seeds, luck) in [(8, 1, 0.0), (8, 5, 0.0), (6, 25, 0.0), (8, 15, 0.5)] {
            let share = coverage(entrants, seeds, luck);
            println!("{entrants} entries, {seeds} seeds, luck {luck}: {share:.3}");
            assert!((0.90..=0.99).contains(&share), "{entrants} entries, {seeds} seeds: {share}");
        }
    }

    #[test]
    fn an_entry_that_wins_everything_has_a_finite_rating_and_an_interval_with_width() {
        let mut meetings = Meetings::default();
        for seed in 0..1000 {
            meetings.add(seed, [0, 1], 1.0);
        }
        let ratings = meetings.rate(2);
        let [low, high] = ratings.interval(0);
        assert!(1500.0 < low && low < ratings.rating(0) && ratings.rating(0) < high && high < 3000.0, "{low} {high}");
        assert!(ratings.are_apart(0, 1));
    }

    #[test]
    fn entries_that_never_met_are_level() {
        let ratings = Meetings::default().rate(3);
        assert_eq!(ratings.rating(2), MEAN_RATING);
        assert!(!ratings.are_apart(0, 1));
    }
}
