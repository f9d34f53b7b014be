//! What a player's head-up display adds in a game: its role and load, its actions, and what came of the last one.

use egui::{RichText, Ui};

use super::outcome;
use crate::{
    input::ACTION_KEYS,
    player::Player,
    ui::{
        PanelData,
        theme::{ACCENT, DIM, TEXT, safe_text},
    },
};

/// How long the outcome of an action stays, in seconds.
const OUTCOME_SECONDS: f32 = 4.0;
/// Of more actions, those from the chosen one on are listed.
const MAX_LISTED: usize = 8;

pub(in crate::ui) fn show(ui: &mut Ui, shown: &PanelData, player: &Player) {
    let stage = shown.stage;
    let role = &stage.setting.society[player.seat].role;
    if !role.is_empty() {
        ui.label(format!("Your role is {}", safe_text(role)));
    }
    if let Some(object) = stage.game.carried_by(player.seat) {
        ui.label(RichText::new(format!("You carry {}", safe_text(object.name()))).size(16.0).color(ACCENT));
    }
    let actions = player.actions(stage);
    let Some(chosen) = actions.get(shown.chosen_action) else { return };
    let first = if shown.chosen_action < MAX_LISTED { 0 } else { shown.chosen_action };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 14.0;
        for (index, name) in actions.iter().enumerate().skip(first).take(MAX_LISTED) {
            let key = ACTION_KEYS.get(index).map(|(_, key)| format!("{key}  ")).unwrap_or_default();
            ui.colored_label(if index == shown.chosen_action { ACCENT } else { TEXT }, key + &safe_text(name));
        }
    });
    let request = format!("{} {}", safe_text(chosen), safe_text(player.faced(stage).unwrap_or_default()));
    let choosing = if actions.len() > 1 { "  ·  Q or right stick press: another" } else { "" };
    ui.label(RichText::new(format!("R or LT: {}{choosing}", request.trim_end())).size(12.5).color(DIM));
    if let Some(acted) = stage.game.acted(player.seat).filter(|acted| stage.since(acted.tick) < OUTCOME_SECONDS) {
        let (text, colour) = outcome(acted);
        ui.label(RichText::new(text).size(16.0).color(colour));
    }
}
