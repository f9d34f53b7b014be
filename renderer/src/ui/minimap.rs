//! The level from above, with +z upwards as in the overview.

use std::sync::Arc;

use egui::{Align2, Color32, ColorImage, Context, Pos2, Rect, Shape, Stroke, TextureHandle, pos2, vec2};
use glam::Vec2;
use muss_protocol::{
    Setting, SolidKind,
    geometry::{flat, right_of},
};

use super::{
    PanelData, game,
    theme::{self, GAP},
};
use crate::stage::Stage;

/// The side of the minimap's card, in points.
pub(super) const SIDE: f32 = 186.0;
const TEXELS: f32 = 340.0;
/// More agents than this are dots, not badges.
const MAX_BADGES: usize = 64;

#[derive(Default)]
pub(super) struct Minimap {
    /// The cached picture of the level, keyed by the setting and by how many solids had fallen.
    level_image: Option<((Arc<Setting>, usize), TextureHandle)>,
}

impl Minimap {
    pub(super) fn show(&mut self, context: &Context, shown: &PanelData) {
        let setting = &shown.stage.setting;
        let level = &shown.stage.setting.level;
        let ruins = shown.stage.ruins.len();
        self.level_image.take_if(|((drawn, fallen), _)| !Arc::ptr_eq(drawn, setting) || *fallen != ruins);
        let draw_level = || {
            (
                (setting.clone(), ruins),
                context.load_texture("minimap", level_image(shown.stage), egui::TextureOptions::LINEAR),
            )
        };
        let texture = self.level_image.get_or_insert_with(draw_level).1.id();
        theme::card(context, "minimap", (Align2::LEFT_BOTTOM, vec2(GAP, -GAP)), SIDE, |ui| {
            let size = level.size / level.size.max_element() * ui.available_width();
            let (room, _) = ui.allocate_exact_size(vec2(ui.available_width(), size.y), egui::Sense::hover());
            let map = Rect::from_center_size(room.center(), vec2(size.x, size.y));
            let painter = ui.painter_at(room.expand(GAP / 2.0));
            painter.image(texture, map, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
            mark(&painter, shown, |place| map.lerp_inside((0.5 - place / level.size).to_array()));
        });
    }
}

fn mark(painter: &egui::Painter, shown: &PanelData, on_map: impl Fn(Vec2) -> Pos2) {
    let stage = shown.stage;
    let lens = shown.lens;
    let ahead = flat(lens.forward).normalize_or_zero() * lens.eye.distance(lens.focus).max(20.0);
    let corners = [-1.0, 1.0].map(|side| flat(lens.eye) + ahead + right_of(ahead) * lens.spread.x * side);
    let view = [flat(lens.eye), corners[0], corners[1]].map(&on_map);
    let mut cone = egui::Mesh::default();
    for (corner, alpha) in view.into_iter().zip([46, 4, 4]) {
        cone.colored_vertex(corner, Color32::from_white_alpha(alpha));
    }
    cone.add_triangle(0, 1, 2);
    painter.add(Shape::mesh(cone));

    game::map::mark_zones(painter, shown, &on_map);
    let tracked: Vec<_> = stage.living().filter(|actor| shown.view.may_track(stage, actor.id)).collect();
    let mut dots = egui::Mesh::default();
    for actor in &tracked {
        let place = on_map(flat(actor.feet));
        let team = stage.teams.of(actor.id);
        if tracked.len() <= MAX_BADGES {
            theme::badge(painter, place, 3.4, team);
        } else {
            dots.add_colored_rect(Rect::from_center_size(place, vec2(2.0, 2.0)), theme::colour(team.colour));
        }
    }
    painter.add(Shape::mesh(dots));
    game::map::mark_objects(painter, shown, &on_map);
    for actor in tracked.iter().filter(|actor| [shown.view.selected, shown.view.player].contains(&Some(actor.id))) {
        painter.circle_stroke(on_map(flat(actor.feet)), 6.5, Stroke::new(1.5, Color32::WHITE));
    }
}

fn level_image(stage: &Stage) -> ColorImage {
    let level = &stage.setting.level;
    let texel = level.size.max_element() / TEXELS;
    let size = (level.size / texel).round().max(Vec2::ONE);
    let mut image = ColorImage::filled([size.x as usize, size.y as usize], Color32::from_rgb(38, 44, 54));
    let mut fill = |low: Vec2, high: Vec2, colour, covers: &dyn Fn(Vec2) -> bool| {
        let [first, last] =
            [high, low].map(|place| (size / 2.0 - place / texel).clamp(Vec2::ZERO, size - 1.0).as_usizevec2());
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            if covers((size / 2.0 - Vec2::new(x as f32, y as f32) - 0.5) * texel) {
                image[(x, y)] = colour;
            }
        }
    };
    for [a, b, c] in level.triangles().map(|corners| corners.map(flat)) {
        let inside = |at: Vec2| {
            let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).normalize_or_zero().perp_dot(at - from));
            sides.iter().all(|&side| side > -texel / 2.0) || sides.iter().all(|&side| side < texel / 2.0)
        };
        fill(a.min(b).min(c), a.max(b).max(c), Color32::from_rgb(92, 102, 118), &inside);
    }
    for solid in stage.standing_solids().filter(|solid| !matches!(solid.kind, SolidKind::Ramp | SolidKind::Tree)) {
        let colour = if solid.kind == SolidKind::Crate {
            Color32::from_rgb(150, 112, 66)
        } else {
            Color32::from_rgb(132, 142, 158)
        };
        let centre = flat(solid.base);
        fill(centre - solid.reach(), centre + solid.reach(), colour, &|at| solid.clearance(at).0 < texel / 2.0);
    }
    image
}
