//! A recording's timeline: a bar to scrub, with the kills and messages on it, and buttons that jump.

use egui::{Align2, Context, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};
use muss_protocol::AgentId;

use super::{
    Shown,
    theme::{self, ACCENT, DIM, GAP, INK, TROUGH},
};
use crate::{
    Reel,
    input::Action,
    playback::{Landmark, Seek},
};

/// In points. It fits between the minimap and the radio log.
const WIDTH: f32 = 580.0;
const BAR_HEIGHT: f32 = 26.0;
/// The stretches of time in which messages are counted.
const COLUMNS: u32 = 180;
const MAX_KILL_MARKS: usize = 200;

pub(super) fn show(context: &Context, shown: &Shown, reel: &Reel, actions: &mut Vec<Action>) {
    theme::card(context, "timeline", (Align2::CENTER_BOTTOM, vec2(0.0, -GAP)), WIDTH, |ui| {
        let scrubbed = bar(ui, shown, reel);
        ui.add_space(4.0);
        let clicked = ui.horizontal(|ui| buttons(ui, shown, reel)).inner;
        actions.extend(scrubbed.or(clicked).map(Action::Seek));
    });
}

fn bar(ui: &mut Ui, shown: &Shown, reel: &Reel) -> Option<Seek> {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), BAR_HEIGHT), Sense::click_and_drag());
    let (painter, now, last) = (ui.painter(), shown.stage.newest().tick, reel.last_tick.max(1));
    let x_of = |tick: u32| rect.left() + rect.width() * tick as f32 / last as f32;
    painter.rect_filled(rect, 3, TROUGH);
    painter.rect_filled(rect.with_max_x(x_of(now)), 3, ACCENT.gamma_multiply(0.16));
    let step = last.div_ceil(COLUMNS);
    let count = |start: u32| (start, reel.transmissions_in(start..=start + step - 1).len());
    let columns: Vec<_> = (0..=last).step_by(step as usize).map(count).collect();
    let most = columns.iter().map(|&(_, count)| count).fold(1, usize::max);
    for (start, count) in columns {
        let top = rect.bottom() - BAR_HEIGHT / 2.0 * (count as f32 / most as f32).sqrt();
        let column = Rect::from_min_max(pos2(x_of(start), top), pos2(x_of((start + step).min(last)), rect.bottom()));
        painter.rect_filled(column, 0, DIM.gamma_multiply(0.6));
    }
    for kill in reel.kills.iter().step_by(reel.kills.len().div_ceil(MAX_KILL_MARKS).max(1)) {
        theme::badge(
            painter,
            pos2(x_of(kill.tick), rect.top() + 7.0),
            4.0,
            shown.stage.teams.of(AgentId(kill.victim())),
        );
    }
    painter.vline(x_of(now), rect.expand(2.0).y_range(), Stroke::new(2.0, INK));
    let share = (response.interact_pointer_pos()?.x - rect.left()) / rect.width();
    Some((share.clamp(0.0, 1.0) * last as f32).round() as u32).filter(|&tick| tick != now).map(Seek::To)
}

fn buttons(ui: &mut Ui, shown: &Shown, reel: &Reel) -> Option<Seek> {
    let around = |landmark| [Seek::Previous(landmark), Seek::Next(landmark)];
    let mut pairs = vec![
        ("tick", [Seek::Ticks(-1), Seek::Ticks(1)]),
        ("kill", around(Landmark::Kill)),
        ("message", around(Landmark::Message)),
    ];
    pairs.extend(shown.view.selected.map(|_| ("decision", around(Landmark::Decision))));
    ui.spacing_mut().item_spacing.x = 4.0;
    let mut clicked = None;
    for (name, [back, on]) in pairs {
        clicked = clicked.or(ui.button("‹").clicked().then_some(back));
        ui.label(name);
        clicked = clicked.or(ui.button("›").clicked().then_some(on));
        ui.add_space(GAP);
    }
    let place = format!("tick {} of {}", shown.stage.newest().tick, reel.last_tick);
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.label(RichText::new(place).color(DIM)));
    clicked
}
