//! Jason's project files, which end in `.mas2j`.

use super::{MAX_AGENTS, System};
use crate::{
    dialect::Dialect,
    error::Error,
    program::Program,
    syntax::{self, Member, Mistake},
    term::Term,
};

/// The agents that a project file names.
pub struct Project {
    name: String,
    members: Vec<Member>,
    folders: Vec<String>,
}

impl Project {
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let (members, folders) = syntax::project(text).map_err(|mistake| error(name, mistake))?;
        Ok(Self { name: name.into(), members, folders })
    }

    /// Where the agents' files may be, besides the project's own folder.
    pub fn folders(&self) -> &[String] {
        &self.folders
    }

    /// `load` makes the program of a file that the project names.
    pub fn add_to(&self, system: &mut System, load: impl Fn(&str) -> Result<Program, Error>) -> Result<(), Error> {
        for member in &self.members {
            let at_member = |mistake| error(&self.name, Mistake { line: member.line, ..mistake });
            let program = load(&member.file.clone().unwrap_or_else(|| format!("{}.asl", member.name)))?;
            let beliefs = literals_in(member, "beliefs").map_err(at_member)?;
            let goals = literals_in(member, "goals").map_err(at_member)?;
            let count = member.count.map_or(1, |count| count as usize).min(MAX_AGENTS + 1);
            for number in 1..=count {
                let name = if count == 1 { member.name.clone() } else { format!("{}{number}", member.name) };
                let agent = system.add(&name, &program).map_err(|error| at_member(Mistake::new(0, error.message)))?;
                for belief in beliefs.items() {
                    agent.believe(belief.clone());
                }
                for goal in goals.items() {
                    agent.achieve(goal.clone());
                }
            }
        }
        Ok(())
    }
}

/// The list that an option such as `beliefs="a, b"` gives.
fn literals_in(member: &Member, option: &str) -> Result<Term, Mistake> {
    let text = member.options.iter().find(|(name, _)| name == option).map_or("", |(_, text)| text);
    let list = syntax::term(&format!("[{text}]"), Dialect::Jason)?.term;
    if list.items().all(Term::is_literal) {
        Ok(list)
    } else {
        Err(Mistake::new(0, format!("{option} must be literals")))
    }
}

fn error(file: &str, Mistake { line, message, help }: Mistake) -> Error {
    Error { file: file.into(), line, message, help }
}
