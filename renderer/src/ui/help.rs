//! The controls.

use egui::{Align2, Context, Ui, Vec2};

use super::theme::{self, ACCENT, DIM};

/// What it does, the keyboard and mouse, and the pad.
type HelpRow = [&'static str; 3];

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
    ["Minimap, names, toolbar", "M  N  T", ""],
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
    ["Previous, next decision", "9  0", ""],
];

pub(super) fn show(context: &Context, is_recording: bool) {
    let (title, controls) = if is_recording { ("in a recording", SEEKING) } else { ("playing, with --play", PLAYING) };
    theme::card(context, "help", (Align2::CENTER_CENTER, Vec2::ZERO), 600.0, |ui| {
        table(ui, "watching", WATCHING);
        ui.add_space(12.0);
        table(ui, title, controls);
    });
}

fn table(ui: &mut Ui, title: &str, controls: &[HelpRow]) {
    ui.spacing_mut().item_spacing.y = 5.0;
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
