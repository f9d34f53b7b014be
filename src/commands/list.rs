//! `muss list`

use clap::Args;
use muss::{
    Error,
    catalogue::{BRAINS, BuiltIn, SCENARIOS},
};
use muss_files::suggest;

use crate::terminal::{Table, print};

/// List the built-in scenarios and brains, or print one to start your own from
#[derive(Args)]
#[command(after_help = "Example:\n  muss list veteran > myteam.clp")]
pub(crate) struct List {
    /// Print this one's source
    name: Option<String>,
}

impl List {
    pub(super) fn run(self) -> Result<(), Error> {
        let Some(name) = self.name else {
            print_table("scenario", SCENARIOS)?;
            print("")?;
            return print_table("brain", BRAINS);
        };
        let all = || SCENARIOS.iter().chain(BRAINS);
        let found = all().find(|built_in| built_in.name == name).ok_or_else(|| {
            Error::bad_input(format!("nothing built in is named \"{name}\""))
                .help(suggest(&name, all().map(|known| known.name)))
        })?;
        print(found.source.trim_end())
    }
}

fn print_table(heading: &str, built_ins: &[BuiltIn]) -> Result<(), Error> {
    let mut table = Table::new(&[heading, "what it is"]);
    for built_in in built_ins {
        table.row(&[&built_in.name, &built_in.about]);
    }
    table.print()
}
