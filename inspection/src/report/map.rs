//! Tracks and kills on the level, seen from above with +z up, as on the viewer's minimap.

use muss_protocol::{AgentId, Setting, Solid, SolidKind, Vec2, Vec3, wire};

use super::{
    game_map,
    history::{AgentHistory, History},
    tables::killer_name,
};
use crate::markup::escaped;

const MAX_SOLIDS: usize = 10_000;
/// The most triangles of ramps and models that are drawn.
const MAX_FACES: usize = 10_000;

/// The radius of a ring or a cross, in metres.
fn mark_radius(setting: &Setting) -> f32 {
    setting.level.size.max_element() / 130.0
}

/// The shortest step that shows on the map, in metres.
pub(super) fn track_spacing(setting: &Setting) -> f32 {
    mark_radius(setting) / 3.0
}

pub(super) fn draw(history: &History) -> String {
    let level = &history.setting.level;
    let Vec2 { x: width, y: depth } = level.size;
    let Vec2 { x: left, y: top } = -level.size / 2.0;
    let mark = mark_radius(&history.setting);
    let faces = level.triangles().take(MAX_FACES).map(|[a, b, c]| {
        format!("<polygon points='{:.1},{:.1} {:.1},{:.1} {:.1},{:.1}'/>", a.x, a.z, b.x, b.z, c.x, c.z)
    });
    format!(
        "<svg class='map' viewBox='{left} {top} {width} {depth}' role='img' aria-label='Tracks and kills'>\
         <rect x='{left}' y='{top}' width='{width}' height='{depth}' fill='#f4f3ef'/>\
         <g transform='rotate(180)'><g fill='#c6c9ce' fill-opacity='.3'>{}</g>\n{}{}{}{}{}</g></svg>",
        faces.collect::<String>(),
        level.solids.iter().take(MAX_SOLIDS).map(footprint).collect::<String>(),
        game_map::zones(history, mark),
        history.agents.iter().map(|(&agent, of_agent)| track(agent, of_agent, mark, history)).collect::<String>(),
        history.kills.iter().map(|kill| cross(kill, mark, history)).collect::<String>(),
        game_map::objects(history, mark),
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

fn track(agent: AgentId, AgentHistory { track, .. }: &AgentHistory, mark: f32, history: &History) -> String {
    let Some((start, _)) = track.ends() else { return String::new() };
    format!(
        "<g stroke='{}'><title>{}</title>{}\
         <circle cx='{:.1}' cy='{:.1}' r='{mark:.2}' fill='#fff' stroke-width='2'/></g>\n",
        history.colour_of(agent),
        escaped(history.name(agent)),
        track.polylines(),
        start.x,
        start.y,
    )
}

fn cross(kill: &wire::Event, mark: f32, history: &History) -> String {
    let victim = AgentId(kill.victim());
    let across = 2.0 * mark;
    let lines = format!("M{:.2} {:.2}l{across} {across}m0 -{across}l-{across} {across}", kill.x - mark, kill.z - mark);
    format!(
        "<g stroke-linecap='round'><title>{:.1} s: {} kills {}</title><path d='{lines}' stroke='#fff' stroke-width='6'/>\
         <path d='{lines}' stroke='{}' stroke-width='3'/></g>\n",
        history.setting.seconds(kill.tick),
        escaped(killer_name(kill, history)),
        escaped(history.name(victim)),
        history.colour_of(victim),
    )
}
