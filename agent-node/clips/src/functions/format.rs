//! The `format` function, which follows C's `printf`.

use super::{PureResult, too_large};
use crate::float_text::{general, scientific};
use crate::limits::MAX_VALUE_BYTES;
use crate::value::Value;

/// The largest width or precision.
const MAX_DIGITS: usize = 1000;
const DEFAULT_PRECISION: usize = 6;

/// The flags, width and precision between a `%` and its letter.
#[derive(Default)]
struct Layout {
    left: bool,
    zeros: bool,
    width: usize,
    precision: Option<usize>,
}

pub(crate) fn format(mut template: &str, arguments: &[Value]) -> PureResult<String> {
    let mut text = String::new();
    let mut arguments = arguments.iter();
    while let Some((plain, directive)) = template.split_once('%') {
        text.push_str(plain);
        let (flags, rest) =
            directive.split_at(directive.bytes().take_while(|byte| b"-.0123456789".contains(byte)).count());
        let mut rest = rest.chars();
        match rest.next().ok_or("the text ends inside a % directive")? {
            'n' => text.push('\n'),
            'r' => text.push('\r'),
            't' => text.push('\t'),
            'v' => text.push('\x0b'),
            '%' => text.push('%'),
            letter => {
                let argument = arguments.next().ok_or("there are more % directives than arguments")?;
                text.push_str(&Layout::parse(flags)?.apply(letter, argument)?);
            }
        }
        if text.len() > MAX_VALUE_BYTES {
            return Err(too_large());
        }
        template = rest.as_str();
    }
    match arguments.next() {
        Some(_) => Err("there are more arguments than % directives".to_owned()),
        None => Ok(text + template),
    }
}

impl Layout {
    fn parse(flags: &str) -> PureResult<Layout> {
        let number = |digits: &str| {
            let parsed = if digits.is_empty() { Some(0) } else { digits.parse().ok() };
            parsed.filter(|&number| number <= MAX_DIGITS).ok_or_else(|| format!("%{flags} is not a usable width"))
        };
        let sizes = flags.trim_start_matches(['-', '0']);
        let marks = &flags[..flags.len() - sizes.len()];
        let (width, precision) = sizes.split_once('.').map_or((sizes, None), |(width, rest)| (width, Some(rest)));
        let left = marks.contains('-');
        let zeros = marks.contains('0');
        Ok(Layout { left, zeros, width: number(width)?, precision: precision.map(number).transpose()? })
    }

    fn apply(&self, letter: char, value: &Value) -> PureResult<String> {
        let precision = self.precision.unwrap_or(DEFAULT_PRECISION);
        let digits = self.precision.unwrap_or(1);
        let text = match letter {
            'd' => {
                let integer = value.truncated()?;
                format!("{}{:0digits$}", if integer < 0 { "-" } else { "" }, integer.unsigned_abs())
            }
            'o' => format!("{:0digits$o}", value.truncated()?),
            'x' => format!("{:0digits$x}", value.truncated()?),
            'f' => format!("{:.precision$}", value.number()?),
            'e' => scientific(value.number()?, precision, false),
            'g' => general(value.number()?, precision.max(1)),
            's' => value.text()?.chars().take(self.precision.unwrap_or(usize::MAX)).collect(),
            'c' => character(value)?,
            _ => return Err(format!("there is no directive %{letter}")),
        };
        let zeros = self.zeros && ("feg".contains(letter) || ("dox".contains(letter) && self.precision.is_none()));
        Ok(self.pad(&text, zeros))
    }

    fn pad(&self, text: &str, zeros: bool) -> String {
        let width = self.width;
        match text.strip_prefix('-') {
            _ if self.left => format!("{text:<width$}"),
            Some(digits) if zeros => format!("-{digits:0>0$}", width.saturating_sub(1)),
            _ if zeros => format!("{text:0>width$}"),
            _ => format!("{text:>width$}"),
        }
    }
}

fn character(value: &Value) -> PureResult<String> {
    match value {
        Value::Integer(code) => Ok(char::from(*code as u8).to_string()),
        _ => Ok(value.text()?.chars().take(1).collect()),
    }
}
