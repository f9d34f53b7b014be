//! Reads a game file: the JSON that lists each side's troops. Its hosts and passwords are never looked at.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use muss_files::{Diagnostic, Span, find_file, suggest, typography_advice};
use serde_json::{Map, Value};

use super::{
    classes::{Class, RANKS, Rank},
    read_text,
};

pub(super) const ALLIED: &str = "allied";
pub(super) const AXIS: &str = "axis";
/// Every soldier looks at every other in each tick.
const MAX_SOLDIERS: usize = 200;
/// An answer of the game's lists many names.
const MAX_NAME_BYTES: usize = 60;
const GAME_KEYS: &[&str] = &[ALLIED, AXIS, "host", "manager", "manager_password", "service", "service_password"];
const TROOP_KEYS: &[&str] = &["rank", "name", "amount", "asl", "password"];

/// One entry of a side: so many soldiers, who are named `NAME_0`, `NAME_1`…
pub(super) struct Troop {
    pub side: &'static str,
    pub name: String,
    pub amount: usize,
    pub class: Class,
    /// With none, it has our plans for its rank.
    pub plans: Option<PathBuf>,
}

struct Reader<'a> {
    path: &'a Path,
    warnings: &'a mut Vec<Diagnostic>,
    names: BTreeSet<String>,
    soldiers: usize,
}

