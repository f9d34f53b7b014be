//! The controls.

use egui::{Align2, Context, Ui, Vec2};

use super::{
    PanelData,
    theme::{self, ACCENT, DIM},
};
use crate::input::ACTION_KEYS;

/// What it does, the keyboard and mouse, and the pad.
type HelpRow<'a> = [&'a str; 3];

const WATCHING: &[HelpRow] = &[
    ["Pause", "Space, P", "Start"],
    ["Step one tick", ". (full stop)", "A"],
    ["Slower, faster", "−  +", "D-pad down, up"],
    ["Select an agent", "click, Tab, Shift+Tab", "LB, RB"],
    ["Select nobody", "Esc", "B"],
    ["Overview, fly, follow, eyes", "1  2  3  4", "Y"],
    ["Fly", "W A S D, Shift for fast", "left stick"],
    ["Sink, rise", "Q  E", "LT, RT"],
    ["Look; zoom", "drag, arrows; wheel", "right stick"],
    ["Overlays, from sight to radio", "F2 to F8", ""],
    ["Brain, scoreboard, radio log", "B  K  L", "X (brain)"],
    ["Minimap, names, toolbar, game", "M  N  T  J", ""],
    ["These controls; quit", "H, F1; Ctrl+Q", "Back"],
];

const PLAYING: &[HelpRow] = &[
    ["Move", "W A S D", "left stick"],
    ["Aim", "mouse (Esc frees it), arrows", "right stick"],
    ["Shoot", "left click, F", "RT"],
    ["Strike", "right click, E", "X"],
    ["Jump, crouch", "Space, C", "A, B"],
    ["Call for help", "Z", "D-pad left"],
    ["Order: go there, attack, hold", "G  X  V", "D-pad up, right, down"],
];

const SEEKING: &[HelpRow] = &[
    ["Step back one tick", ", (comma)", ""],
    ["Five seconds back, on", "Page Up, Page Down", ""],
    ["The start, the end", "Home, End", ""],
    ["Previous, next kill", "[  ]", ""],
    ["Previous, next message", ";  '", ""],
    ["Previous, next note of a game", "U  I", ""],
    ["Previous, next decision", "9  0", ""],
];

const ACTING: &[HelpRow] = &[["Use the chosen action", "R", "LT"], ["Choose the next", "Q", "right stick press"]];

pub(super) fn show(context: &Context, shown: &PanelData) {
    let is_recording = shown.recording.is_some();
    let (title, controls) = if is_recording { ("in a recording", SEEKING) } else { ("playing, with --play", PLAYING) };
    theme::card(context, "help", (Align2::CENTER_CENTER, Vec2::ZERO), 600.0, |ui| {
        table(ui, "watching", WATCHING);
        ui.add_space(12.0);
        table(ui, title, controls);
        if let Some(seat) = shown.view.player {
            actions(ui, &shown.stage.setting.society[seat].actions);
        }
    });
}

fn actions(ui: &mut Ui, names: &[String]) {
    if names.is_empty() {
        return;
    }
    let keyed = names.iter().zip(ACTION_KEYS).map(|(name, (_, key))| (theme::safe_text(name), key.to_string()));
    let keyed: Vec<_> = keyed.collect();
    let rows = keyed.iter().map(|(name, key)| [name.as_str(), key, ""]).chain(ACTING.iter().copied());
    ui.add_space(12.0);
    table(ui, "actions, on what you face", &rows.collect::<Vec<_>>());
}

fn table(ui: &mut Ui, title: &str, controls: &[HelpRow]) {
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.columns_const(|columns: &mut [Ui; 3]| {
        for (ui, title) in columns.iter_mut().zip([title, "keyboard and mouse", "gamepad"]) {
            theme::heading(ui, title);
        }
        let [what, keys, pad] = columns;
        for control in controls {
            what.label(control[0]);
            keys.colored_label(ACCENT.lerp_to_gamma(theme::TEXT, 0.6), control[1]);
            pad.colored_label(DIM, control[2]);
        }
    });
}
