//! The cells of a row, as a batch or a spreadsheet has written them.

/// What spreadsheets put between cells.
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// The separator of a header, whose first heading is a plain word.
pub(crate) fn separator_in(header: &str) -> u8 {
    header.bytes().find(|byte| SEPARATORS.contains(byte)).unwrap_or(b',')
}

/// Whether a line has only empty cells, or only names the separator for Excel.
pub(crate) fn is_blank(line: &str) -> bool {
    let is_filler = |byte: u8| SEPARATORS.contains(&byte) || b" \"\x1a".contains(&byte);
    line.strip_prefix("sep=").unwrap_or(line).bytes().all(is_filler)
}

pub(crate) fn split(line: &str, separator: u8) -> Vec<String> {
    // Making a reader takes far longer than splitting a row.
    if !line.contains('"') {
        return line.split(char::from(separator)).map(Into::into).collect();
    }
    let mut reader = csv::ReaderBuilder::new().has_headers(false).delimiter(separator).from_reader(line.as_bytes());
    reader.records().flatten().next().unwrap_or_default().iter().map(Into::into).collect()
}

/// Reads a number with a decimal point or a decimal comma.
pub(crate) fn number(cell: &str) -> Option<f64> {
    cell.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether a spreadsheet may have turned the cell that was `written` into the one that is `found`.
pub(crate) fn is_same(found: &str, written: &str) -> bool {
    if let (Ok(found), Ok(written)) = (found.parse::<u64>(), written.parse::<u64>()) {
        return found == written;
    }
    let is_truth_value = ["true", "false"].contains(&written);
    found.trim().trim_start_matches('\'') == written.trim().trim_start_matches('\'')
        || (is_truth_value && found.eq_ignore_ascii_case(written))
        || number(found).is_some_and(|found| Some(found) == number(written))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_the_same_in_a_spreadsheets_spelling_and_in_no_other() {
        for (found, written) in [("0,5", "0.50"), ("TRUE", "true"), ("=a", "'=a"), ("12,0", "12")] {
            assert!(is_same(found, written), "{found}");
        }
        for (found, written) in [("5", "0.5"), ("Blue", "blue"), ("", "0"), ("9007199254740993", "9007199254740992")] {
            assert!(!is_same(found, written), "{found}");
        }
    }
}
