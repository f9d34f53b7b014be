//! `muss think`

use clap::Args;
use muss::{Error, catalogue};
use muss_agent::{CLASSIC_FACTS, Thought, think_once};
use muss_files::printable;
use muss_protocol::Brain;
use serde_json::json;

use crate::terminal::{csv_row, print, print_json, tell};

/// Make one decision: load CLIPS rules, reset, assert some facts, and run
#[derive(Args)]
#[command(after_help = "Example:\n  muss think classic --facts danger,enemy-on-sight,ammo-ok --trace")]
pub(crate) struct Think {
    /// A built-in brain or any CLIPS file
    rules: String,

    /// Facts to assert, each a name or written in CLIPS, as in "danger,(self (health 40))"
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    facts: Vec<String>,

    /// Print the decision for every combination of the eight classic facts, as CSV
    #[arg(long, conflicts_with_all = ["trace", "json"])]
    all: bool,

    /// Show each fact and firing
    #[arg(long)]
    trace: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Think {
    pub(super) fn run(self) -> Result<(), Error> {
        let brain = catalogue::any_rules(&self.rules)?;
        let facts: Vec<_> =
            self.facts.iter().map(|fact| fact.trim().to_owned()).filter(|fact| !fact.is_empty()).collect();
        catalogue::log_warnings(&brain, &facts)?;
        if self.all {
            return print_table(&brain, &facts);
        }
        let Thought { goal, say, printed, trace, .. } = think_once(&brain, &[facts], self.trace)?.remove(0);
        if self.json {
            trace.iter().for_each(|line| tell(line));
            return print_json(&json!({ "goal": goal, "say": say, "printed": printed }));
        }
        let keep_tabs = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        trace.iter().map(String::as_str).chain(printed.lines()).try_for_each(|line| print(&keep_tabs(line)))?;
        if goal.is_some() || printed.is_empty() {
            print(&printable(&format!("goal: {}", goal.as_deref().unwrap_or("none"))))?;
        }
        say.iter().try_for_each(|words| print(&printable(&format!("say: {words}"))))
    }
}

/// The `given` facts hold in every row.
fn print_table(brain: &Brain, given: &[String]) -> Result<(), Error> {
    let bits = |row: usize| (0..CLASSIC_FACTS.len()).rev().map(move |bit| row >> bit & 1);
    let case = |row| {
        let holding = CLASSIC_FACTS.iter().zip(bits(row)).filter(|&(_, bit)| bit == 1);
        holding.map(|(&fact, _)| fact.into()).chain(given.iter().cloned()).collect()
    };
    let thoughts = think_once(brain, &(0..1 << CLASSIC_FACTS.len()).map(case).collect::<Vec<_>>(), false)?;
    print(&csv_row(CLASSIC_FACTS.into_iter().chain(["goal", "say"])))?;
    thoughts.into_iter().enumerate().try_for_each(|(row, thought)| {
        print(&csv_row(
            bits(row).map(|bit| bit.to_string()).chain([thought.goal.unwrap_or_default(), thought.say.join(" ")]),
        ))
    })
}
