//! The keyboard and the mouse. Keys are identified by position, so WASD keeps its shape in every layout.

use std::collections::HashSet;

use glam::Vec2;
use winit::{event::MouseButton, keyboard::KeyCode};

use super::{Action, FrameInput, Phrase};
use crate::{
    CameraMode, Overlay, Panel,
    source::{Landmark, Seek},
};

/// The keys of a player's first actions in a game, and what is written on them.
pub(crate) const ACTION_KEYS: [(KeyCode, char); 4] =
    [(KeyCode::Digit5, '5'), (KeyCode::Digit6, '6'), (KeyCode::Digit7, '7'), (KeyCode::Digit8, '8')];
const DEGREES_A_PIXEL: f32 = 0.15;
const ARROW_DEGREES_A_SECOND: f32 = 110.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum KeyOrButton {
    Key(KeyCode),
    Mouse(MouseButton),
}

#[derive(Default)]
pub(crate) struct Keyboard {
    held: HashSet<KeyOrButton>,
    /// Pressed since the last frame. A tap that ends between two frames still counts as held for one.
    tapped: HashSet<KeyOrButton>,
    moved: Vec2,
    wheel: f32,
}

impl Keyboard {
    pub(crate) fn key(&mut self, key: KeyCode, pressed: bool, playing: bool) -> Option<Action> {
        if self.control(KeyOrButton::Key(key), pressed) { self.action(key, playing) } else { None }
    }

    pub(crate) fn button(&mut self, button: MouseButton, pressed: bool) {
        self.control(KeyOrButton::Mouse(button), pressed);
    }

    /// Records a press or a release. Returns true for a new press, and false for a key repeat.
    fn control(&mut self, control: KeyOrButton, pressed: bool) -> bool {
        if pressed {
            self.tapped.insert(control);
            return self.held.insert(control);
        }
        self.held.remove(&control);
        false
    }

    pub(crate) fn look(&mut self, pixels: Vec2) {
        self.moved += pixels;
    }

    pub(crate) fn scroll(&mut self, notches: f32) {
        self.wheel += notches;
    }

    pub(crate) fn holds(&self, keys: &[KeyCode]) -> bool {
        keys.iter().any(|&key| self.held.contains(&KeyOrButton::Key(key)))
    }

    /// What was held and moved since the last frame.
    pub(crate) fn take_frame_input(&mut self, seconds: f32) -> FrameInput {
        use KeyCode::*;
        let tapped = std::mem::take(&mut self.tapped);
        let on = |control| self.held.contains(&control) || tapped.contains(&control);
        let key = |key| on(KeyOrButton::Key(key));
        let axis = |less, more| f32::from(key(more)) - f32::from(key(less));
        let arrows = Vec2::new(axis(ArrowRight, ArrowLeft), axis(ArrowDown, ArrowUp));
        FrameInput {
            seconds,
            stride: Vec2::new(axis(KeyA, KeyD), axis(KeyS, KeyW)).clamp_length_max(1.0),
            turn: arrows * ARROW_DEGREES_A_SECOND * seconds - std::mem::take(&mut self.moved) * DEGREES_A_PIXEL,
            rise: axis(KeyQ, KeyE),
            zoom: std::mem::take(&mut self.wheel),
            fast: key(ShiftLeft) || key(ShiftRight),
            jump: key(Space),
            crouch: key(KeyC),
            shoot: key(KeyF) || on(KeyOrButton::Mouse(MouseButton::Left)),
            strike: key(KeyE) || on(KeyOrButton::Mouse(MouseButton::Right)),
        }
    }

    fn action(&self, key: KeyCode, playing: bool) -> Option<Action> {
        use KeyCode::*;
        Some(match key {
            Space if !playing => Action::TogglePause,
            KeyP => Action::TogglePause,
            Period => Action::Step,
            Minus | NumpadSubtract => Action::Slower,
            Equal | NumpadAdd => Action::Faster,
            Comma => Action::Seek(Seek::Ticks(-1)),
            PageUp => Action::Seek(Seek::Seconds(-5)),
            PageDown => Action::Seek(Seek::Seconds(5)),
            Home => Action::Seek(Seek::To(0)),
            End => Action::Seek(Seek::To(u32::MAX)),
            BracketLeft => Action::Seek(Seek::Previous(Landmark::Kill)),
            BracketRight => Action::Seek(Seek::Next(Landmark::Kill)),
            Semicolon => Action::Seek(Seek::Previous(Landmark::Message)),
            Quote => Action::Seek(Seek::Next(Landmark::Message)),
            KeyU => Action::Seek(Seek::Previous(Landmark::Note)),
            KeyI => Action::Seek(Seek::Next(Landmark::Note)),
            Digit9 => Action::Seek(Seek::Previous(Landmark::Decision)),
            Digit0 => Action::Seek(Seek::Next(Landmark::Decision)),
            Digit1 => Action::Camera(CameraMode::Overview),
            Digit2 => Action::Camera(CameraMode::Fly),
            Digit3 => Action::Camera(CameraMode::Follow),
            Digit4 => Action::Camera(CameraMode::Eyes),
            Tab if self.holds(&[ShiftLeft, ShiftRight]) => Action::SelectPrevious,
            Tab => Action::SelectNext,
            Escape => Action::Dismiss,
            F1 | KeyH => Action::TogglePanel(Panel::Help),
            F2 => Action::ToggleOverlay(Overlay::Sight),
            F3 => Action::ToggleOverlay(Overlay::Hearing),
            F4 => Action::ToggleOverlay(Overlay::Sounds),
            F5 => Action::ToggleOverlay(Overlay::Paths),
            F6 => Action::ToggleOverlay(Overlay::Map),
            F7 => Action::ToggleOverlay(Overlay::Shapes),
            F8 => Action::ToggleOverlay(Overlay::Radio),
            KeyB => Action::TogglePanel(Panel::Brain),
            KeyJ => Action::TogglePanel(Panel::Game),
            KeyK => Action::TogglePanel(Panel::Scoreboard),
            KeyL => Action::TogglePanel(Panel::Log),
            KeyM => Action::TogglePanel(Panel::Minimap),
            KeyN => Action::TogglePanel(Panel::Names),
            KeyT => Action::TogglePanel(Panel::Toolbar),
            KeyZ => Action::Say(Phrase::Help),
            KeyG => Action::Say(Phrase::GoThere),
            KeyX => Action::Say(Phrase::Attack),
            KeyV => Action::Say(Phrase::Hold),
            KeyR if playing => Action::Act(None),
            KeyQ if playing => Action::ChooseNextAct,
            _ if playing => Action::Act(Some(ACTION_KEYS.iter().position(|&(code, _)| code == key)?)),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_frames_counts_once() {
        let mut keyboard = Keyboard::default();
        assert_eq!(keyboard.key(KeyCode::Space, true, true), None);
        keyboard.key(KeyCode::Space, false, true);
        assert!(keyboard.take_frame_input(0.1).jump);
        assert!(!keyboard.take_frame_input(0.1).jump);
    }

    #[test]
    fn a_repeating_key_acts_once() {
        let mut keyboard = Keyboard::default();
        assert_eq!(keyboard.key(KeyCode::Space, true, false), Some(Action::TogglePause));
        assert_eq!(keyboard.key(KeyCode::Space, true, false), None);
    }
}
