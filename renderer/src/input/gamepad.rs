//! Xbox-style pads. Every pad that is plugged in works.

use std::collections::{BTreeMap, HashSet};

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;

use super::{Action, FrameInput, Phrase};
use crate::Panel;

/// A stick at rest can drift by this fraction of its range.
const DEAD_ZONE: f32 = 0.2;
const LOOK_DEGREES_A_SECOND: Vec2 = Vec2::new(200.0, 120.0);

#[derive(Default)]
struct Pad {
    left: Vec2,
    right: Vec2,
    held: HashSet<Button>,
    /// Pressed since the last frame. A tap that ends between two frames still counts as held for one.
    tapped: HashSet<Button>,
}

#[derive(Default)]
pub(crate) struct Gamepads {
    service: Option<Gilrs>,
    pads: BTreeMap<usize, Pad>,
}

impl Gamepads {
    pub(crate) fn start() -> Self {
        let service = Gilrs::new().inspect_err(|error| tracing::info!("gamepads are off: {error}")).ok();
        Self { service, pads: BTreeMap::new() }
    }

    /// The presses since the last call.
    pub(crate) fn poll(&mut self, playing: bool) -> Vec<Action> {
        let mut actions = Vec::new();
        while let Some(event) = self.service.as_mut().and_then(Gilrs::next_event) {
            if let Some(action) = self.handle(event.id.into(), event.event, playing) {
                actions.push(action);
            }
        }
        actions
    }

    fn handle(&mut self, id: usize, event: EventType, playing: bool) -> Option<Action> {
        let pad = self.pads.entry(id).or_default();
        match event {
            EventType::AxisChanged(Axis::LeftStickX, value, _) => pad.left.x = value,
            EventType::AxisChanged(Axis::LeftStickY, value, _) => pad.left.y = value,
            EventType::AxisChanged(Axis::RightStickX, value, _) => pad.right.x = value,
            EventType::AxisChanged(Axis::RightStickY, value, _) => pad.right.y = value,
            EventType::ButtonPressed(button, _) => {
                pad.held.insert(button);
                pad.tapped.insert(button);
                return action(button, playing);
            }
            EventType::ButtonReleased(button, _) => _ = pad.held.remove(&button),
            EventType::Disconnected => _ = self.pads.remove(&id),
            _ => {}
        }
        None
    }

    /// Adds what the pads hold to what the keyboard does.
    pub(crate) fn add_to(&mut self, input: &mut FrameInput) {
        for pad in self.pads.values_mut() {
            let tapped = std::mem::take(&mut pad.tapped);
            let on = |button| pad.held.contains(&button) || tapped.contains(&button);
            let look = beyond_dead_zone(pad.right);
            input.stride = (input.stride + beyond_dead_zone(pad.left)).clamp_length_max(1.0);
            // The response is squared, so that most of the stick's range serves for fine aiming.
            input.turn += Vec2::new(-look.x, look.y) * look.length() * LOOK_DEGREES_A_SECOND * input.seconds;
            input.rise += f32::from(on(Button::RightTrigger2)) - f32::from(on(Button::LeftTrigger2));
            input.fast |= on(Button::LeftThumb);
            input.jump |= on(Button::South);
            input.crouch |= on(Button::East);
            input.shoot |= on(Button::RightTrigger2);
            input.strike |= on(Button::West);
        }
    }
}

/// Returns zero inside the dead zone, and rises linearly from its edge to the stick's full range.
fn beyond_dead_zone(stick: Vec2) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length().min(1.0) - DEAD_ZONE) / (1.0 - DEAD_ZONE)).max(0.0)
}

