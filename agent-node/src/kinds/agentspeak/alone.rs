//! Runs AgentSpeak outside any match, on simulated time: one agent, or those of one of Jason's projects.

use std::path::Path;

use muss_agentspeak::{Ending, Program, Project, System, Term};
use muss_files::{Diagnostic, Span, printable, read_script};
use muss_protocol::Brain;

use super::{
    KIND, diagnostic,
    files::{bundle, compile},
    host::is_goal,
    words::with_hyphens,
};
use crate::{error::BrainError, reasoner::rules::Thought};

/// The name of an agent that runs alone.
const NAME: &str = "agent";
const SEED: u64 = 1;
/// Where Jason looks for an agent's file, if a project names no folder.
const USUAL_FOLDERS: [&str; 3] = ["", "src/agt", "src/asl"];

/// How to run AgentSpeak with no world. Each action on the environment succeeds at once.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AgentSpeakRun {
    /// The percepts of an agent that runs alone. They are joined by commas, so a term may come in parts.
    pub facts: Vec<String>,
    /// Prints a line for each plan that is chosen, and for each step.
    pub trace: bool,
    /// Ends the run after so much simulated time, even if an agent has more to do.
    pub seconds: Option<f64>,
}

impl AgentSpeakRun {
    pub fn takes(brain: &Brain) -> bool {
        brain.kind == KIND
    }

    pub fn is_project(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension == "mas2j")
    }

    /// Runs one agent until it has nothing left to do.
    pub fn brain(&self, brain: &Brain) -> Result<Thought, BrainError> {
        let folders = [Path::new(&brain.name).parent().unwrap_or(Path::new(""))];
        let mut system = System::new(SEED);
        system.load_with(|file| load(file, &folders));
        let agent = system.add(NAME, &compile(brain)?).map_err(diagnostic)?;
        for percept in self.percepts()?.items() {
            agent.believe(percept.annotate([Term::source(Term::atom("percept"))]));
        }
        Ok(self.play(system, &brain.name, false))
    }

    /// Runs the agents of a `.mas2j` file together. Each line that they print starts with its agent's name.
    pub fn project(&self, path: &Path) -> Result<Thought, BrainError> {
        let name = path.display().to_string();
        let text = read_script(path).map_err(|error| Diagnostic::new(&name, Span::WholeFile, error))?;
        let project = Project::parse(&name, &text).map_err(diagnostic)?;
        let home = path.parent().unwrap_or(Path::new(""));
        let folders: Vec<_> =
            project.folders().iter().map(String::as_str).chain(USUAL_FOLDERS).map(|it| home.join(it)).collect();
        let folders: Vec<_> = folders.iter().map(|folder| folder.as_path()).collect();
        let mut system = System::new(SEED);
        system.load_with(|file| load(file, &folders));
        project.add_to(&mut system, |file| load(file, &folders)).map_err(diagnostic)?;
        Ok(self.play(system, &name, true))
    }

    fn percepts(&self) -> Result<Term, Diagnostic> {
        let is_name = |fact: &str| fact.chars().all(|c| c.is_ascii_lowercase() || c == '-');
        let facts: Vec<_> =
            self.facts.iter().map(|it| if is_name(it) { it.replace('-', "_") } else { it.clone() }).collect();
        let wrong =
            |reason| Diagnostic::new("--facts", Span::WholeFile, reason).help("write them as in danger,enemy(bob)");
        let list = Term::parse(&format!("[{}]", facts.join(","))).map_err(wrong)?;
        let other = list.items().find(|fact| !fact.is_literal()).map(|other| format!("{} is no belief", other.brief()));
        other.map_or(Ok(list), |reason| Err(wrong(reason)))
    }

    fn play(&self, mut system: System, file: &str, names_agents: bool) -> Thought {
        system.set_tracing(self.trace);
        let ending = system.run(self.seconds.map_or(f64::INFINITY, |seconds| seconds * 1000.0));
        let label = |agent: &str| if names_agents { format!("[{agent}] ") } else { String::new() };
        for (agent, failure) in system.warnings() {
            tracing::warn!("{}", printable(&format!("{}{failure}; no -! plan handles it", label(agent))));
        }
        let exhausted = match ending {
            Ending::Exhausted(what) => Some(
                Diagnostic::new(file, Span::WholeFile, format!("it still had work to do after {what}"))
                    .help("if it is meant to run for ever, end it with --seconds"),
            ),
            _ => None,
        };
        let fault = system.faults().first().map(|(_, fault)| diagnostic(fault.clone()));
        Thought {
            goal: system.actions().iter().find_map(goal_in),
            printed: system.printed().iter().map(|line| format!("{}{}\n", label(&line.agent), line.text)).collect(),
            fault: fault.or(exhausted).map(Into::into),
            ..Thought::default()
        }
    }
}

fn goal_in(action: &Term) -> Option<String> {
    let goal = if &**action.functor()? == ".pursue" { action.arguments().first()? } else { action };
    goal.functor().filter(|name| is_goal(name)).map(|name| with_hyphens(name))
}

/// Makes the program of a file that a project or an agent names.
fn load(file: &str, folders: &[&Path]) -> Result<Program, muss_agentspeak::Error> {
    let file = if file.ends_with(".asl") { file.into() } else { format!("{file}.asl") };
    let error = |file, line, message, help| muss_agentspeak::Error { file, line, message, help };
    let Some((path, text)) =
        folders.iter().map(|it| it.join(&file)).find_map(|it| read_script(&it).ok().map(|text| (it, text)))
    else {
        return Err(error(file, 1, "there is no such file".into(), None));
    };
    let folders: Vec<&Path> = path.parent().into_iter().chain(folders.iter().copied()).collect();
    compile(&Brain { name: file, kind: KIND.into(), source: bundle(text, &folders) }).map_err(|wrong| {
        let line = if let Span::Line(line) = wrong.span { line as u32 } else { 1 };
        error(wrong.file, line, wrong.reason, wrong.help)
    })
}
