//! FIPA's times, which are written `YYYYMMDDThhmmssmmm`. After a `+` they count from now.

use std::ops::Range;

const DAY: u64 = 86_400_000;
/// Where each field's digits are, and its unit in milliseconds. As in JADE, a month has 30 days and a year 365.
const FIELDS: [(Range<usize>, u64); 7] = [
    (0..4, 365 * DAY),
    (4..6, 30 * DAY),
    (6..8, DAY),
    (9..11, 3_600_000),
    (11..13, 60_000),
    (13..15, 1000),
    (15..18, 1),
];
const LENGTH: usize = 18;
/// Where the `T` is.
const SEPARATOR: usize = 8;
/// The year has four digits.
const MAX_MILLISECONDS: u64 = 9999 * 365 * DAY;

/// Whether the text is such a time, relative or not.
pub fn is_date(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let digits = unsigned.strip_suffix(|zone: char| zone.is_ascii_alphabetic()).unwrap_or(unsigned);
    let fits = |(index, byte): (usize, u8)| {
        if index == SEPARATOR { byte.eq_ignore_ascii_case(&b'T') } else { byte.is_ascii_digit() }
    };
    digits.len() == LENGTH && digits.bytes().enumerate().all(fits)
}

/// 5.0 for `+00000000T000005000`, and `None` for anything but a relative time.
pub fn relative_seconds(text: &str) -> Option<f64> {
    let digits = text.strip_prefix(['+', '-']).filter(|_| is_date(text))?;
    let mut milliseconds = 0;
    for (place, unit) in FIELDS {
        milliseconds += digits[place].parse::<u64>().ok()? * unit;
    }
    let seconds = milliseconds as f64 / 1000.0;
    Some(if text.starts_with('-') { -seconds } else { seconds })
}

/// `+00000000T000005000` for 5.0. A time in the past is written as now.
pub fn relative_time(seconds: f64) -> String {
    let mut milliseconds = ((seconds * 1000.0).round() as u64).min(MAX_MILLISECONDS);
    let mut text = String::from("+");
    for (place, unit) in FIELDS {
        text += &format!("{:0width$}", milliseconds / unit, width = place.len());
        milliseconds %= unit;
        if place.end == SEPARATOR {
            text.push('T');
        }
    }
    text
}
