//! The table of facts for people and for editors.

use std::fmt::Write;

use super::{
    FactKind,
    spec::{FactSpec, Shape, Slot, SlotKind, key_for},
};

/// Marks what a rule file gets only in version 2.
#[cfg(test)]
fn version_mark(since: u32) -> &'static str {
    if since > 1 { "²" } else { "" }
}

/// The manual's table of facts.
#[cfg(test)]
fn facts_as_markdown() -> String {
    let mut table = String::from("| In `know` | In rules and trees | Is | Slots |\n|---|---|---|---|\n");
    for FactSpec { name, key, shape, since, meaning, slots } in FactKind::ALL.iter().map(|kind| kind.spec()) {
        let fields = match shape {
            Shape::Flag => String::new(),
            Shape::Terms(fields)
            | Shape::ByName(fields)
            | Shape::NumberByName(fields)
            | Shape::Published(fields)
            | Shape::MessagePart(fields) => format!(" {fields}"),
            Shape::Bare | Shape::One | Shape::Optional | Shape::Many => " …".into(),
        };
        let slots: Vec<_> = slots.iter().map(slot_as_markdown).collect();
        let mark = version_mark(*since);
        writeln!(table, "| `{key}` | `({name}{fields})`{mark} | {meaning} | {} |", slots.join(", ")).ok();
    }
    table
}

#[cfg(test)]
fn slot_as_markdown(Slot { name, since, meaning, .. }: &Slot) -> String {
    let note = if meaning.is_empty() { String::new() } else { format!(" ({meaning})") };
    format!("`{name}`{}{note}", version_mark(*since))
}

/// The classes for `know`, in the annotations of the Lua language server.
pub(crate) fn lua_annotations() -> String {
    let mut know = String::from("---@class muss.Know\n");
    let mut classes = String::new();
    for kind in FactKind::ALL {
        let FactSpec { key, shape, meaning, slots, .. } = kind.spec();
        let class = class_of(*kind);
        let field = match shape {
            Shape::Flag => " boolean".into(),
            Shape::Bare => format!(" {}", lua_type(&slots[0])),
            Shape::One => format!(" {class}"),
            Shape::Optional => format!("? {class}"),
            Shape::Many => format!(" {class}[]"),
            Shape::Terms(_) => " muss.Term[]".into(),
            Shape::ByName(_) => " table<string, number[]>".into(),
            Shape::NumberByName(_) => " table<string, number>".into(),
            Shape::Published(_) => " table<string, any>".into(),
            Shape::MessagePart(_) => continue,
        };
        writeln!(know, "---@field {key}{field} {meaning}").ok();
        if matches!(shape, Shape::One | Shape::Optional | Shape::Many) {
            write!(classes, "\n---@class {class}\n{}", slots.iter().map(lua_field).collect::<String>()).ok();
        }
    }
    know + &classes
}

/// `muss.Self` for the fact `self`.
fn class_of(kind: FactKind) -> String {
    // A scenario's annotations have classes of these names.
    if matches!(kind, FactKind::Level | FactKind::Object | FactKind::Zone) {
        return format!("muss.Known{kind:?}");
    }
    let (first, rest) = kind.name().split_at(1);
    format!("muss.{}{}", first.to_ascii_uppercase(), key_for(rest))
}

fn lua_field(slot: &Slot) -> String {
    let optional = if slot.is_optional { "?" } else { "" };
    let line = format!("---@field {}{optional} {} {}", key_for(slot.name), lua_type(slot), slot.meaning);
    format!("{}\n", line.trim_end())
}

fn lua_type(slot: &Slot) -> &'static str {
    match slot.kind {
        SlotKind::Text if slot.name == "element" => "muss.Element",
        SlotKind::Text => "string",
        SlotKind::Number => "number",
        SlotKind::Boolean => "boolean",
        SlotKind::Numbers => "number[]",
        SlotKind::Texts => "string[]",
        SlotKind::Term => "muss.Term",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_this_table() {
        let table = facts_as_markdown();
        assert!(include_str!("../../../docs/minds.md").contains(&table), "put this in docs/minds.md:\n{table}");
    }

    #[test]
    fn slots_of_later_versions_come_last_and_fit_in_an_interest() {
        for kind in FactKind::ALL {
            assert!(kind.slots().is_sorted_by_key(|slot| slot.since) && kind.slots().len() < 31, "{kind:?}");
        }
    }
}
