//! The latest messages: all of them, or those that the selected agent sent or got.

use egui::{Align2, Context, FontId, TextFormat, text::LayoutJob, vec2};

use super::{
    PanelData, brain,
    theme::{self, ACCENT, DIM, GAP, TEXT},
};
use crate::stage::{RadioMessage, Stage};

const LINES: usize = 5;

/// Returns the height that it takes.
pub(super) fn show(context: &Context, shown: &PanelData) -> f32 {
    let heard = shown.stage.messages.iter().rev().filter(|message| shown.view.may_show_message(message));
    let selected = shown.view.selected;
    let messages: Vec<_> =
        heard.filter(|message| selected.is_none_or(|agent| message.involves(agent))).take(LINES).collect();
    if messages.is_empty() {
        return 0.0;
    }
    let card = theme::card(context, "radio", (Align2::RIGHT_BOTTOM, vec2(-GAP, -GAP)), brain::WIDTH, |ui| {
        theme::heading(ui, if selected.is_some() { "its radio" } else { "radio" });
        for message in messages.iter().rev() {
            line(ui, shown.stage, message);
        }
    });
    card.height() + GAP
}

fn line(ui: &mut egui::Ui, stage: &Stage, message: &RadioMessage) {
    let sender = message.sender.map_or(TEXT, |sender| theme::text_colour(stage.teams.of(sender)));
    let mut parts =
        vec![(theme::clock(message.time), DIM), (message.from.clone(), sender), (format!("› {}", message.to), DIM)];
    if message.performative != "tell" {
        parts.push((message.performative.clone(), ACCENT));
    }
    parts.push((message.summary.clone(), TEXT));
    let mut job = LayoutJob::default();
    for (text, colour) in parts {
        job.append(&(theme::safe_text(&text) + " "), 0.0, TextFormat::simple(FontId::proportional(12.5), colour));
    }
    ui.add(egui::Label::new(job).truncate());
}
