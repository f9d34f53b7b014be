//! What the results of many matches show.

/// The 95% Wilson interval of a share of `wins` in `matches`, to four decimal places.
pub fn wilson_interval(wins: u64, matches: u64) -> [f64; 2] {
    const Z: f64 = 1.959_964;
    if matches == 0 {
        return [0.0, 1.0];
    }
    let wins = wins as f64;
    let matches = matches as f64;
    let spread = Z * (wins * (matches - wins) / matches + Z * Z / 4.0).sqrt();
    // Adding zero turns -0 into 0.
    [-spread, spread].map(|spread| ((wins + Z * Z / 2.0 + spread) / (matches + Z * Z) * 1e4).round() / 1e4 + 0.0)
}

/// A share with its interval, as in `71.0% (61.5 to 79.0)`.
pub fn format_share(wins: u64, matches: u64) -> String {
    let [low, high] = wilson_interval(wins, matches).map(|bound| bound * 100.0);
    format!("{:.1}% ({low:.1} to {high:.1})", 100.0 * wins as f64 / matches.max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_intervals_are_the_published_ones() {
        // Newcombe (1998), "Two-sided confidence intervals for the single proportion", table I.
        assert_eq!(wilson_interval(81, 263), [0.2553, 0.3662]);
        assert_eq!(wilson_interval(0, 20), [0.0, 0.1611]);
        assert_eq!(wilson_interval(1, 29), [0.0061, 0.1718]);
    }
}
