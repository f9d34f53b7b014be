//! The head-up display and the banner, which are shown whatever panels are chosen.

use egui::{Align2, Color32, Context, LayerId, RichText, Stroke, Vec2, vec2};

use super::{
    PanelData, brain,
    theme::{self, ACCENT, DIM, GAP, HURT, TEXT},
};
use crate::Panel;

/// How long the picture's edge is red after a hit, in seconds.
const HURT_SECONDS: f32 = 0.4;

pub(super) fn show(context: &Context, shown: &PanelData) {
    let stage = shown.stage;
    let screen = context.content_rect();
    let own = shown.player.map(|player| player.seat).or(shown.view.inside);
    let Some(actor) = own.and_then(|agent| stage.actor(agent)) else { return };
    let painter = context.layer_painter(LayerId::background());
    let aim = match shown.player {
        Some(player) if shown.view.inside.is_none() => shown.on_screen(player.pointed_at(stage, actor), screen),
        _ => Some(screen.center()),
    };
    if let Some(centre) = aim {
        for arm in [Vec2::UP, Vec2::DOWN, Vec2::LEFT, Vec2::RIGHT] {
            for stroke in [Stroke::new(3.5, Color32::from_black_alpha(150)), Stroke::new(1.5, Color32::WHITE)] {
                painter.line_segment([centre + arm * 4.0, centre + arm * 11.0], stroke);
            }
        }
    }
    let pain = 1.0 - (stage.time - actor.hurt_at) / HURT_SECONDS;
    if (0.0..=1.0).contains(&pain) {
        for width in [10.0, 22.0, 38.0] {
            painter.rect_stroke(
                screen,
                0,
                Stroke::new(width, HURT.gamma_multiply(pain * 0.2)),
                egui::StrokeKind::Inside,
            );
        }
    }
    if shown.player.is_some() {
        theme::card(context, "vitals", (Align2::CENTER_BOTTOM, vec2(0.0, -GAP)), 400.0, |ui| {
            brain::vitals(ui, stage, actor);
            let keys = "Click to aim  ·  Z help  ·  G go there  ·  X attack  ·  V hold";
            ui.vertical_centered(|ui| ui.label(RichText::new(keys).size(12.5).color(DIM)));
        });
    }
}

pub(super) fn banner(context: &Context, shown: Option<&PanelData>, lost: bool) {
    let (text, size, colour) = match shown.map(|shown| (shown.notice, &shown.stage.end, shown.stage.newest())) {
        _ if lost => ("The world has gone away".into(), 24.0, HURT),
        None => ("Waiting for the world".into(), 20.0, TEXT),
        Some((Some(notice), ..)) => (theme::safe_text(notice), 15.0, TEXT),
        Some((_, Some(end), _)) if !end.winner.is_empty() => {
            (format!("Victory for {}", theme::safe_text(&end.winner)), 28.0, ACCENT)
        }
        Some((_, Some(end), _)) if end.ended == "time_limit" => ("Time is up: no winner".into(), 24.0, TEXT),
        Some((_, Some(_), _)) => ("The match is over".into(), 24.0, TEXT),
        Some((.., newest)) if newest.tick == 0 && !newest.paused => {
            ("Waiting for every seat to be taken".into(), 20.0, TEXT)
        }
        Some(_) => return,
    };
    if lost || shown.is_none_or(|shown| !shown.has(Panel::Help)) {
        theme::card(context, "banner", (Align2::CENTER_TOP, vec2(0.0, 80.0)), 440.0, |ui| {
            ui.vertical_centered(|ui| ui.label(RichText::new(text).size(size).color(colour)));
        });
    }
}
