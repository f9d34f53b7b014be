//! The shapes that a brain draws for the inspector.

use muss_clips::Value;
use muss_protocol::wire::{Mark, mark::Kind};

use super::words::{choose, place, unquoted};

/// Reads `circle X Z RADIUS`, `line X1 Z1 X2 Z2` or `text X Z WORD…`.
pub(crate) fn read_mark(words: &[Value]) -> Result<Mark, String> {
    let (kind, words) = choose("mark", words, &[("circle", Kind::Circle), ("line", Kind::Line), ("text", Kind::Text)])?;
    let start = place(words).map(|place| Mark { kind: kind.into(), place: Some(place.into()), ..Mark::default() });
    let mark = start.and_then(|start| match (kind, &words[2..]) {
        (Kind::Circle, [radius]) => {
            let radius = radius.as_number().map(|radius| radius as f32).filter(|radius| radius.is_finite());
            Some(Mark { radius: radius?.abs(), ..start })
        }
        (Kind::Line, end @ [_, _]) => Some(Mark { end: Some(place(end)?.into()), ..start }),
        (Kind::Text, text @ [_, ..]) => {
            let text = text.iter().map(unquoted).collect::<Vec<_>>().join(" ");
            Some(Mark { text: text.chars().take(Mark::MAX_TEXT_CHARS).collect(), ..start })
        }
        _ => None,
    });
    mark.ok_or_else(|| "a mark is circle X Z RADIUS, line X1 Z1 X2 Z2 or text X Z TEXT".into())
}
