//! A game's zones and objects on the map.

use muss_protocol::{
    AssociationId, Vec2,
    game::{Zone, ZoneShape},
};

use super::{game_history::ObjectHistory, history::History};
use crate::markup::{escaped, shortened};

const MAX_ZONES: usize = 500;
/// Of more zones, or more objects, none has its name written beside it.
const MAX_NAMED: usize = 24;
const NAME_COLUMNS: usize = 24;
/// For what has neither a colour nor a side.
const PLAIN: &str = "#7a5fa8";

/// `mark` is the radius of a symbol, in metres.
pub(super) fn zones(history: &History, mark: f32) -> String {
    let zones = &history.game.zones;
    let draw = |zone: &Zone| {
        let size = zone.size();
        let Vec2 { x, y } = zone.place - size / 2.0;
        let rounding = if let ZoneShape::Circle { radius } = zone.shape { radius } else { 0.0 };
        let colour = colour_of(zone.colour, zone.side, history);
        let name = format!("{}{}", shortened(&zone.name, NAME_COLUMNS), if zone.hidden { " (hidden)" } else { "" });
        let below = zone.place - Vec2::Y * (size.y / 2.0 + 2.2 * mark);
        format!(
            "<g class='zone{}'><title>{name}</title><rect x='{x:.2}' y='{y:.2}' width='{:.2}' height='{:.2}' \
             rx='{rounding:.2}' fill='{colour}' stroke='{colour}'/>{}</g>\n",
            if zone.hidden { " hidden" } else { "" },
            size.x.abs(),
            size.y.abs(),
            if zones.len() <= MAX_NAMED { label(&name, below, mark) } else { String::new() },
        )
    };
    zones.iter().take(MAX_ZONES).map(draw).collect()
}

/// Each object's track, from a hollow diamond where it began to a full one where it was last.
pub(super) fn objects(history: &History, mark: f32) -> String {
    let objects = &history.game.objects;
    let draw = |(name, ObjectHistory { last: (tick, object), track }): (&String, &ObjectHistory)| {
        let (start, end) = track.ends()?;
        let colour = colour_of(object.colour, object.side.map(AssociationId), history);
        let diamond = |place: Vec2, fill: &str| {
            let side = 1.3 * mark;
            let top = place.y - side;
            format!("<path d='M{:.2} {top:.2}l{side} {side}l-{side} {side}l-{side} -{side}z' fill='{fill}'/>", place.x)
        };
        let removal = match history.game.last_state {
            Some(last) if *tick < last => format!(", until {:.1} s", history.setting.seconds(*tick)),
            _ => String::new(),
        };
        let caption = label(&shortened(name, NAME_COLUMNS), end + Vec2::Y * 2.0 * mark, mark);
        Some(format!(
            "<g class='object' stroke='{colour}'><title>{}{removal}</title>{}{}{}{}</g>\n",
            escaped(name),
            track.polylines(),
            diamond(start, "#fff"),
            diamond(end, &colour),
            if objects.len() <= MAX_NAMED { &caption } else { "" },
        ))
    };
    objects.iter().filter_map(draw).collect()
}

/// A colour that would not show on the map gives way.
fn colour_of(own: Option<u32>, side: Option<AssociationId>, history: &History) -> String {
    let shows = |rgb: &u32| rgb.to_be_bytes()[1..].iter().any(|&channel| channel < 200);
    match own.filter(shows) {
        Some(rgb) => format!("#{:06x}", rgb & 0xff_ffff),
        None => side.map_or(PLAIN, |side| history.association_colour(side)).into(),
    }
}

/// The map is turned half round, so its text is turned back.
fn label(markup: &str, place: Vec2, mark: f32) -> String {
    format!(
        "<text transform='translate({:.2} {:.2})rotate(180)scale({:.4})' text-anchor='middle'>{markup}</text>",
        place.x,
        place.y,
        mark / 6.0,
    )
}
