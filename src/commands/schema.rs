//! `muss schema`

use clap::Args;
use muss::Error;
use muss_agent::answer_schema;

use crate::terminal::print;

/// Print the JSON Schema of the answer that a program gives as a brain
#[derive(Args)]
#[command(after_help = "Example:\n  muss schema > answer.schema.json")]
pub(crate) struct Schema {}

impl Schema {
    pub(super) fn run(self) -> Result<(), Error> {
        print(&answer_schema())
    }
}
