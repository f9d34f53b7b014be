//! Gets the brains that are programs to where they run. They never go over the link.

use std::{collections::BTreeMap, sync::Arc};

use muss::{Error, Plan, Programs, catalogue};
use muss_laboratory::output::shell_word;
use muss_protocol::{AgentId, Program};

/// The arguments that tell a `muss agent` of this machine which programs play.
pub(super) fn program_arguments(plan: &Plan) -> Vec<String> {
    let Some((_, first)) = plan.programs().next() else { return Vec::new() };
    let mut arguments = vec!["--allow-programs".into(), format!("--patience={}", first.patience.as_secs_f64())];
    for (agent, program) in plan.programs() {
        arguments.push(format!("--program={}={}", agent.0, program.file.display()));
    }
    arguments
}

/// Reads those arguments: each agent's number, with its program's file.
pub(crate) fn programs_by_agent(
    files: &[(String, String)],
    programs: Programs,
) -> Result<BTreeMap<AgentId, Arc<Program>>, Error> {
    let find = |(agent, file): &(String, String)| {
        let (_, program) = catalogue::brain_or_program(file, file.into(), programs)?;
        let program = program.ok_or_else(|| Error::bad_input(format!("{file}: this is not a program")))?;
        let agent = agent.parse().map_err(|_| Error::bad_input(format!("--program: {agent} is no agent's number")))?;
        Ok((AgentId(agent), Arc::new(program)))
    };
    files.iter().map(find).collect()
}

/// A world whose seats are taken by other people's nodes cannot give them a program.
pub(super) fn refuse_programs(plan: &Plan) -> Result<(), Error> {
    let Some((agent, program)) = plan.programs().next() else { return Ok(()) };
    let society = &plan.setting().society;
    let association = shell_word(&society[society[agent].association].name);
    let file = program.file.display().to_string();
    let help = format!(
        "add --in-process --allow-programs to run it here; or give {association} another brain here, and run: \
         muss agent --association {association} --brain {} --allow-programs",
        shell_word(&file)
    );
    Err(Error::bad_input(format!("{file}: this brain is a program, which a world never sends to its nodes")).help(help))
}
