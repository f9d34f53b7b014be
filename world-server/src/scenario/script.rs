//! A scenario's source, and the files that it may reach.

use std::path::{Path, PathBuf};

use muss_files::{find_file, read_script, suggest};
use muss_protocol::Random;
use muss_sandbox::{
    Error, Limits, Sandbox,
    mlua::{self, IntoLua, Lua},
};

/// Enough to lay out the largest match, and spent in about a second by an endless loop.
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

    pub(super) fn sandbox(&self, params: &[(String, String)], seed: u64) -> Result<Sandbox, Error> {
        let sandbox = Sandbox::new(&self.shown, Random::derive_seed(seed, ":scenario"), LIMITS)?;
        let script = self.clone();
        sandbox.allow_require(move |name| script.module(name))?;
        offer_params(sandbox.lua(), params).map_err(|error| sandbox.explain(&error))?;
        Ok(sandbox)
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

/// Values that look like numbers or booleans become them.
fn offer_params(lua: &Lua, params: &[(String, String)]) -> mlua::Result<()> {
    let table = lua.create_table()?;
    for (key, text) in params {
        let value = match (text.parse::<f64>(), text.parse::<bool>()) {
            (Ok(number), _) if number.is_finite() => number.into_lua(lua),
            (_, Ok(boolean)) => boolean.into_lua(lua),
            _ => text.as_str().into_lua(lua),
        };
        table.set(key.as_str(), value?)?;
    }
    lua.globals().set("params", table)
}
