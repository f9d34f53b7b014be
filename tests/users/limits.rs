//! `docs/limits.md` and the constants that it names agree.

use std::{fs, path::Path};

/// Reads the first number in a cell of the table, such as `1,200 bytes` or `4 MiB`.
fn documented_value(cell: &str) -> f64 {
    let mut words = cell.split_whitespace();
    let number: f64 = words.next().unwrap().replace(',', "").parse().unwrap();
    let shift = ["KiB", "MiB", "GiB"].iter().position(|unit| cell.contains(unit)).map_or(0, |unit| 10 * (unit + 1));
    number * (1_u64 << shift) as f64
}

/// Finds the value of `CONSTANT` or `CONSTANT.field` in Rust source. It may be written as a number, as `N << M`, or as
/// the last number of a range or a call.
fn value_in_source(source: &str, name: &str) -> Option<f64> {
    let (constant, field) = name.split_once('.').unwrap_or((name, ""));
    let value = source.split(&format!("const {constant}:")).nth(1)?.split_once(" = ")?.1.split(';').next()?;
    let value =
        if field.is_empty() { value } else { value.split(&format!("{field}:")).nth(1)?.split([',', '}']).next()? };
    let value = value.rsplit(['=', '(']).next()?.replace(['_', ' ', ')'], "");
    let (number, shift) = value.split_once("<<").unwrap_or((&value, "0"));
    Some(number.parse::<f64>().ok()? * (1_u64 << shift.parse::<u32>().ok()?) as f64)
}

#[test]
fn each_listed_limit_has_the_value_of_its_constant() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let page = fs::read_to_string(docs.join("limits.md")).unwrap();
    let rows: Vec<_> = page.lines().filter(|line| line.starts_with('|') && line.contains("](../")).collect();
    assert!(rows.len() > 80);
    let disagrees = |row: &&str| {
        let (name, file) = row.split("[`").nth(1).unwrap().split_once("`](").unwrap();
        let source = fs::read_to_string(docs.join(file.split(')').next().unwrap())).unwrap_or_default();
        value_in_source(&source, name) != Some(documented_value(row.split('|').nth(2).unwrap()))
    };
    assert_eq!(rows.into_iter().filter(disagrees).collect::<Vec<_>>(), [""; 0]);
}
