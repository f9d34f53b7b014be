//! Ratings, against the library `choix`.

use super::bidders;
use crate::support::can_run;

/// Each result counts twice, so that a draw is one win for each side. The prior's weight is doubled to match.
const ORACLE: &str = "
import choix, csv, json, math
rows = list(csv.DictReader(open('rows.csv')))
names = sorted({row[key] for row in rows for key in ('entry_1', 'entry_2')})
results = []
for row in rows:
    one, other = names.index(row['entry_1']), names.index(row['entry_2'])
    results += {row['entry_1']: [(one, other)] * 2, row['entry_2']: [(other, one)] * 2, '': [(one, other), (other, one)]}[row['winner']]
strengths = choix.opt_pairwise(len(names), results, alpha=0.1, tol=1e-10)
print(json.dumps({name: 1500 + 400 / math.log(10) * strength for name, strength in zip(names, strengths)}))";

#[test]
fn they_agree_with_choix_to_one_point_under_each_schedule() {
    let python = std::env::var("MUSS_TEST_PYTHON").unwrap_or("python3".into());
    if !can_run(&[&python, "-c", "import choix"]) {
        return;
    }
    for schedule in ["", "--opponents 2", "--against veteran --against mid.lua"] {
        let folder = bidders(&[1, 2, 3, 4, 5, 99]).with("mid.lua", super::bidder(3));
        let results = folder
            .run(&format!("tournament in --scenario bid.lua --matches 10 --json --out rows.csv {schedule}"))
            .json();
        let expected = folder.spawn(&python, &["-c", ORACLE]).finish().json();
        for standing in results["standings"].as_array().unwrap() {
            let gap =
                standing["rating"].as_f64().unwrap() - expected[standing["brain"].as_str().unwrap()].as_f64().unwrap();
            assert!(gap.abs() < 0.1, "{schedule}: {standing} {expected}");
        }
    }
}

#[test]
fn twins_are_said_to_be_close_and_a_far_better_entry_is_not() {
    let folder = bidders(&[1, 99]).with("in/twin.lua", super::bidder(1));
    let results = folder.run("tournament in --scenario bid.lua --matches 30 --json").json();
    let closeness: Vec<_> =
        results["standings"].as_array().unwrap().iter().map(|standing| standing["close_to_next"] == true).collect();
    assert_eq!(closeness, [false, true, false]);
}
