//! A recording's timeline: a bar to scrub, with the kills, messages and notes on it, and buttons that jump.

use egui::{Align2, Context, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};
use muss_protocol::{AgentId, wire::Note};

use super::{
    PanelData,
    theme::{self, ACCENT, BAR_BACKGROUND, DIM, GAP, TEXT},
};
use crate::{
    RecordedMatch,
    input::Action,
    source::{Landmark, Seek},
};

/// In points. It fits between the minimap and the radio log.
const WIDTH: f32 = 580.0;
const BAR_HEIGHT: f32 = 26.0;
/// How many bars the histogram of messages has.
const COLUMNS: u32 = 180;
/// Of kills, and again of notes.
const MAX_MARKS: usize = 200;
/// How near the pointer must be to a note's mark to show its text, in points.
const NOTE_REACH: f32 = 5.0;

pub(super) fn show(context: &Context, shown: &PanelData, recording: &RecordedMatch, actions: &mut Vec<Action>) {
    theme::card(context, "timeline", (Align2::CENTER_BOTTOM, vec2(0.0, -GAP)), WIDTH, |ui| {
        let scrubbed = bar(ui, shown, recording);
        ui.add_space(4.0);
        let clicked = ui.horizontal(|ui| buttons(ui, shown, recording)).inner;
        if let Some(seek) = scrubbed.or(clicked) {
            actions.push(Action::Seek(seek));
        }
    });
}

fn bar(ui: &mut Ui, shown: &PanelData, recording: &RecordedMatch) -> Option<Seek> {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), BAR_HEIGHT), Sense::click_and_drag());
    let painter = ui.painter();
    let now = shown.stage.newest().tick;
    let last = recording.last_tick.max(1);
    let x_of = |tick: u32| rect.left() + rect.width() * tick as f32 / last as f32;
    painter.rect_filled(rect, 3, BAR_BACKGROUND);
    painter.rect_filled(rect.with_max_x(x_of(now)), 3, ACCENT.gamma_multiply(0.16));
    let step = last.div_ceil(COLUMNS);
    let count = |start: u32| (start, recording.transmissions_in(start..=start + step - 1).len());
    let columns: Vec<_> = (0..=last).step_by(step as usize).map(count).collect();
    let most = columns.iter().map(|&(_, count)| count).fold(1, usize::max);
    for (start, count) in columns {
        let top = rect.bottom() - BAR_HEIGHT / 2.0 * (count as f32 / most as f32).sqrt();
        let column = Rect::from_min_max(pos2(x_of(start), top), pos2(x_of((start + step).min(last)), rect.bottom()));
        painter.rect_filled(column, 0, DIM.gamma_multiply(0.6));
    }
    for kill in recording.kills.iter().step_by(recording.kills.len().div_ceil(MAX_MARKS).max(1)) {
        theme::badge(
            painter,
            pos2(x_of(kill.tick), rect.top() + 7.0),
            4.0,
            shown.stage.teams.of(AgentId(kill.victim())),
        );
    }
    let notes = &recording.game.notes;
    for note in notes.iter().step_by(notes.len().div_ceil(MAX_MARKS).max(1)) {
        painter.vline(x_of(note.tick), rect.center().y..=rect.bottom(), Stroke::new(2.0, ACCENT));
    }
    if let Some(pointer) = response.hover_pos() {
        let distance = |note: &&Note| (x_of(note.tick) - pointer.x).abs();
        let nearest = notes.iter().min_by(|one, other| distance(one).total_cmp(&distance(other)));
        if let Some(note) = nearest.filter(|note| distance(note) < NOTE_REACH) {
            response.clone().on_hover_text_at_pointer(theme::safe_text(&note.text));
        }
    }
    painter.vline(x_of(now), rect.expand(2.0).y_range(), Stroke::new(2.0, TEXT));
    let fraction = (response.interact_pointer_pos()?.x - rect.left()) / rect.width();
    let tick = (fraction.clamp(0.0, 1.0) * last as f32).round() as u32;
    (tick != now).then_some(Seek::To(tick))
}

fn buttons(ui: &mut Ui, shown: &PanelData, recording: &RecordedMatch) -> Option<Seek> {
    let around = |landmark| [Seek::Previous(landmark), Seek::Next(landmark)];
    let mut pairs = vec![
        ("tick", [Seek::Ticks(-1), Seek::Ticks(1)]),
        ("kill", around(Landmark::Kill)),
        ("message", around(Landmark::Message)),
    ];
    if !recording.game.notes.is_empty() {
        pairs.push(("note", around(Landmark::Note)));
    }
    if shown.view.selected.is_some() {
        pairs.push(("decision", around(Landmark::Decision)));
    }
    ui.spacing_mut().item_spacing.x = 4.0;
    let mut clicked = None;
    for (name, [back, on]) in pairs {
        if ui.button("‹").clicked() {
            clicked.get_or_insert(back);
        }
        ui.label(name);
        if ui.button("›").clicked() {
            clicked.get_or_insert(on);
        }
        ui.add_space(GAP);
    }
    let place = format!("tick {} of {}", shown.stage.newest().tick, recording.last_tick);
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.label(RichText::new(place).color(DIM)));
    clicked
}
