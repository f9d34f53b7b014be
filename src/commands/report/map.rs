//! Tracks and kills on the level, seen from above with +z up, as on the viewer's minimap.

use muss_protocol::{AgentId, Solid, SolidKind, Vec2, wire};

use super::story::Story;
use crate::inspection::markup::escaped;

const MAX_SOLIDS: usize = 10_000;
/// Of the triangles of ramps and models.
const MAX_FACES: usize = 10_000;

pub(super) fn draw(story: &Story) -> String {
    let level = &story.setting.level;
    let (Vec2 { x: width, y: depth }, Vec2 { x: left, y: top }) = (level.size, -level.size / 2.0);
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
        story.cast.keys().map(|&agent| track(agent, mark, story)).collect::<String>(),
        story.kills.iter().map(|kill| cross(kill, mark, story)).collect::<String>(),
    )
}

fn footprint(solid: &Solid) -> String {
    let (x, z, width, depth) = (solid.base.x, solid.base.z, solid.size.x, solid.size.z);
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

fn track(agent: AgentId, mark: f32, story: &Story) -> String {
    let mut places: Vec<_> = story.samples.iter().filter_map(|sample| sample.places.get(&agent)).collect();
    places.dedup_by(|next, last| next.distance(**last) < mark / 3.0);
    let Some(start) = places.first() else { return String::new() };
    format!(
        "<g stroke='{}'><title>{}</title><polyline points='{}'/>\
         <circle cx='{:.1}' cy='{:.1}' r='{mark:.2}' fill='#fff' stroke-width='2'/></g>\n",
        story.colour_of(agent),
        escaped(story.name(agent)),
        places.iter().map(|place| format!("{:.1},{:.1} ", place.x, place.y)).collect::<String>(),
        start.x,
        start.y,
    )
}

fn cross(kill: &wire::Event, mark: f32, story: &Story) -> String {
    let (killer, victim, across) = (AgentId(kill.agent), AgentId(kill.victim()), 2.0 * mark);
    let lines = format!("M{:.2} {:.2}l{across} {across}m0 -{across}l-{across} {across}", kill.x - mark, kill.z - mark);
    format!(
        "<g stroke-linecap='round'><title>{:.1} s: {} kills {}</title><path d='{lines}' stroke='#fff' stroke-width='6'/>\
         <path d='{lines}' stroke='{}' stroke-width='3'/></g>\n",
        story.setting.seconds(kill.tick),
        escaped(story.name(killer)),
        escaped(story.name(victim)),
        story.colour_of(victim),
    )
}
