//! The circles and lines that the selected agent's brain drew. Its texts are among the labels.

use glam::Vec3;
use muss_protocol::{AgentId, wire::mark::Kind};

use crate::{
    draw::{Sketch, translucent},
    stage::{Rgb, Stage},
};

const COLOUR: Rgb = [255, 240, 120];
/// A line is drawn in pieces, so that it has an even width from near the camera to far away.
const PIECES: u16 = 24;

pub(super) fn draw(sketch: &mut Sketch, stage: &Stage, agent: AgentId) {
    let marks: Vec<_> = stage.marks(agent).collect();
    // The dark edge keeps them visible on any ground.
    for (pixels, paint) in [(5.0, translucent([0; 3], 0.45)), (2.5, translucent(COLOUR, 1.0))] {
        for &(ref mark, start) in &marks {
            match mark.kind() {
                Kind::Circle => sketch.ring(start, mark.radius, pixels, paint),
                Kind::Line => {
                    let end = mark.end.unwrap_or_default();
                    let end = Vec3::new(end.x, start.y, end.z);
                    let points = (0..=PIECES).map(|piece| start.lerp(end, f32::from(piece) / f32::from(PIECES)));
                    sketch.line(points, pixels, paint);
                }
                Kind::Text => {}
            }
        }
    }
}
