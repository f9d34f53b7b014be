//! A game's figures, as the viewer and the report show them.

/// When a curve has more points, every other one is dropped.
const MAX_POINTS: usize = 1024;

/// A value over time, in bounded room.
#[derive(Clone, Debug, Default)]
pub struct Curve {
    points: Vec<(u32, f64)>,
    ticks_between_points: u32,
}

impl Curve {
    /// A value that is not finite is left out.
    pub fn add(&mut self, tick: u32, value: f64) {
        if !value.is_finite() {
            return;
        }
        if let [.., (before, _), (newest, _)] = self.points[..]
            && newest.saturating_sub(before) < self.ticks_between_points
        {
            self.points.pop();
        }
        if self.points.len() == MAX_POINTS {
            self.points = self.points.iter().copied().step_by(2).collect();
            self.ticks_between_points = tick.saturating_sub(self.points[0].0) / (MAX_POINTS as u32 / 2);
        }
        self.points.push((tick, value));
    }

    /// Ticks and values, from the first to the newest.
    pub fn points(&self) -> &[(u32, f64)] {
        &self.points
    }
}

/// A score or a metric, with at most three decimals, and none that are zeros.
pub fn short_number(value: f64) -> String {
    if value.abs() >= 1e9 {
        return format!("{value:.2e}");
    }
    // Adding zero takes the sign off a negative zero.
    ((value * 1000.0).round() / 1000.0 + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_curve_is_thinned_evenly_and_keeps_both_its_ends() {
        let mut curve = Curve::default();
        for tick in 0..100_000 {
            curve.add(tick, tick.into());
        }
        let points = curve.points();
        assert_eq!((points[0], points[points.len() - 1]), ((0, 0.0), (99_999, 99_999.0)));
        assert!(points.len() <= MAX_POINTS && points.windows(2).all(|pair| pair[1].0 - pair[0].0 < 400));
    }

    #[test]
    fn numbers_are_short() {
        let numbers = [3.0, -0.0001, 0.1 + 0.2, 12.345_67, 1e300];
        assert_eq!(numbers.map(short_number), ["3", "0", "0.3", "12.346", "1.00e300"]);
    }
}
