//! CSV rows in which a user's text cannot act as a formula or a terminal escape.

use muss_files::printable;

/// One row, without its line ending. Text that a spreadsheet would take for a formula gets a `'` before it.
pub fn csv_row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let escape = |cell: &str| {
        let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && !cell.parse().is_ok_and(f64::is_finite);
        format!("{}{}", if is_formula { "'" } else { "" }, printable(cell))
    };
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells.into_iter().map(|cell| escape(cell.as_ref()))).expect("a vector takes any write");
    let bytes = writer.into_inner().expect("a vector takes any write");
    String::from_utf8_lossy(&bytes).trim_end_matches('\n').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_and_escapes_stay_text_and_numbers_stay_numbers() {
        assert_eq!(csv_row(["=1+1", "-3.5", "a,\"b\"", "\x1b[2J", "@x"]), "'=1+1,-3.5,\"a,\"\"b\"\"\",\\u{1b}[2J,'@x");
    }
}
