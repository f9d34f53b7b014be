//! `muss think`

use clap::Args;
use muss::Error;
use muss_agent::{CLASSIC_FACTS, Thought};
use muss_files::printable;
use muss_inspection::think::{self, Row};
use muss_laboratory::output::csv_row;
use serde_json::json;

use crate::terminal::{print, print_json, tell};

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
        let mut options = think::Options::new(self.rules);
        options.facts = self.facts.iter().map(|fact| fact.trim().to_owned()).filter(|fact| !fact.is_empty()).collect();
        options.trace = self.trace;
        if self.all {
            print_table(think::decision_table(&options)?)
        } else {
            print_thought(think::decide(&options)?, self.json)
        }
    }
}

fn print_thought(Thought { goal, say, printed, trace, .. }: Thought, json: bool) -> Result<(), Error> {
    if json {
        for line in &trace {
            tell(line);
        }
        return print_json(&json!({ "goal": goal, "say": say, "printed": printed }));
    }
    for line in trace.iter().map(String::as_str).chain(printed.lines()) {
        // Rules may print tabs, which are the only control characters that are kept.
        print(&line.split('\t').map(printable).collect::<Vec<_>>().join("\t"))?;
    }
    if goal.is_some() || printed.is_empty() {
        print(&printable(&format!("goal: {}", goal.as_deref().unwrap_or("none"))))?;
    }
    for words in say {
        print(&printable(&format!("say: {words}")))?;
    }
    Ok(())
}

fn print_table(rows: Vec<Row>) -> Result<(), Error> {
    print(&csv_row(CLASSIC_FACTS.into_iter().chain(["goal", "say"])))?;
    for Row { holds, thought, .. } in rows {
        let bits = holds.map(|holds| u8::from(holds).to_string());
        print(&csv_row(bits.into_iter().chain([thought.goal.unwrap_or_default(), thought.say.join(" ")])))?;
    }
    Ok(())
}
