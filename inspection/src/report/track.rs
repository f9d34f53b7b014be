//! Where an agent or an object went.

use muss_protocol::Vec2;

/// When a track has more points, every other one is dropped.
const MAX_POINTS: usize = 1500;

#[derive(Default)]
pub(super) struct Track {
    /// Each place, with the number of its leg. A respawn or a move by the game begins a new leg.
    points: Vec<(u32, Vec2)>,
    /// Where it was last seen, which thinning never drops.
    last: Option<(u32, Vec2)>,
    /// In metres: how far it must go for another point.
    spacing: f32,
}

impl Track {
    pub(super) fn new(spacing: f32) -> Self {
        Self { spacing, ..Self::default() }
    }

    pub(super) fn add(&mut self, place: Vec2, was_teleported: bool) {
        let leg = self.last.map_or(0, |(leg, _)| leg + u32::from(was_teleported));
        if self.points.len() >= MAX_POINTS {
            self.points = self.points.iter().copied().step_by(2).collect();
            self.spacing *= 2.0;
        }
        if was_teleported {
            self.points.extend(self.last);
        }
        if was_teleported || self.points.last().is_none_or(|(_, last)| last.distance(place) >= self.spacing) {
            self.points.push((leg, place));
        }
        self.last = Some((leg, place));
    }

    /// Its first place and its last.
    pub(super) fn ends(&self) -> Option<(Vec2, Vec2)> {
        Some((self.points.first()?.1, self.last?.1))
    }

    /// One SVG line for each leg.
    pub(super) fn polylines(&self) -> String {
        let points: Vec<_> = self.points.iter().chain(&self.last).collect();
        let polyline = |leg: &[&(u32, Vec2)]| {
            let places: String = leg.iter().map(|(_, place)| format!("{:.1},{:.1} ", place.x, place.y)).collect();
            format!("<polyline points='{places}'/>")
        };
        points.chunk_by(|one, other| one.0 == other.0).map(polyline).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_crosses_a_teleport_however_long_the_track() {
        let mut track = Track::new(0.1);
        for step in 0..20_000_u16 {
            let side = if step < 10_000 { 1.0 } else { -1.0 };
            track.add(Vec2::new(side * (1.0 + f32::from(step)), 0.0), step == 10_000);
        }
        let drawn = track.polylines();
        let legs: Vec<_> = drawn.split_inclusive("/>").collect();
        assert!(legs.len() == 2 && !legs[0].contains('-') && !legs[1].contains(" 1") && !legs[1].contains("'1"));
        assert!(track.points.len() <= MAX_POINTS);
        assert_eq!(track.ends(), Some((Vec2::X, Vec2::new(-20_000.0, 0.0))));
    }
}
