//! A scenario's source, and the files that it may reach.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use muss_files::{find_file, read_script, suggest};
use muss_protocol::{
    Random,
    wire::recording::{
        GameScript,
        game_script::{Module, Param},
    },
};
use muss_sandbox::{
    Error, Limits, Sandbox,
    mlua::{self, IntoLua, Lua, Value},
};

/// Enough to lay out the largest match, and spent in about a second by an endless loop. A game's hooks get as
/// much again at each tick.
const LIMITS: Limits = Limits { steps: 5_000_000, seconds: 30.0, memory_bytes: 256 << 20 };

/// The built-in modules, by name, which any scenario may require.
type Library = &'static [(&'static str, &'static str)];

#[derive(Clone, Debug)]
pub struct Script {
    file: PathBuf,
    shown: String,
    source: String,
    /// `None` for a script that came from no folder, and so has no files beside it.
    folder: Option<PathBuf>,
    library: Library,
}

impl Script {
    pub fn from_text(file: &str, source: &str, library: Library) -> Self {
        Self { file: file.into(), shown: file.into(), source: source.into(), folder: None, library }
    }

    pub fn from_file(path: &Path, library: Library) -> Result<Self, Error> {
        let shown = path.display().to_string();
        let source = read_script(path).map_err(|error| Error::new(format!("{shown}: {error}")))?;
        Ok(Self { file: path.into(), shown, source, folder: path.parent().map(Into::into), library })
    }

    /// The file's name as errors show it.
    pub fn file(&self) -> &str {
        &self.shown
    }

    /// Where a path in the scenario leads. Windows' backslashes and letter case work everywhere.
    pub fn resolve(&self, path: &str) -> PathBuf {
        find_file(self.folder.as_deref().unwrap_or(Path::new("")), path)
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub(super) fn stem(&self) -> &str {
        self.file.file_stem().and_then(|stem| stem.to_str()).unwrap_or("scenario")
    }

    /// Runs the script. It also gives all that a second run needs, in order to read no files.
    pub(super) fn run(&self, params: &[(String, String)], seed: u64) -> Result<(Sandbox, Value, GameScript), Error> {
        let script = self.clone();
        let required = Arc::new(Mutex::new(Vec::new()));
        let modules = required.clone();
        let find = move |name: &str| {
            let (file, source) = script.module(name)?;
            let module = Module { name: name.into(), file: file.clone(), source: source.clone() };
            required.lock().unwrap_or_else(PoisonError::into_inner).push(module);
            Ok((file, source))
        };
        let sandbox = new_sandbox(&self.shown, params.iter().map(|(key, value)| (&**key, &**value)), seed, find)?;
        let result = sandbox.run(&self.source)?;
        let modules = std::mem::take(&mut *modules.lock().unwrap_or_else(PoisonError::into_inner));
        let params = params.iter().cloned().map(|(key, value)| Param { key, value }).collect();
        Ok((
            sandbox,
            result,
            GameScript { file: self.shown.clone(), source: self.source.clone(), modules, params, seed },
        ))
    }

    fn module(&self, name: &str) -> Result<(String, String), String> {
        if let Some((name, source)) = self.library.iter().find(|(known, _)| *known == name) {
            return Ok(((*name).into(), (*source).into()));
        }
        let Some(folder) = self.folder.as_ref().filter(|_| !name.starts_with("muss.")) else {
            let known = self.library.iter().map(|(name, _)| *name);
            return Err(format!("there is no built-in module \"{name}\"; {}", suggest(name, known)));
        };
        let outside = || format!("\"{name}\" is outside the scenario's folder");
        if name.contains("..") || name.starts_with(['/', '\\']) {
            return Err(outside());
        }
        let relative = name.strip_prefix("./").or(name.strip_prefix(".\\")).unwrap_or(name);
        let stem = relative.rsplit_once('.').filter(|(_, ending)| ending.eq_ignore_ascii_case("lua"));
        let path = self.resolve(&format!("{}.lua", stem.map_or(relative, |(stem, _)| stem).replace('.', "/")));
        let unreadable = |error| format!("{}: {error}", path.display());
        let folder = folder.join(".").canonicalize().map_err(unreadable)?;
        if !path.canonicalize().map_err(unreadable)?.starts_with(folder) {
            return Err(outside());
        }
        Ok((path.display().to_string(), read_script(&path).map_err(unreadable)?))
    }
}

/// `find` gives a module's file name and source, or the reason why not.
pub(super) fn new_sandbox<'a>(
    file: &str,
    params: impl Iterator<Item = (&'a str, &'a str)>,
    seed: u64,
    find: impl Fn(&str) -> Result<(String, String), String> + Send + 'static,
) -> Result<Sandbox, Error> {
    let sandbox = Sandbox::new(file, Random::derive_seed(seed, ":scenario"), LIMITS)?;
    sandbox.allow_require(find)?;
    offer_params(sandbox.lua(), params).map_err(|error| sandbox.explain(&error))?;
    Ok(sandbox)
}

/// Values that look like numbers or booleans become them.
fn offer_params<'a>(lua: &Lua, params: impl Iterator<Item = (&'a str, &'a str)>) -> mlua::Result<()> {
    let table = lua.create_table()?;
    for (key, text) in params {
        let value = match (text.parse::<f64>(), text.parse::<bool>()) {
            (Ok(number), _) if number.is_finite() => number.into_lua(lua),
            (_, Ok(boolean)) => boolean.into_lua(lua),
            _ => text.into_lua(lua),
        };
        table.set(key, value?)?;
    }
    lua.globals().set("params", table)
}
