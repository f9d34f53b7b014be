//! The sticks and buttons, as rules and trees give them.

use muss_clips::Value;
use muss_protocol::Command;

pub(crate) const STICKS: [&str; 8] = ["forward", "right", "look", "pitch", "jump", "crouch", "shoot", "strike"];

/// Takes a value for each of [`STICKS`]. `nil` is the same as none.
pub(crate) fn read_sticks(values: [Option<&Value>; 8]) -> Result<Command, String> {
    let given = |index: usize| values[index].filter(|value| value.as_text() != Some("nil"));
    let stick = |index| {
        let read = |value: &Value| value.as_number().map(|number| number as f32).filter(|number| number.is_finite());
        let wrong = |value| format!("{} is a number, and not {value}", STICKS[index]);
        given(index).map(|value| read(value).ok_or_else(|| wrong(value))).transpose()
    };
    let button = |index| {
        let wrong = |value| format!("{} is TRUE or FALSE, and not {value}", STICKS[index]);
        given(index).map_or(Ok(false), |value| super::words::truth(value).ok_or_else(|| wrong(value)))
    };
    Ok(Command {
        forward: stick(0)?.unwrap_or(0.0),
        right: stick(1)?.unwrap_or(0.0),
        look: stick(2)?,
        pitch: stick(3)?.unwrap_or(0.0),
        jump: button(4)?,
        crouch: button(5)?,
        shoot: button(6)?,
        strike: button(7)?,
    })
}
