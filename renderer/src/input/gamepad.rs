//! Xbox-style pads. Every pad that is plugged in works.

use std::collections::{BTreeMap, HashSet};

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::Vec2;

use super::{Action, Phrase, Sticks};
use crate::Panel;

/// A stick at rest wanders within this share of its travel.
const DEAD_ZONE: f32 = 0.2;
const LOOK_DEGREES_A_SECOND: Vec2 = Vec2::new(200.0, 120.0);

#[derive(Default)]
struct Pad {
    left: Vec2,
    right: Vec2,
    held: HashSet<Button>,
    /// A tap between two frames still counts for one.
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
            actions.extend(self.handle(event.id.into(), event.event, playing));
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
    pub(crate) fn add_to(&mut self, sticks: &mut Sticks) {
        for pad in self.pads.values_mut() {
            let tapped = std::mem::take(&mut pad.tapped);
            let on = |button| pad.held.contains(&button) || tapped.contains(&button);
            let look = beyond_dead_zone(pad.right);
            sticks.stride = (sticks.stride + beyond_dead_zone(pad.left)).clamp_length_max(1.0);
            // Squaring the travel leaves most of it for fine aim.
            sticks.turn += Vec2::new(-look.x, look.y) * look.length() * LOOK_DEGREES_A_SECOND * sticks.seconds;
            sticks.rise += f32::from(on(Button::RightTrigger2)) - f32::from(on(Button::LeftTrigger2));
            sticks.fast |= on(Button::LeftThumb);
            sticks.jump |= on(Button::South);
            sticks.crouch |= on(Button::East);
            sticks.shoot |= on(Button::RightTrigger2);
            sticks.strike |= on(Button::West);
        }
    }
}

/// Nothing inside the dead zone, and from there a smooth rise to full travel.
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

    fn sticks_after(pads: &mut Gamepads, id: usize, events: &[EventType]) -> Sticks {
        events.iter().for_each(|&event| _ = pads.handle(id, event, true));
        let mut sticks = Sticks::idle(0.5);
        pads.add_to(&mut sticks);
        sticks
    }

    #[test]
    fn the_left_stick_moves_and_the_right_looks() {
        let events = [tilt(Axis::LeftStickY, 1.0), tilt(Axis::RightStickX, 1.0), press(Button::RightTrigger2)];
        let sticks = sticks_after(&mut Gamepads::default(), 0, &events);
        assert_eq!((sticks.stride, sticks.turn, sticks.shoot), (Vec2::Y, Vec2::new(-100.0, 0.0), true));
    }

    #[test]
    fn a_resting_stick_does_nothing_and_travel_starts_gently() {
        let mut pads = Gamepads::default();
        let drift = [tilt(Axis::LeftStickX, 0.12), tilt(Axis::LeftStickY, -0.12), tilt(Axis::RightStickY, 0.19)];
        assert_eq!(sticks_after(&mut pads, 0, &drift), Sticks::idle(0.5));
        let nudge = sticks_after(&mut pads, 0, &[tilt(Axis::LeftStickX, 0.24), tilt(Axis::LeftStickY, 0.0)]);
        assert!(nudge.stride.abs_diff_eq(Vec2::X * 0.05, 1e-5));
    }

    #[test]
    fn unplugging_a_pad_lets_go_of_that_pad_alone() {
        let mut pads = Gamepads::default();
        sticks_after(&mut pads, 0, &[tilt(Axis::LeftStickY, 1.0), press(Button::RightTrigger2)]);
        sticks_after(&mut pads, 1, &[press(Button::East)]);
        assert_eq!(
            sticks_after(&mut pads, 0, &[EventType::Disconnected]),
            Sticks { crouch: true, ..Sticks::idle(0.5) }
        );
        assert_eq!(sticks_after(&mut pads, 0, &[EventType::Connected]).stride, Vec2::ZERO);
    }

    #[test]
    fn the_cross_paces_a_watcher_and_speaks_for_a_player() {
        let mut pads = Gamepads::default();
        assert_eq!(pads.handle(0, press(Button::DPadUp), false), Some(Action::Faster));
        assert_eq!(pads.handle(0, press(Button::DPadUp), true), Some(Action::Say(Phrase::GoThere)));
        assert_eq!(pads.handle(0, press(Button::Start), true), Some(Action::TogglePause));
    }

    #[test]
    fn without_a_gamepad_service_nothing_happens() {
        assert_eq!(Gamepads { service: None, pads: BTreeMap::new() }.poll(false), []);
    }
}
