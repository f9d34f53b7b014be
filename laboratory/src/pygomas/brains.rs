//! Makes a brain of each file of plans. A brain includes the layer, then the team's own actions, then the plans.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use muss_agent::{ActionCall, action_calls};
use muss_files::{Diagnostic, Span};

use super::{SCRIPTS, classes::Rank, game_file::Troop, read_text};

const LAYER: &str = "{ dialect(python) }\n{ include(\"pygomas/beliefs.asl\") }\n";
const LAYER_ACTIONS: &str = "pygomas/actions.asl";
/// pyGOMAS's actions, and how many arguments each takes.
const ARITIES: &[(&str, usize)] = &[
    (".create_control_points", 4),
    (".cure", 0),
    (".get_backups", 0),
    (".get_fieldops", 0),
    (".get_medics", 0),
    (".get_service", 1),
    (".goto", 1),
    (".look_at", 1),
    (".random_shift", 2),
    (".register_service", 1),
    (".reload", 0),
    (".send", 3),
    (".shoot", 2),
    (".stop", 0),
    (".turn", 1),
];

/// An action that a team had in Python.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OwnAction {
    /// With its dot.
    pub name: String,
    pub arity: usize,
    /// Where it is first used.
    pub file: String,
    pub line: usize,
}

#[derive(Default)]
pub(super) struct Brains {
    /// Each troop's brain.
    pub of_troops: Vec<String>,
    /// The brains and their plans, by their paths in the scenario's folder.
    pub files: Vec<(String, Vec<u8>)>,
    pub own_actions: Vec<OwnAction>,
}

impl Brains {
    pub(super) fn for_troops(troops: &[Troop]) -> Result<Self, Diagnostic> {
        let mut brains = Self::default();
        let mut made: BTreeMap<&Path, String> = BTreeMap::new();
        for troop in troops {
            let brain = match troop.plans.as_deref() {
                None => brains.add_default(troop.class.rank),
                Some(plans) if made.contains_key(plans) => made[plans].clone(),
                Some(plans) => {
                    let users = troops.iter().filter(|other| other.plans == troop.plans);
                    let brain = brains.add(plans, &users.flat_map(|user| &user.class.actions).collect())?;
                    made.entry(plans).or_insert(brain).clone()
                }
            };
            brains.of_troops.push(brain);
        }
        Ok(brains)
    }

    /// Letter case tells no files apart on some systems.
    fn has(&self, file: &str) -> bool {
        self.files.iter().any(|(name, _)| name.to_lowercase() == file.to_lowercase())
    }

    fn add_default(&mut self, rank: Rank) -> String {
        let brain = format!("default-{}.asl", rank.role());
        let mut plans = vec![format!("pygomas/{}.asl", rank.role()), "pygomas/soldier.asl".into()];
        plans.dedup();
        if !self.has(&brain) {
            self.files.push((brain.clone(), brain_text(&BTreeSet::new(), &plans).into()));
        }
        brain
    }

    /// `in_python` are the actions that its classes seem to define.
    fn add(&mut self, plans: &Path, in_python: &BTreeSet<&String>) -> Result<String, Diagnostic> {
        let stem = plans.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.replace(|c: char| !c.is_alphanumeric() && !" -_.".contains(c), "_");
        let mut name = format!("{stem}.asl");
        for number in 2.. {
            if !self.has(&format!("plans/{name}")) {
                break;
            }
            name = format!("{stem}-{number}.asl");
        }
        let copy = [format!("plans/{name}")];
        let calls = calls_in(plans, &copy)?;
        let mut stubs = BTreeSet::new();
        for call in calls.iter().filter(|call| call.file == copy[0]) {
            if is_own(call, &calls, in_python).map_err(|fault| in_file(fault, plans))? {
                stubs.insert((call.name.as_str(), call.arity));
                self.note_own_action(call, plans);
            }
        }
        let brain = format!("brain-{name}");
        let bytes = fs::read(plans).map_err(|error| Diagnostic::new(plans.display(), Span::WholeFile, error))?;
        self.files.push((brain.clone(), brain_text(&stubs, &copy).into()));
        self.files.push((copy[0].clone(), bytes));
        Ok(brain)
    }

    fn note_own_action(&mut self, call: &ActionCall, plans: &Path) {
        if self.own_actions.iter().all(|known| known.name != call.name) {
            let file = plans.display().to_string();
            self.own_actions.push(OwnAction {
                name: call.name.clone(),
                arity: call.arity,
                file,
                line: call.line as usize,
            });
        }
    }
}

/// The calls of the layer, and of the plans as they will be included. An error names the user's own file.
fn calls_in(plans: &Path, copy: &[String; 1]) -> Result<Vec<ActionCall>, Diagnostic> {
    let text = read_text(plans)?;
    let read = |name: &str| match SCRIPTS.iter().find(|(script, _)| *script == name) {
        Some((_, script)) => Some((*script).to_owned()),
        None => (name == copy[0]).then(|| text.clone()),
    };
    action_calls(&brain_text(&BTreeSet::new(), copy), &read).map_err(|error| in_file(error, plans))
}

fn in_file(mut error: Diagnostic, file: &Path) -> Diagnostic {
    error.file = file.display().to_string();
    error
}

/// An action that nobody defines is the team's own. So is one that its Python replaces, unless the layer needs it.
fn is_own(call: &ActionCall, all: &[ActionCall], in_python: &BTreeSet<&String>) -> Result<bool, Diagnostic> {
    let is_layers =
        |other: &ActionCall| other.file != call.file && other.name == call.name && other.arity == call.arity;
    if in_python.contains(&call.name) && !all.iter().any(is_layers) {
        return Ok(true);
    }
    let Some(fault) = &call.fault else { return Ok(false) };
    let error = |reason: &str| Diagnostic::new(&call.file, Span::Line(call.line as usize), reason);
    match ARITIES.iter().find(|(name, _)| *name == call.name) {
        Some((name, arity)) => {
            let reason = format!("pyGOMAS's action is {name}/{arity}, and not {name}/{}", call.arity);
            Err(error(&reason).help("a place is one list, [X, Y, Z], and a result is the last argument"))
        }
        None if call.name.starts_with('.') => Ok(true),
        None => Err(error(&fault.message)),
    }
}

fn brain_text(stubs: &BTreeSet<(&str, usize)>, plans: &[String]) -> String {
    let mut text = format!("// Gives a soldier pyGOMAS's beliefs and actions, and then its plans.\n{LAYER}");
    for (name, arity) in stubs {
        let arguments = (1..=*arity).map(|number| format!("A{number}")).collect::<Vec<_>>().join(", ");
        let head = if *arity == 0 { (*name).to_owned() } else { format!("{name}({arguments})") };
        text += &format!("+!{head} <- !pygomas_call(\"{}\", [{arguments}]).\n", &name[1..]);
    }
    for file in std::iter::once(LAYER_ACTIONS).chain(plans.iter().map(String::as_str)) {
        text += &format!("{{ include(\"{file}\") }}\n");
    }
    text
}
