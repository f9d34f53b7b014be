//! Writes floats as C's `printf` does with `%e` and `%g`.

/// The digits and the exponent of a number, rounded to so many decimals. Infinity and NaN have neither.
fn split_exponent(number: f64, decimals: usize) -> Option<(String, i32)> {
    let text = format!("{number:.decimals$e}");
    let (digits, exponent) = text.split_once('e')?;
    Some((digits.to_owned(), exponent.parse().ok()?))
}

pub(crate) fn scientific(number: f64, decimals: usize, trim: bool) -> String {
    match split_exponent(number, decimals) {
        Some((digits, exponent)) => format!("{}e{exponent:+03}", if trim { without_zeros(&digits) } else { &digits }),
        None => number.to_string().to_lowercase(),
    }
}

/// `%g`: plain or scientific, whichever suits the number's size.
pub(crate) fn general(number: f64, significant: usize) -> String {
    match split_exponent(number, significant - 1) {
        Some((_, exponent)) if (-4..significant as i32).contains(&exponent) => {
            let decimals = (significant as i32 - 1 - exponent) as usize;
            without_zeros(&format!("{number:.decimals$}")).to_owned()
        }
        _ => scientific(number, significant - 1, true),
    }
}

fn without_zeros(digits: &str) -> &str {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}