pub(super) fn read(path: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Troop>, Diagnostic> {
    let text = read_text(path)?;
    let game: Value = serde_json::from_str(&text).map_err(|error| not_json(path, &text, &error))?;
    let no_troops = |reason| {
        Diagnostic::new(path.display(), Span::WholeFile, reason)
            .help("a game file is like { \"allied\": [{ \"rank\": \"BDISoldier\", \"amount\": 3 }], \"axis\": […] }")
    };
    let game = game.as_object().ok_or_else(|| no_troops("this is no game file of pyGOMAS"))?;
    let mut reader = Reader { path, warnings, names: BTreeSet::new(), soldiers: 0 };
    reader.warn_of_unknown_keys(game, "", GAME_KEYS);
    let mut troops = Vec::new();
    for side in [ALLIED, AXIS] {
        let Some(entries) = game.get(side) else { continue };
        let entries = entries.as_array().ok_or_else(|| reader.error(side, "this must be a list of troops"))?;
        for (index, entry) in entries.iter().enumerate() {
            troops.extend(reader.troop(side, index + 1, entry)?);
        }
    }
    if troops.is_empty() { Err(no_troops("it has no soldiers under \"allied\" or \"axis\"")) } else { Ok(troops) }
}

fn not_json(path: &Path, text: &str, error: &serde_json::Error) -> Diagnostic {
    let message = error.to_string();
    let reason = message.split(" at line ").next().unwrap_or_default();
    let diagnostic = Diagnostic::new(path.display(), Span::Line(error.line().max(1)), format!("not JSON: {reason}"));
    let line = diagnostic.line_in(text).unwrap_or_default();
    let backslash = reason.contains("escape").then_some("write / between folders, or two backslashes");
    match typography_advice(line).or(backslash) {
        Some(advice) => diagnostic.help(advice),
        None => diagnostic,
    }
}

impl Reader<'_> {
    fn error(&self, field: &str, reason: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(self.path.display(), Span::Field(field.into()), reason)
    }

    fn warn_of_unknown_keys(&mut self, entry: &Map<String, Value>, prefix: &str, known: &[&str]) {
        const MAX_WARNINGS: usize = 20;
        let room = MAX_WARNINGS.saturating_sub(self.warnings.len());
        for key in entry.keys().filter(|key| !known.contains(&key.as_str())).take(room) {
            let warning = self.error(&format!("{prefix}{key:.40}"), "this key means nothing to pyGOMAS, or here");
            self.warnings.push(warning.help(suggest(key, known.iter().copied())));
        }
    }

    /// Gives `None` for a troop of no soldiers.
    fn troop(&mut self, side: &'static str, number: usize, entry: &Value) -> Result<Option<Troop>, Diagnostic> {
        let place = format!("{side}[{number}]");
        let field = |key| format!("{place}.{key}");
        let entry = entry.as_object().ok_or_else(|| self.error(&place, "a troop is an object with a \"rank\""))?;
        self.warn_of_unknown_keys(entry, &field(""), TROOP_KEYS);
        let amount = entry.get("amount").map_or(Ok(1), |amount| self.amount(amount, &field("amount")))?;
        if amount == 0 {
            return Ok(None);
        }
        self.soldiers = self.soldiers.saturating_add(amount);
        if self.soldiers > MAX_SOLDIERS {
            return Err(self.error(&place, format!("a game has at most {MAX_SOLDIERS} soldiers")));
        }
        let text = |key| {
            let not_text = || self.error(&field(key), "this must be a text in double quotes");
            entry.get(key).map(|value| value.as_str().map(str::trim).ok_or_else(not_text)).transpose()
        };
        let rank = text("rank")?.ok_or_else(|| self.error(&place, "it has no \"rank\""))?;
        let name = text("name")?.map_or_else(|| format!("{side}{number}"), str::to_owned);
        let plans = text("asl")?.map(|file| self.plans(file, &field("asl"))).transpose()?;
        let class = self.class(rank, &field("rank"))?;
        if plans.is_none() && Rank::named(rank).is_none() {
            return Err(self.error(&place, format!("it has no \"asl\", and {rank} has no plans of its own")));
        }
        self.claim(&name, &field("name"))?;
        Ok(Some(Troop { side, name, amount, class, plans }))
    }

    fn amount(&self, amount: &Value, field: &str) -> Result<usize, Diagnostic> {
        let number = amount.as_f64().or_else(|| amount.as_str()?.trim().parse().ok());
        let number = number.filter(|number| number.fract() == 0.0 && *number >= 0.0);
        Ok(number.ok_or_else(|| self.error(field, "this must be a whole number, 0 or more"))? as usize)
    }

    fn claim(&mut self, name: &str, field: &str) -> Result<(), Diagnostic> {
        if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(|c: char| c.is_control() || c == '@') {
            return Err(self
                .error(field, format!("a name has from 1 to {MAX_NAME_BYTES} bytes, with no @ or control character")));
        }
        if !self.names.insert(name.into()) {
            return Err(self.error(field, format!("another troop is named \"{name}\" too")));
        }
        Ok(())
    }

    /// pyGOMAS looks from where it is run, which is usually the game file's folder.
    fn folders(&self) -> [&Path; 2] {
        [self.path.parent().unwrap_or(Path::new("")), Path::new("")]
    }

    fn plans(&self, file: &str, field: &str) -> Result<PathBuf, Diagnostic> {
        let found = self.folders().map(|folder| find_file(folder, file)).into_iter().find(|path| path.is_file());
        found.ok_or_else(|| {
            self.error(field, format!("there is no file \"{file}\""))
                .help("it is looked for beside the game file, and in the current folder")
        })
    }

    fn class(&mut self, rank: &str, field: &str) -> Result<Class, Diagnostic> {
        let (module, name) = rank.rsplit_once('.').unwrap_or(("", rank));
        if let Some(rank) = Rank::named(name).filter(|_| module.is_empty() || module.starts_with("pygomas.")) {
            return Ok(Class::standard(rank));
        }
        if module.is_empty() {
            let advice = suggest(rank, RANKS.iter().map(|(name, _)| *name));
            return Err(self.error(field, format!("there is no rank \"{rank}\"")).help(advice));
        }
        let file = format!("{}.py", module.replace('.', "/"));
        let python = self.folders().into_iter().find_map(|folder| read_text(&find_file(folder, &file)).ok());
        let class = Class::read(name, python.as_deref().unwrap_or_default());
        let role = class.rank.role();
        let warning = match python {
            _ if class.is_rank_known => self.error(field, format!("{rank} plays as a {role}, without its Python")),
            Some(_) => self.error(field, format!("{file} does not tell what rank {name} is, so it plays as a {role}")),
            None => self.error(field, format!("there is no {file} to tell its rank, so it plays as a {role}")),
        };
        let help = (!class.is_rank_known).then_some("if that is wrong, change its rank in scenario.lua");
        self.warnings.push(help.into_iter().fold(warning, Diagnostic::help));
        Ok(class)
    }
}
