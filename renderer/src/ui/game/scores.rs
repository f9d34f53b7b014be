//! The card at the top: each side's score, the time left, and a note while it is news.

use egui::{Align2, Context, FontId, RichText, Sense, Ui, vec2};
use muss_protocol::{AssociationId, game::short_number};

use crate::{
    stage::Stage,
    ui::{
        PanelData,
        theme::{self, ACCENT, DIM, TEXT},
    },
};

/// Of more sides, those that lead are shown.
const MAX_SIDES: usize = 5;
/// In points.
const CELL: egui::Vec2 = vec2(92.0, 44.0);
const MIN_WIDTH: f32 = 290.0;
/// How long a note stays under the scores, in seconds.
const NOTE_SECONDS: f32 = 5.0;

pub(in crate::ui) fn show(context: &Context, shown: &PanelData) {
    let stage = shown.stage;
    let mut scores = stage.game.scores().to_vec();
    if scores.len() > MAX_SIDES {
        scores.sort_by(|one, other| other.1.total_cmp(&one.1));
        scores.truncate(MAX_SIDES);
    }
    let cells = scores.len() as f32 + 1.0;
    let width = (CELL.x * cells + 2.0 * theme::GAP).max(MIN_WIDTH);
    theme::card(context, "scores", (Align2::CENTER_TOP, vec2(0.0, shown.top())), width, |ui| {
        let cell_width = ui.available_width() / cells;
        let (left, right) = scores.split_at(scores.len().div_ceil(2));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for &score in left {
                score_cell(ui, cell_width, stage, score);
            }
            let seconds_left = (stage.setting.time_limit - stage.setting.seconds(stage.shown().tick)).ceil();
            cell(ui, cell_width, ("time left", DIM), (&theme::clock(seconds_left), TEXT));
            for &score in right {
                score_cell(ui, cell_width, stage, score);
            }
        });
        let news = stage.game.notes.back().filter(|note| stage.since(note.tick) < NOTE_SECONDS && stage.end.is_none());
        if let Some(note) = news {
            ui.vertical_centered(|ui| ui.label(RichText::new(theme::safe_text(&note.text)).size(15.0).color(ACCENT)));
        }
    });
}

fn score_cell(ui: &mut Ui, width: f32, stage: &Stage, (side, points): (AssociationId, f64)) {
    let colour = theme::readable(stage.teams.colour_of(side));
    cell(ui, width, (&stage.setting.society[side].name, colour), (&short_number(points), colour));
}

fn cell(ui: &mut Ui, width: f32, title: (&str, egui::Color32), figure: (&str, egui::Color32)) {
    let (rect, _) = ui.allocate_exact_size(vec2(width, CELL.y), Sense::hover());
    let painter = ui.painter();
    let heading = theme::fitted(painter, &title.0.to_uppercase(), 12.0, title.1, width - 4.0);
    painter.galley(rect.center_top() - vec2(heading.size().x / 2.0, 0.0), heading, title.1);
    let size = if figure.0.len() > 5 { 17.0 } else { 27.0 };
    painter.text(rect.center_bottom(), Align2::CENTER_BOTTOM, figure.0, FontId::proportional(size), figure.1);
}
