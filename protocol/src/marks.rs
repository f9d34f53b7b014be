//! A watched mind's marks. `MindDetail` is released with an exact shape, so they travel among its recollections.

use crate::wire::{Mark, MindDetail, Place, mark::Kind, mind_detail::Recollection};

const KIND: &str = "mark";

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
    pub fn marks(&self) -> Vec<Mark> {
        self.memory.iter().filter_map(Recollection::mark).collect()
    }
}
