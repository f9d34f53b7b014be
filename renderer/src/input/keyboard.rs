//! The keyboard and the mouse. Keys go by their place, so WASD keeps its shape in every layout.

use std::collections::HashSet;

use glam::Vec2;
use winit::{event::MouseButton, keyboard::KeyCode};

use super::{Action, Phrase, Sticks};
use crate::{
    CameraMode, Overlay, Panel,
    playback::{Landmark, Seek},
};

const DEGREES_A_PIXEL: f32 = 0.15;
const ARROW_DEGREES_A_SECOND: f32 = 110.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Switch {
    Key(KeyCode),
    Mouse(MouseButton),
}

#[derive(Default)]
pub(crate) struct Keyboard {
    held: HashSet<Switch>,
    /// A tap between two frames still counts for one.
    tapped: HashSet<Switch>,
    moved: Vec2,
    wheel: f32,
}

impl Keyboard {
    pub(crate) fn key(&mut self, key: KeyCode, pressed: bool, playing: bool) -> Option<Action> {
        if self.switch(Switch::Key(key), pressed) { self.action(key, playing) } else { None }
    }

    pub(crate) fn button(&mut self, button: MouseButton, pressed: bool) {
        self.switch(Switch::Mouse(button), pressed);
    }

    /// Whether this is a new press, and no repeat.
    fn switch(&mut self, switch: Switch, pressed: bool) -> bool {
        if pressed {
            self.tapped.insert(switch);
            return self.held.insert(switch);
        }
        self.held.remove(&switch);
        false
    }

    pub(crate) fn look(&mut self, pixels: Vec2) {
        self.moved += pixels;
    }

    pub(crate) fn scroll(&mut self, notches: f32) {
        self.wheel += notches;
    }

    pub(crate) fn holds(&self, keys: &[KeyCode]) -> bool {
        keys.iter().any(|&key| self.held.contains(&Switch::Key(key)))
    }

    /// What was held and moved since the last frame.
    pub(crate) fn sticks(&mut self, seconds: f32) -> Sticks {
        use KeyCode::*;
        let tapped = std::mem::take(&mut self.tapped);
        let on = |switch| self.held.contains(&switch) || tapped.contains(&switch);
        let key = |key| on(Switch::Key(key));
        let axis = |less, more| f32::from(key(more)) - f32::from(key(less));
        let arrows = Vec2::new(axis(ArrowRight, ArrowLeft), axis(ArrowDown, ArrowUp));
        Sticks {
            seconds,
            stride: Vec2::new(axis(KeyA, KeyD), axis(KeyS, KeyW)).clamp_length_max(1.0),
            turn: arrows * ARROW_DEGREES_A_SECOND * seconds - std::mem::take(&mut self.moved) * DEGREES_A_PIXEL,
            rise: axis(KeyQ, KeyE),
            zoom: std::mem::take(&mut self.wheel),
            fast: key(ShiftLeft) || key(ShiftRight),
            jump: key(Space),
            crouch: key(KeyC),
            shoot: key(KeyF) || on(Switch::Mouse(MouseButton::Left)),
            strike: key(KeyE) || on(Switch::Mouse(MouseButton::Right)),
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
            KeyK => Action::TogglePanel(Panel::Scoreboard),
            KeyL => Action::TogglePanel(Panel::Log),
            KeyM => Action::TogglePanel(Panel::Minimap),
            KeyN => Action::TogglePanel(Panel::Names),
            KeyT => Action::TogglePanel(Panel::Toolbar),
            KeyZ => Action::Say(Phrase::Help),
            KeyG => Action::Say(Phrase::GoThere),
            KeyX => Action::Say(Phrase::Attack),
            KeyV => Action::Say(Phrase::Hold),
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
        assert!(keyboard.sticks(0.1).jump);
        assert!(!keyboard.sticks(0.1).jump);
    }

    #[test]
    fn a_repeating_key_acts_once() {
        let mut keyboard = Keyboard::default();
        assert_eq!(keyboard.key(KeyCode::Space, true, false), Some(Action::TogglePause));
        assert_eq!(keyboard.key(KeyCode::Space, true, false), None);
    }
}
