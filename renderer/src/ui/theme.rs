//! The panels' look.

use egui::{Align2, Color32, Context, FontId, Painter, Pos2, Rect, RichText, Shape, Stroke, TextStyle, Vec2, vec2};
use muss_files::printable;

use crate::stage::{Badge, Rgb, Team};

pub(super) const TEXT: Color32 = Color32::from_rgb(240, 243, 247);
pub(super) const DIM: Color32 = Color32::from_rgb(166, 176, 190);
pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 200, 90);
pub(super) const HEALTH: Color32 = Color32::from_rgb(60, 200, 135);
pub(super) const HURT: Color32 = Color32::from_rgb(255, 110, 85);
pub(super) const PANEL: Color32 = Color32::from_rgba_premultiplied(15, 19, 26, 232);
pub(super) const BAR_BACKGROUND: Color32 = Color32::from_rgb(48, 55, 66);

/// In points: between panels, and the room that the toolbar takes.
pub(super) const GAP: f32 = 8.0;
pub(super) const TOOLBAR_HEIGHT: f32 = 36.0;
/// Users' text is cut to this many characters.
const MAX_SHOWN_CHARS: usize = 160;

pub(super) fn apply(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.text_styles.insert(TextStyle::Body, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Button, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 2.0);
        style.spacing.interact_size.y = 15.0;
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.visuals.widgets.noninteractive.fg_stroke.color = TEXT;
        style.visuals.widgets.inactive.fg_stroke.color = DIM;
        style.visuals.widgets.inactive.weak_bg_fill = BAR_BACKGROUND;
        style.visuals.selection.bg_fill = ACCENT;
        style.visuals.selection.stroke.color = Color32::BLACK;
    });
}

/// A dark card of a fixed width, at a corner or an edge.
pub(super) fn card(
    context: &Context,
    name: &str,
    anchor: (Align2, Vec2),
    width: f32,
    contents: impl FnOnce(&mut egui::Ui),
) -> Rect {
    let frame = egui::Frame::new().fill(PANEL).corner_radius(6).inner_margin(GAP);
    let area = egui::Area::new(egui::Id::unique(name)).anchor(anchor.0, anchor.1).fade_in(false);
    let shown = area.show(context, |ui| {
        frame.show(ui, |ui| {
            ui.set_width(width - 2.0 * GAP);
            contents(ui);
        })
    });
    shown.response.rect
}

pub(super) fn heading(ui: &mut egui::Ui, title: &str) {
    ui.label(RichText::new(title.to_uppercase()).size(11.0).color(ACCENT).extra_letter_spacing(1.0));
}

/// Users' text, safe and short enough to show.
pub(super) fn safe_text(text: &str) -> String {
    match text.char_indices().nth(MAX_SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", printable(&text[..end])),
        None => printable(text).into_owned(),
    }
}

/// One line of users' text, cut to a width.
pub(super) fn fitted(
    painter: &Painter,
    text: &str,
    size: f32,
    colour: Color32,
    width: f32,
) -> std::sync::Arc<egui::Galley> {
    let mut job = egui::text::LayoutJob::simple_singleline(safe_text(text), FontId::proportional(size), colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width);
    painter.layout_job(job)
}

pub(super) fn colour([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// The team's colour, light enough to read on a panel.
pub(super) fn text_colour(team: &Team) -> Color32 {
    readable(team.colour)
}

/// Any colour, light enough to read on a panel.
pub(super) fn readable(rgb: Rgb) -> Color32 {
    colour(rgb.map(|channel| channel / 3 * 2 + 85))
}

/// Minutes and seconds.
pub(super) fn clock(seconds: f32) -> String {
    let seconds = seconds as u32;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

pub(super) fn badge(painter: &Painter, centre: Pos2, radius: f32, team: &Team) {
    let fill = colour(team.colour);
    let edge = Stroke::new(1.0, Color32::from_black_alpha(200));
    let corners: &[[f32; 2]] = match team.badge {
        Badge::Circle => {
            painter.circle(centre, radius, fill, edge);
            return;
        }
        Badge::Triangle => &[[0.0, -1.25], [1.25, 0.95], [-1.25, 0.95]],
        Badge::Square => &[[-0.95, -0.95], [0.95, -0.95], [0.95, 0.95], [-0.95, 0.95]],
        Badge::Diamond => &[[0.0, -1.35], [1.2, 0.0], [0.0, 1.35], [-1.2, 0.0]],
    };
    painter.add(Shape::convex_polygon(
        corners.iter().map(|&at| centre + Vec2::from(at) * radius).collect(),
        fill,
        edge,
    ));
}

pub(super) fn bar(painter: &Painter, rect: Rect, fraction: f32, fill: Color32) {
    let fraction = if fraction.is_nan() { 0.0 } else { fraction.clamp(0.0, 1.0) };
    painter.rect_filled(rect, 0, BAR_BACKGROUND);
    painter.rect_filled(rect.with_max_x(rect.left() + rect.width() * fraction), 0, fill);
}

pub(super) fn health_bar(painter: &Painter, rect: Rect, fraction: f32) {
    bar(painter, rect, fraction, if fraction > 0.3 { HEALTH } else { HURT });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_is_escaped_and_cut() {
        assert_eq!(safe_text("a\u{202e}\nb"), "a\\u{202e}\\nb");
        assert_eq!(safe_text(&"é".repeat(5000)).chars().count(), MAX_SHOWN_CHARS + 1);
    }
}
