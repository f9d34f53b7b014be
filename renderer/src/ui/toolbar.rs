//! The strip along the top: the clock, the pace, cameras and overlays.

use clap::ValueEnum;
use egui::{Align, Align2, Button, Context, Layout, RichText, vec2};

use super::{
    PanelData,
    theme::{self, ACCENT, DIM, GAP, TOOLBAR_HEIGHT},
};
use crate::{CameraMode, Overlay, Panel, input::Action, options::name_of};

pub(super) fn show(context: &Context, shown: &PanelData, actions: &mut Vec<Action>) {
    let size = vec2(context.content_rect().width(), TOOLBAR_HEIGHT);
    let area = egui::Area::new(egui::Id::unique("toolbar")).anchor(Align2::LEFT_TOP, [0.0; 2]).fade_in(false);
    area.show(context, |ui| {
        let (strip, _) = ui.allocate_exact_size(size, egui::Sense::hover());
        ui.painter().rect_filled(strip, 0, theme::PANEL);
        let mut row = |layout| {
            let mut row =
                ui.new_child(egui::UiBuilder::new().max_rect(strip.shrink2(vec2(GAP * 1.5, 0.0))).layout(layout));
            row.spacing_mut().item_spacing.x = 3.0;
            row
        };
        pace(&mut row(Layout::left_to_right(Align::Center)), shown, actions);
        choices(&mut row(Layout::right_to_left(Align::Center)), shown, actions);
    });
}

fn pace(ui: &mut egui::Ui, shown: &PanelData, actions: &mut Vec<Action>) {
    let stage = shown.stage;
    let newest = shown.stage.newest();
    ui.label(RichText::new("MUSS").size(17.0).color(ACCENT).extra_letter_spacing(2.0));
    ui.add_space(GAP);
    ui.label(theme::fitted(ui.painter(), &stage.setting.name, 15.0, theme::TEXT, 110.0));
    let clock = theme::clock(stage.setting.seconds(newest.tick));
    ui.add_sized([52.0, 20.0], egui::Label::new(RichText::new(clock).monospace().size(14.0)));
    let mut button = |ui: &mut egui::Ui, button: Button, action| {
        if ui.add(button).clicked() {
            actions.push(action);
        }
    };
    let pause = Button::new(if newest.paused { "resume" } else { "pause" }).selected(newest.paused);
    button(ui, pause.min_size(vec2(58.0, 0.0)), Action::TogglePause);
    button(ui, Button::new("step"), Action::Step);
    ui.add_space(GAP);
    button(ui, Button::new("−"), Action::Slower);
    let speed =
        if newest.speed == 0.0 { "max".into() } else { format!("{}×", (newest.speed * 100.0).round() / 100.0) };
    ui.add_sized([36.0, 20.0], egui::Label::new(speed));
    button(ui, Button::new("+"), Action::Faster);
    if newest.paused {
        ui.add_space(GAP);
        ui.colored_label(DIM, format!("tick {}", newest.tick));
    }
}

/// Adds the buttons for help, overlays and cameras, from right to left.
fn choices(ui: &mut egui::Ui, shown: &PanelData, actions: &mut Vec<Action>) {
    let mut choice = |ui: &mut egui::Ui, name: String, on: bool, action| {
        if ui.add(Button::new(name).selected(on)).clicked() {
            actions.push(action);
        }
    };
    choice(ui, "H  controls".into(), shown.has(Panel::Help), Action::TogglePanel(Panel::Help));
    ui.add_space(GAP * 2.0);
    for overlay in Overlay::value_variants().iter().rev() {
        choice(ui, name_of(overlay), shown.view.overlays.contains(overlay), Action::ToggleOverlay(*overlay));
    }
    ui.add_space(GAP * 2.0);
    for camera in CameraMode::value_variants().iter().rev() {
        choice(ui, name_of(camera), shown.camera == *camera, Action::Camera(*camera));
    }
}
