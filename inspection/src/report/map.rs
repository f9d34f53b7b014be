//! Tracks and kills on the level, seen from above with +z up, as on the viewer's minimap.

use muss_protocol::{AgentId, Solid, SolidKind, Vec2, Vec3, wire};

use super::history::History;
use crate::markup::escaped;

const MAX_SOLIDS: usize = 10_000;
/// The most triangles of ramps and models that are drawn.
const MAX_FACES: usize = 10_000;

pub(super) fn draw(history: &History) -> String {
    let level = &history.setting.level;
    let Vec2 { x: width, y: depth } = level.size;
    let Vec2 { x: left, y: top } = -level.size / 2.0;
    // The radius of a ring or a cross.
    let mark = level.size.max_element() / 130.0;
    let faces = level.triangles().take(MAX_FACES).map(|[a, b, c]| {
        format!("<polygon points='{:.1},{:.1} {:.1},{:.1} {:.1},{:.1}'/>", a.x, a.z, b.x, b.z, c.x, c.z)
    });
    format!(
        "<svg class='map' viewBox='{left} {top} {width} {depth}' role='img' aria-label='Tracks and kills'>\
         <rect x='{left}' y='{top}' width='{width}' height='{depth}' fill='#f4f3ef'/>\
         <g transform='rotate(180)'><g fill='#c6c9ce' fill-opacity='.3'>{}</g>\n{}{}{}</g></svg>",
        faces.collect::<String>(),
        level.solids.iter().take(MAX_SOLIDS).map(footprint).collect::<String>(),
        history.agents.keys().map(|&agent| track(agent, mark, history)).collect::<String>(),
        history.kills.iter().map(|kill| cross(kill, mark, history)).collect::<String>(),
    )
}

fn footprint(solid: &Solid) -> String {
    let Vec3 { x, z, .. } = solid.base;
    let Vec3 { x: width, z: depth, .. } = solid.size;
    let (fill, rounding) = match solid.kind {
        SolidKind::Crate => ("#d2b98f", 0.0),
        SolidKind::Ramp => ("#d5d7da", 0.0),
        SolidKind::Pillar => ("#9aa0a8", width),
        _ => ("#9aa0a8", 0.0),
    };
    format!(
        "<rect transform='translate({x:.2} {z:.2})rotate({:.1})' x='{:.2}' y='{:.2}' width='{width:.2}' \
         height='{depth:.2}' rx='{rounding:.1}' fill='{fill}'/>\n",
        -solid.facing(),
        -width / 2.0,
        -depth / 2.0,
    )
}

fn track(agent: AgentId, mark: f32, history: &History) -> String {
    let mut places: Vec<_> = history.samples.iter().filter_map(|sample| sample.places.get(&agent)).collect();
    places.dedup_by(|next, last| next.distance(**last) < mark / 3.0);
    let Some(start) = places.first() else { return String::new() };
    format!(
        "<g stroke='{}'><title>{}</title><polyline points='{}'/>\
         <circle cx='{:.1}' cy='{:.1}' r='{mark:.2}' fill='#fff' stroke-width='2'/></g>\n",
        history.colour_of(agent),
        escaped(history.name(agent)),
        places.iter().map(|place| format!("{:.1},{:.1} ", place.x, place.y)).collect::<String>(),
        start.x,
        start.y,
    )
}

fn cross(kill: &wire::Event, mark: f32, history: &History) -> String {
    let killer = AgentId(kill.agent);
    let victim = AgentId(kill.victim());
    let across = 2.0 * mark;
    let lines = format!("M{:.2} {:.2}l{across} {across}m0 -{across}l-{across} {across}", kill.x - mark, kill.z - mark);
    format!(
        "<g stroke-linecap='round'><title>{:.1} s: {} kills {}</title><path d='{lines}' stroke='#fff' stroke-width='6'/>\
         <path d='{lines}' stroke='{}' stroke-width='3'/></g>\n",
        history.setting.seconds(kill.tick),
        escaped(history.name(killer)),
        escaped(history.name(victim)),
        history.colour_of(victim),
    )
}
