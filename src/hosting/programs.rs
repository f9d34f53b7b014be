//! Gets the brains that are programs to where they run. They never go over the link.

use std::{collections::BTreeMap, ffi::OsString, path::PathBuf, sync::Arc};

use muss::{Error, Plan, Programs};
use muss_laboratory::output::shell_word;
use muss_protocol::{AgentId, Program};

/// A program as one argument, in JSON: its file, its command, its folder, and the numbers of its agents.
type Argument = (PathBuf, Vec<OsString>, PathBuf, Vec<u32>);

/// The arguments that tell a `muss agent` of this machine which programs play.
pub(super) fn program_arguments(plan: &Plan) -> Result<Vec<String>, Error> {
    let Some((_, first)) = plan.programs().next() else { return Ok(Vec::new()) };
    let mut arguments = vec!["--allow-programs".into(), format!("--patience={}", first.patience.as_secs_f64())];
    let seats: Vec<_> = plan.programs().collect();
    for alike in seats.chunk_by(|(_, one), (_, other)| one == other) {
        let Program { file, command, folder, .. } = alike[0].1.clone();
        let argument: Argument = (file, command, folder, alike.iter().map(|(agent, _)| agent.0).collect());
        arguments.push(format!("--program={}", serde_json::to_string(&argument).map_err(Error::bad_input)?));
    }
    Ok(arguments)
}

/// Reads those arguments.
pub(crate) fn programs_by_agent(
    arguments: &[String],
    programs: Programs,
) -> Result<BTreeMap<AgentId, Arc<Program>>, Error> {
    let mut by_agent = BTreeMap::new();
    for argument in arguments {
        let (file, command, folder, agents): Argument =
            serde_json::from_str(argument).map_err(|error| Error::bad_input(format!("--program: {error}")))?;
        let program = Arc::new(Program { file, command, folder, patience: programs.patience });
        by_agent.extend(agents.into_iter().map(|agent| (AgentId(agent), program.clone())));
    }
    Ok(by_agent)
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
