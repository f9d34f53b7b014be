//! The head-up display and the banner, which are shown whatever panels are chosen.

use egui::{Align2, Color32, Context, LayerId, RichText, Stroke, Vec2, vec2};
use muss_protocol::wire::MatchEnd;

use super::{
    PanelData, brain, game,
    theme::{self, ACCENT, DIM, GAP, HURT, TEXT},
};
use crate::{Panel, stage::Stage};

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
    if let Some(player) = shown.player {
        theme::card(context, "vitals", (Align2::CENTER_BOTTOM, vec2(0.0, -GAP)), 400.0, |ui| {
            if stage.setting.game.is_some() {
                game::play::show(ui, shown, player);
            }
            brain::vitals(ui, stage, actor);
            let keys = "Click to aim  ·  Z help  ·  G go there  ·  X attack  ·  V hold";
            ui.vertical_centered(|ui| ui.label(RichText::new(keys).size(12.5).color(DIM)));
        });
    }
}

pub(super) fn banner(context: &Context, shown: Option<&PanelData>, lost: bool) {
    let (text, size, colour) = match shown {
        _ if lost => ("The world has gone away".into(), 24.0, HURT),
        None => ("Waiting for the world".into(), 20.0, TEXT),
        Some(shown) if let Some(notice) = shown.notice => (theme::safe_text(notice), 15.0, TEXT),
        Some(shown) if let Some(end) = &shown.stage.end => ending(shown.stage, end),
        Some(shown) if shown.stage.newest().tick == 0 && !shown.stage.newest().paused => {
            ("Waiting for every seat to be taken".into(), 20.0, TEXT)
        }
        Some(shown) if is_out_of_play(shown) => ("You are out of play".into(), 20.0, TEXT),
        Some(_) => return,
    };
    let game = shown.map(|shown| shown.stage).filter(|stage| stage.setting.has_referee());
    let reason = game.filter(|stage| stage.end.is_some()).map_or("", |stage| &stage.game.reason);
    // A game's scores take the top.
    let top = if game.is_some() { 140.0 } else { 80.0 };
    if lost || shown.is_none_or(|shown| !shown.has(Panel::Help)) {
        theme::card(context, "banner", (Align2::CENTER_TOP, vec2(0.0, top)), 440.0, |ui| {
            ui.vertical_centered(|ui| ui.label(RichText::new(text).size(size).color(colour)));
            if !reason.is_empty() {
                ui.vertical_centered(|ui| ui.label(RichText::new(theme::safe_text(reason)).size(16.0)));
            }
        });
    }
}

fn is_out_of_play(shown: &PanelData) -> bool {
    shown.view.player.is_some_and(|seat| shown.stage.actor(seat).is_none_or(|actor| !actor.is_alive()))
}

/// The banner's text, size and colour.
fn ending(stage: &Stage, end: &MatchEnd) -> (String, f32, Color32) {
    if !end.winner.is_empty() {
        return (format!("Victory for {}", theme::safe_text(&end.winner)), 28.0, ACCENT);
    }
    let is_game = stage.setting.has_referee();
    let has_rivals = stage.setting.society.contenders().nth(1).is_some();
    let text = match end.ended.as_str() {
        "time_limit" if is_game && !has_rivals => "Time is up",
        "time_limit" => "Time is up: no winner",
        "victory" if is_game && has_rivals => "A draw",
        _ => "The match is over",
    };
    (text.into(), 24.0, TEXT)
}
