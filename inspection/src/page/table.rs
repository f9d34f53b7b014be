//! Rows by tick, stored by column so that they compress well. `script/table.mjs` turns them back into rows.

use std::collections::HashMap;

use muss_files::printable;
use serde::Serialize;
use serde_json::Value;

pub(super) enum Cell {
    /// A whole number of steps, with the steps in one unit. It is stored as its difference from the row before.
    Measure(i64, u32),
    /// Any value. Each is stored once, and rows hold its index.
    Shared(Value),
}

impl Cell {
    pub(super) fn rounded(number: f32, steps_per_unit: u32) -> Self {
        // A damaged recording may hold any number, and differences of these must not overflow.
        let steps = (f64::from(number) * f64::from(steps_per_unit)).round() as i32;
        Self::Measure(steps.into(), steps_per_unit)
    }

    pub(super) fn whole(number: u32) -> Self {
        Self::Measure(number.into(), 1)
    }

    pub(super) fn shared(value: impl Into<Value>) -> Self {
        Self::Shared(value.into())
    }

    pub(super) fn text(text: &str) -> Self {
        Self::shared(printable(text))
    }

    pub(super) fn texts(texts: &[String]) -> Self {
        Self::Shared(texts.iter().map(|text| printable(text)).collect())
    }
}

/// What all the tables of a page hold.
#[derive(Default)]
pub(super) struct Size {
    pub rows: usize,
    pub text_bytes: usize,
}

/// Every row of a table has the same columns, in the same order.
#[derive(Clone, Default, Serialize)]
pub(super) struct Table {
    columns: Vec<Column>,
}

impl Table {
    pub(super) fn push<const N: usize>(&mut self, tick: u32, row: [(&'static str, Cell); N], size: &mut Size) {
        size.rows += 1;
        for (index, (name, cell)) in [("tick", Cell::whole(tick))].into_iter().chain(row).enumerate() {
            if index == self.columns.len() {
                self.columns.push(Column { name, ..Column::default() });
            }
            self.columns[index].push(cell, size);
        }
    }

    /// Leaves out a row that differs from the last one only in its tick.
    pub(super) fn push_change<const N: usize>(&mut self, tick: u32, row: [(&'static str, Cell); N], size: &mut Size) {
        let mut pairs = self.columns.iter().skip(1).zip(&row);
        if self.columns.is_empty() || pairs.any(|(column, (_, cell))| !column.ends_with(cell)) {
            self.push(tick, row, size);
        }
    }
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Column {
    name: &'static str,
    numbers: Vec<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps_per_unit: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shared: Vec<Value>,
    #[serde(skip)]
    indices: HashMap<Value, usize>,
    /// The last row's steps, or the index of its value.
    #[serde(skip)]
    last: i64,
}

impl Column {
    fn push(&mut self, cell: Cell, size: &mut Size) {
        match cell {
            Cell::Measure(steps, steps_per_unit) => {
                self.steps_per_unit = Some(steps_per_unit);
                self.numbers.push(steps - self.last);
                self.last = steps;
            }
            Cell::Shared(value) => {
                let index = *self.indices.entry(value).or_insert_with_key(|value| {
                    size.text_bytes += value.to_string().len();
                    self.shared.push(value.clone());
                    self.shared.len() - 1
                });
                self.last = index as i64;
                self.numbers.push(self.last);
            }
        }
    }

    fn ends_with(&self, cell: &Cell) -> bool {
        match cell {
            Cell::Measure(steps, _) => *steps == self.last,
            Cell::Shared(value) => self.shared[self.last as usize] == *value,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_table_keeps_differences_and_each_text_once_and_no_row_that_repeats() {
        let mut table = Table::default();
        let mut size = Size::default();
        for (tick, x, goal) in [(0, 1.0, "hold"), (3, 1.004, "hold"), (6, 0.75, "flee"), (9, 0.75, "hold")] {
            table.push_change(tick, [("x", Cell::rounded(x, 100)), ("goal", Cell::text(goal))], &mut size);
        }
        let columns = json!([
            { "name": "tick", "numbers": [0, 6, 3], "stepsPerUnit": 1 },
            { "name": "x", "numbers": [100, -25, 0], "stepsPerUnit": 100 },
            { "name": "goal", "numbers": [0, 1, 0], "shared": ["hold", "flee"] },
        ]);
        assert_eq!(json!(table)["columns"], columns);
        assert_eq!((size.rows, size.text_bytes), (3, 12));
    }

    #[test]
    fn no_number_overflows() {
        let mut table = Table::default();
        for x in [f32::MAX, f32::NEG_INFINITY, f32::NAN] {
            table.push(0, [("x", Cell::rounded(x, 100))], &mut Size::default());
        }
        assert_eq!(table.columns[1].numbers.iter().sum::<i64>(), 0);
    }
}
