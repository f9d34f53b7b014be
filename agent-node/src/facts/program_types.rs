//! The types of a program's `know`, in TypeScript and in Python.

use std::fmt::Write;

use super::{
    FactKind,
    spec::{Shape, Slot, SlotKind, key_for},
};

/// How one language writes types.
struct Syntax {
    text: &'static str,
    number: &'static str,
    boolean: &'static str,
    nothing: &'static str,
    anything: &'static str,
    list: fn(&str) -> String,
    /// A map with text for keys.
    map: fn(&str) -> String,
    /// Takes its name and its fields.
    record: fn(&str, &[Field]) -> String,
}

struct Field {
    key: String,
    kind: String,
    meaning: &'static str,
}

const TYPESCRIPT: Syntax = Syntax {
    text: "string",
    number: "number",
    boolean: "boolean",
    nothing: "null",
    anything: "any",
    list: |item| format!("{item}[]"),
    map: |value| format!("Record<string, {value}>"),
    record: |name, fields| {
        let mut text = format!("\nexport interface {name} {{\n");
        for Field { key, kind, meaning } in fields {
            if !meaning.is_empty() {
                writeln!(text, "  /** {meaning} */").ok();
            }
            writeln!(text, "  {key}: {kind};").ok();
        }
        text + "}\n"
    },
};

pub(crate) fn typescript_types() -> String {
    let start = "// What a program reads at each turn to decide. Units are metres, seconds and degrees.\n\n\
        export type Term = (string | number | boolean | Term)[];\n";
    start.to_owned() + &TYPESCRIPT.records()
}

impl Syntax {
    /// Each comes after those that it uses, except that an element holds elements.
    fn records(&self) -> String {
        let field = |key: &str, kind: String, meaning| Field { key: key.into(), kind, meaning };
        let element = [
            field("name", self.text.into(), ""),
            field("text", self.text.into(), ""),
            field("attributes", (self.map)(self.text), ""),
            field("children", (self.list)("Element"), ""),
        ];
        let mut text = (self.record)("Element", &element);
        let mut know = Vec::new();
        for &kind in FactKind::ALL {
            let spec = kind.spec();
            let Some(type_in_know) = self.type_of_fact(kind) else { continue };
            know.push(field(spec.key, type_in_know, spec.meaning));
            if matches!(spec.shape, Shape::One | Shape::Optional | Shape::Many) {
                let slot = |slot: &Slot| field(&key_for(slot.name), self.type_of_slot(slot), slot.meaning);
                let mut fields: Vec<_> = spec.slots.iter().map(slot).collect();
                if kind == FactKind::Message {
                    fields.push(field("parameters", (self.map)(self.text), "each KQML parameter, without its colon"));
                }
                text += &(self.record)(&record_name(kind), &fields);
            }
        }
        know.push(field(
            "text",
            self.optional(self.text),
            "The same in sentences, once the program has asked for that",
        ));
        text + &(self.record)("Know", &know)
    }

    fn type_of_fact(&self, kind: FactKind) -> Option<String> {
        Some(match kind.spec().shape {
            Shape::Flag => self.boolean.into(),
            Shape::Bare => self.type_of_slot(&kind.slots()[0]),
            Shape::One => record_name(kind),
            Shape::Optional => self.optional(&record_name(kind)),
            Shape::Many => (self.list)(&record_name(kind)),
            Shape::Terms(_) => (self.list)("Term"),
            Shape::ByName(_) => (self.map)(&(self.list)(self.number)),
            Shape::NumberByName(_) => (self.map)(self.number),
            Shape::Published(_) => (self.map)(self.anything),
            Shape::MessagePart(_) => return None,
        })
    }

    fn type_of_slot(&self, slot: &Slot) -> String {
        let kind = match slot.kind {
            SlotKind::Text if slot.name == "element" => "Element",
            SlotKind::Text => self.text,
            SlotKind::Number => self.number,
            SlotKind::Boolean => self.boolean,
            SlotKind::Numbers => &(self.list)(self.number),
            SlotKind::Texts => &(self.list)(self.text),
            SlotKind::Term => "Term",
        };
        if slot.is_optional { self.optional(kind) } else { kind.into() }
    }

    fn optional(&self, kind: &str) -> String {
        format!("{kind} | {}", self.nothing)
    }
}

/// `Enemy` for the fact `enemy`. `Self` would be taken for Python's own.
fn record_name(kind: FactKind) -> String {
    // TypeScript has an `Object` of its own.
    if kind == FactKind::Object {
        return "GameObject".into();
    }
    format!("{kind:?}")
}

#[cfg(test)]
mod tests {
    use super::*;

    const PYTHON: Syntax = Syntax {
        text: "str",
        number: "float",
        boolean: "bool",
        nothing: "None",
        anything: "Any",
        list: |item| format!("list[{item}]"),
        map: |value| format!("dict[str, {value}]"),
        record: |name, fields| {
            // `from` is a keyword, so a class cannot have it as a field.
            if fields.iter().any(|field| field.key == "from") {
                let entries: Vec<_> = fields.iter().map(|field| format!("\"{}\": {}", field.key, field.kind)).collect();
                return format!("\n\n{name} = TypedDict(\"{name}\", {{{}}})\n", entries.join(", "));
            }
            let lines: String = fields.iter().map(|field| format!("    {}: {}\n", field.key, field.kind)).collect();
            format!("\n\nclass {name}(TypedDict):\n{lines}")
        },
    };

    #[test]
    fn the_python_package_has_these_types() {
        let types = PYTHON.records();
        let package = include_str!("../../../clients/python/src/muss/know.py");
        assert!(package.ends_with(&types), "end clients/python/src/muss/know.py with:\n{types}");
    }
}