fn action(button: Button, playing: bool) -> Option<Action> {
    Some(match (button, playing) {
        (Button::Start, _) => Action::TogglePause,
        (Button::Select, _) => Action::TogglePanel(Panel::Help),
        (Button::North, _) => Action::NextCamera,
        (Button::LeftTrigger, _) => Action::SelectPrevious,
        (Button::RightTrigger, _) => Action::SelectNext,
        (Button::South, false) => Action::Step,
        (Button::East, false) => Action::Dismiss,
        (Button::West, false) => Action::TogglePanel(Panel::Brain),
        (Button::DPadUp, false) => Action::Faster,
        (Button::DPadDown, false) => Action::Slower,
        (Button::DPadUp, true) => Action::Say(Phrase::GoThere),
        (Button::DPadDown, true) => Action::Say(Phrase::Hold),
        (Button::DPadLeft, true) => Action::Say(Phrase::Help),
        (Button::DPadRight, true) => Action::Say(Phrase::Attack),
        (Button::LeftTrigger2, true) => Action::Act(None),
        (Button::RightThumb, true) => Action::ChooseNextAct,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tilt(axis: Axis, value: f32) -> EventType {
        EventType::AxisChanged(axis, value, Button::South.to_nec().unwrap())
    }

    fn press(button: Button) -> EventType {
        EventType::ButtonPressed(button, button.to_nec().unwrap())
    }

    fn input_after(pads: &mut Gamepads, id: usize, events: &[EventType]) -> FrameInput {
        for &event in events {
            pads.handle(id, event, true);
        }
        let mut input = FrameInput::idle(0.5);
        pads.add_to(&mut input);
        input
    }

    #[test]
    fn the_left_stick_moves_and_the_right_looks() {
        let events = [tilt(Axis::LeftStickY, 1.0), tilt(Axis::RightStickX, 1.0), press(Button::RightTrigger2)];
        let input = input_after(&mut Gamepads::default(), 0, &events);
        assert_eq!((input.stride, input.turn, input.shoot), (Vec2::Y, Vec2::new(-100.0, 0.0), true));
    }

    #[test]
    fn a_resting_stick_does_nothing_and_travel_starts_gently() {
        let mut pads = Gamepads::default();
        let drift = [tilt(Axis::LeftStickX, 0.12), tilt(Axis::LeftStickY, -0.12), tilt(Axis::RightStickY, 0.19)];
        assert_eq!(input_after(&mut pads, 0, &drift), FrameInput::idle(0.5));
        let nudge = input_after(&mut pads, 0, &[tilt(Axis::LeftStickX, 0.24), tilt(Axis::LeftStickY, 0.0)]);
        assert!(nudge.stride.abs_diff_eq(Vec2::X * 0.05, 1e-5));
    }

    #[test]
    fn unplugging_a_pad_lets_go_of_that_pad_alone() {
        let mut pads = Gamepads::default();
        input_after(&mut pads, 0, &[tilt(Axis::LeftStickY, 1.0), press(Button::RightTrigger2)]);
        input_after(&mut pads, 1, &[press(Button::East)]);
        assert_eq!(
            input_after(&mut pads, 0, &[EventType::Disconnected]),
            FrameInput { crouch: true, ..FrameInput::idle(0.5) }
        );
        assert_eq!(input_after(&mut pads, 0, &[EventType::Connected]).stride, Vec2::ZERO);
    }

    #[test]
    fn the_d_pad_sets_the_speed_for_a_spectator_and_speaks_for_a_player() {
        let mut pads = Gamepads::default();
        assert_eq!(pads.handle(0, press(Button::DPadUp), false), Some(Action::Faster));
        assert_eq!(pads.handle(0, press(Button::DPadUp), true), Some(Action::Say(Phrase::GoThere)));
        assert_eq!(pads.handle(0, press(Button::Start), true), Some(Action::TogglePause));
    }

    #[test]
    fn only_a_player_chooses_and_uses_a_games_actions() {
        let mut pads = Gamepads::default();
        assert_eq!(pads.handle(0, press(Button::RightThumb), true), Some(Action::ChooseNextAct));
        assert_eq!(pads.handle(0, press(Button::LeftTrigger2), true), Some(Action::Act(None)));
        assert_eq!(pads.handle(0, press(Button::LeftTrigger2), false), None);
    }

    #[test]
    fn without_a_gamepad_service_nothing_happens() {
        assert_eq!(Gamepads { service: None, pads: BTreeMap::new() }.poll(false), []);
    }
}
