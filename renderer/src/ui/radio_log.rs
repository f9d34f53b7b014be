//! The latest messages: all of them, or those that the selected agent sent or got.

use egui::{Align2, Context, FontId, TextFormat, text::LayoutJob, vec2};

use super::{
    Shown, brain,
    theme::{self, ACCENT, DIM, GAP, INK},
};
use crate::stage::{Call, Stage};

const LINES: usize = 5;

/// Returns the height that it takes.
pub(super) fn show(context: &Context, shown: &Shown) -> f32 {
    let heard = shown.stage.calls.iter().rev().filter(|call| shown.view.may_overhear(call));
    let selected = shown.view.selected;
    let calls: Vec<_> = heard.filter(|call| selected.is_none_or(|agent| call.involves(agent))).take(LINES).collect();
    if calls.is_empty() {
        return 0.0;
    }
    let card = theme::card(context, "radio", (Align2::RIGHT_BOTTOM, vec2(-GAP, -GAP)), brain::WIDTH, |ui| {
        theme::heading(ui, if selected.is_some() { "its radio" } else { "radio" });
        calls.iter().rev().for_each(|call| line(ui, shown.stage, call));
    });
    card.height() + GAP
}

fn line(ui: &mut egui::Ui, stage: &Stage, call: &Call) {
    let seconds = call.time as u32;
    let sender = call.sender.map_or(INK, |sender| theme::text_colour(stage.teams.of(sender)));
    let mut parts = vec![
        (format!("{}:{:02}", seconds / 60, seconds % 60), DIM),
        (call.from.clone(), sender),
        (format!("› {}", call.to), DIM),
    ];
    parts.extend((call.performative != "tell").then(|| (call.performative.clone(), ACCENT)));
    parts.push((call.gist.clone(), INK));
    let mut job = LayoutJob::default();
    for (text, colour) in parts {
        job.append(&(theme::plain(&text) + " "), 0.0, TextFormat::simple(FontId::proportional(12.5), colour));
    }
    ui.add(egui::Label::new(job).truncate());
}
