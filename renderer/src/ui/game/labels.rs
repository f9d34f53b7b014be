//! Labels in the scene: who carries what, the names of objects and zones, and what agents have just done.

use egui::{Color32, Context, LayerId, Painter, Pos2, Rect, Stroke, StrokeKind, vec2};
use glam::Vec3;
use muss_protocol::{
    game::{Zone, short_number},
    geometry::{flat, lift},
};

use super::{icon, outcome};
use crate::{
    stage::{Actor, Object, Rgb, Stage},
    ui::{
        PanelData,
        labels::{Plates, is_behind_cover},
        theme,
    },
};

/// With more of a kind in view, labels would hide the scene. Objects then get only their icons.
const MAX_NAMED: usize = 24;
const MAX_ICONS: usize = 200;
/// How long an action shows over its agent, in seconds.
const ACTION_SECONDS: f32 = 1.5;
/// A gap of less than this many metres is a touch.
const TOUCH: f32 = 0.25;
/// In points.
const MAX_WIDTH: f32 = 220.0;
const ICON_ROOM: f32 = 16.0;
const PLATE: Color32 = Color32::from_black_alpha(185);

/// What matters most comes first, since a label is left out where it would overlap another.
pub(in crate::ui) fn show(context: &Context, shown: &PanelData, plates: &mut Plates) {
    let PanelData { stage, view, lens, .. } = shown;
    let mut labels = Labels { painter: context.layer_painter(LayerId::background()), context, shown, plates };
    let is_labelled =
        |actor: &Actor| view.inside != Some(actor.id) && view.may_track(stage, actor.id) && lens.sees(actor.feet, 2.0);
    for (carrier, object) in stage.carriers().filter(|(carrier, _)| is_labelled(carrier)).take(MAX_NAMED) {
        labels.carrier(carrier, object);
    }
    let zones = view.zones(stage).filter(|(zone, _)| lens.sees(lift(zone.place, 0.0), zone.size().length() / 2.0));
    for (zone, colour) in zones.take(MAX_NAMED) {
        labels.zone(zone, *colour);
    }
    let loose = stage.game.objects().iter().filter(|object| object.carrier.is_none());
    let in_view = loose.filter(|object| lens.sees(object.centre(), object.radius())).take(MAX_ICONS);
    let may_show = |object: &&Object| view.player.is_none() || !is_behind_cover(shown, top_of(object));
    let objects: Vec<_> = in_view.filter(may_show).collect();
    for object in &objects {
        labels.object(object, objects.len() <= MAX_NAMED);
    }
    for actor in stage.living().filter(|actor| is_labelled(actor) && has_just_acted(shown, actor)).take(MAX_NAMED) {
        labels.action(actor);
    }
}

fn has_just_acted(shown: &PanelData, actor: &Actor) -> bool {
    let acted = shown.stage.game.acted(actor.id);
    acted.is_some_and(|acted| shown.stage.since(acted.tick) < ACTION_SECONDS) && shown.view.player != Some(actor.id)
}

/// How many agents touch a heavy object with the goal of pushing.
fn pushers(stage: &Stage, object: &Object) -> usize {
    let Some(solid) = object.solid().filter(|_| object.state.mass > 0.0) else { return 0 };
    let touches = |actor: &&Actor| solid.clearance(flat(actor.feet)).0 < actor.body.shape.radius + TOUCH;
    stage.living().filter(touches).filter(|actor| stage.goal(actor.id) == "push").count()
}

fn top_of(object: &Object) -> Vec3 {
    object.base + Vec3::Y * (object.size.y + 0.1)
}

struct Labels<'a> {
    painter: Painter,
    context: &'a Context,
    shown: &'a PanelData<'a>,
    plates: &'a mut Plates,
}

impl Labels<'_> {
    fn on_screen(&self, point: Vec3) -> Option<Pos2> {
        self.shown.on_screen(point, self.context.content_rect())
    }

    fn carrier(&mut self, carrier: &Actor, object: &Object) {
        let Some(top) = self.on_screen(carrier.eye() + Vec3::Y * 1.2) else { return };
        let stage = self.shown.stage;
        let team = stage.teams.of(carrier.id);
        let text = format!("{} has {}", stage.name(carrier.id), object.name());
        if let Some(plate) = self.plate(top - vec2(0.0, 20.0), &text, 14.0, Color32::WHITE, Some(object)) {
            self.painter.rect_stroke(plate, 3, Stroke::new(2.0, theme::colour(team.colour)), StrokeKind::Outside);
        }
    }

    /// The name lies at the edge that is nearest to the camera, which leaves the middle for what stands there.
    fn zone(&mut self, zone: &Zone, colour: Rgb) {
        let towards_camera = -flat(self.shown.lens.forward).normalize_or_zero();
        let edge = zone.place + towards_camera * zone.size() / 2.0;
        let Some(at) = [edge, zone.place].into_iter().find_map(|place| self.on_screen(lift(place, 0.0))) else {
            return;
        };
        let mut text = zone.name.clone();
        if let Some(side) = zone.side.map(|side| &self.shown.stage.setting.society[side].name)
            && !text.contains(side)
        {
            text += &format!(" ({side})");
        }
        if zone.hidden {
            text += " (hidden)";
        }
        self.plate(at + vec2(0.0, 12.0), &text, 14.0, theme::readable(colour), None);
    }

    fn object(&mut self, object: &Object, is_named: bool) {
        // Seen from above, the far edge of a wide object is higher in the picture than the middle of its top.
        let away = flat(self.shown.lens.forward).normalize_or_zero() * flat(object.size).min_element() / 2.0;
        let Some(top) = self.on_screen(top_of(object) + lift(away, 0.0)) else { return };
        let mut text = match object.state.mass {
            mass if mass > 0.0 => format!("{} · {} kg", object.name(), short_number(mass.into())),
            _ => object.name().into(),
        };
        if is_named && let pushers @ 1.. = pushers(self.shown.stage, object) {
            text += &format!(" · {pushers} pushing");
        }
        if !is_named || self.plate(top - vec2(0.0, 11.0), &text, 12.0, Color32::WHITE, Some(object)).is_none() {
            icon(&self.painter, top - vec2(0.0, 6.0), 4.5, object);
        }
    }

    fn action(&mut self, actor: &Actor) {
        let Some((feet, acted)) = self.on_screen(actor.feet).zip(self.shown.stage.game.acted(actor.id)) else { return };
        let (text, colour) = outcome(acted);
        self.plate(feet + vec2(0.0, 13.0), &text, 12.0, colour, None);
    }

    /// Draws a text, with an object's icon before it. Returns where, if there was room.
    fn plate(&mut self, centre: Pos2, text: &str, size: f32, colour: Color32, object: Option<&Object>) -> Option<Rect> {
        let text = theme::fitted(&self.painter, text, size, colour, MAX_WIDTH);
        let indent = if object.is_some() { ICON_ROOM } else { 0.0 };
        let plate = Rect::from_center_size(centre, text.size() + vec2(indent + 8.0, 2.0));
        let places = [0.0, -1.0].map(|rows| plate.translate(vec2(0.0, rows * (plate.height() + 2.0))));
        let plate = places.into_iter().find(|&place| self.plates.claim(place))?;
        self.painter.rect_filled(plate, 3, PLATE);
        self.painter.galley(plate.min + vec2(indent + 4.0, 1.0), text, colour);
        if let Some(object) = object {
            icon(&self.painter, plate.left_center() + vec2(10.0, 0.0), size * 0.42, object);
        }
        Some(plate)
    }
}
