//! The shapes that a brain draws, which reach the world from any node and the viewer from any file.

use std::{
    fmt::{self, Display, Formatter},
    hash::{Hash, Hasher},
};

use crate::{
    Level,
    wire::{Decision, Mark, MindDetail, Place, mark::Kind, mind_detail::Recollection},
};

/// The kind of a recollection that stands for a mark.
const KIND: &str = "mark";

impl Mark {
    pub const MAX_PER_DECISION: usize = 64;
    pub const MAX_TEXT_CHARS: usize = 80;

    /// Drops the marks that cannot be drawn or are too many, and cuts long texts.
    pub fn trim(marks: &mut Vec<Self>) {
        marks.retain(Self::can_be_drawn);
        marks.truncate(Self::MAX_PER_DECISION);
        marks.shrink_to_fit();
        for mark in marks {
            if mark.text.chars().nth(Self::MAX_TEXT_CHARS).is_some() {
                mark.text = mark.text.chars().take(Self::MAX_TEXT_CHARS).collect();
            }
        }
    }

    /// The x and z of its place and of its end, and its radius.
    pub(crate) fn numbers(&self) -> [f32; 5] {
        let place = self.place.unwrap_or_default();
        let end = self.end.unwrap_or_default();
        [place.x, place.z, end.x, end.z, self.radius]
    }

    fn can_be_drawn(&self) -> bool {
        Kind::try_from(self.kind).is_ok()
            && self.radius >= 0.0
            && self.numbers().iter().all(|number| number.abs() <= Level::MAX_SIDE)
    }
}

/// As a brain writes it: `(circle 3 4 1)`.
impl Display for Mark {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let [x, z, end_x, end_z, radius] = self.numbers().map(|number| (number * 100.0).round() / 100.0 + 0.0);
        match self.kind() {
            Kind::Circle => write!(out, "(circle {x} {z} {radius})"),
            Kind::Line => write!(out, "(line {x} {z} {end_x} {end_z})"),
            Kind::Text => write!(out, "(text {x} {z} {})", crate::kqml::Value::String(self.text.clone())),
        }
    }
}

/// `MindDetail` is released with an exact shape, so a watched mind's marks travel among its recollections.
impl From<&Mark> for Recollection {
    fn from(mark: &Mark) -> Self {
        let end = mark.end.unwrap_or_default();
        let value = match mark.kind() {
            Kind::Circle => format!("circle {}", mark.radius),
            Kind::Line => format!("line {} {}", end.x, end.z),
            Kind::Text => format!("text {}", mark.text),
        };
        Self { kind: KIND.into(), value, place: mark.place, ..Self::default() }
    }
}

impl Recollection {
    /// The mark that it stands for, if it is one.
    pub fn mark(&self) -> Option<Mark> {
        let (shape, rest) = self.value.split_once(' ').filter(|_| self.kind == KIND)?;
        let start = |kind: Kind| Mark { kind: kind.into(), place: self.place, ..Mark::default() };
        match shape {
            "circle" => Some(Mark { radius: rest.parse().ok()?, ..start(Kind::Circle) }),
            "line" => {
                let (x, z) = rest.split_once(' ')?;
                Some(Mark { end: Some(Place { x: x.parse().ok()?, z: z.parse().ok()? }), ..start(Kind::Line) })
            }
            "text" => Some(Mark { text: rest.into(), ..start(Kind::Text) }),
            _ => None,
        }
    }
}

impl MindDetail {
    /// Those that can be drawn.
    pub fn marks(&self) -> Vec<Mark> {
        let mut marks = self.memory.iter().filter_map(Recollection::mark).collect();
        Mark::trim(&mut marks);
        marks
    }
}

// `Decision` is released with these two traits, which the floats of its marks keep prost from deriving.
impl Eq for Decision {}

impl Hash for Decision {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.agent, &self.goal, &self.facts, &self.rules).hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_few_short_marks_near_the_level_are_kept() {
        let at = |x| Some(Place { x, z: 0.0 });
        let mut marks = vec![
            Mark { place: at(f32::NAN), ..Mark::default() },
            Mark { end: at(1e30), ..Mark::default() },
            Mark { radius: -1.0, ..Mark::default() },
            Mark { kind: 9, ..Mark::default() },
        ];
        marks.resize(500, Mark { kind: Kind::Text.into(), place: at(1.234), text: "é".repeat(999), ..Mark::default() });
        Mark::trim(&mut marks);
        let shown: Vec<_> = marks.iter().map(Mark::to_string).collect();
        assert_eq!(shown, vec![format!("(text 1.23 0 \"{}\")", "é".repeat(80)); 64]);
    }
}
