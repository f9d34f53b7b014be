//! `know.text`: the facts in plain sentences, for a language model or a person to read.

use muss_clips::Value;

use crate::facts::{Datum, FactKind, Facts, Shape, Slot};

/// A line for each fact that holds, with its meaning from the table of facts.
pub(super) fn describe(facts: &Facts) -> String {
    let mut lines = vec!["This is what the agent knows. Units are metres, seconds and degrees.".to_owned()];
    for &kind in FactKind::ALL.iter().filter(|&&kind| facts.has(kind)) {
        let spec = kind.spec();
        let all: Vec<_> = facts.of_kind(kind).map(|values| describe_one(kind, values)).collect();
        let meaning = spec.meaning.replace('`', "");
        match spec.shape {
            Shape::Flag => lines.push(format!("{meaning}.")),
            Shape::Bare | Shape::One | Shape::Optional => lines.push(format!("{meaning} ({}): {}.", spec.key, all[0])),
            Shape::Many | Shape::Terms(_) | Shape::ByName(_) | Shape::NumberByName(_) | Shape::Published(_) => {
                lines.push(format!("{meaning} ({}):", spec.key));
                lines.extend(all.iter().map(|one| format!("- {one}.")));
            }
            Shape::MessagePart(_) => {}
        }
    }
    let is_lacking = |kind: &&FactKind| !facts.has(**kind) && !matches!(kind.spec().shape, Shape::MessagePart(_));
    let lacking: Vec<_> = FactKind::ALL.iter().filter(is_lacking).map(|kind| kind.spec().key).collect();
    lines.push(format!("These are false or empty: {}.", lacking.join(", ")));
    lines.join("\n")
}

fn describe_one(kind: FactKind, values: &[Value]) -> String {
    if kind.slots().is_empty() {
        return values.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
    }
    // A message's whole text would only repeat its other slots.
    let is_shown = |slot: &Slot| kind != FactKind::Message || !["text", "element", "number"].contains(&slot.name);
    let slots = kind.slots().iter().zip(values).filter(|(slot, _)| is_shown(slot));
    let phrases = slots.filter_map(|(slot, value)| phrase(slot.name, slot.read(value)));
    phrases.collect::<Vec<_>>().join(", ")
}

fn phrase(name: &str, datum: Datum) -> Option<String> {
    let tenths = |number: f64| ((10.0 * number).round() / 10.0 + 0.0).to_string();
    let value = match datum {
        Datum::Nothing => return None,
        Datum::Boolean(true) => return Some(name.into()),
        Datum::Boolean(false) => return Some(format!("not {name}")),
        Datum::Text(text) => text.replace(char::is_control, " "),
        Datum::Number(number) => tenths(number),
        Datum::Numbers(numbers) => numbers.into_iter().map(tenths).collect::<Vec<_>>().join(" by "),
        Datum::Texts(texts) if texts.is_empty() => return None,
        Datum::Texts(texts) => texts.join(" and ").replace(char::is_control, " "),
        Datum::Term(term) => term.to_string(),
    };
    Some(format!("{name} {value}"))
}
