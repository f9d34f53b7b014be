//! One Lua state and its limits.

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use mlua::{Lua, LuaOptions, StdLib, Value, Variadic, VmState};
use muss_files::{printable, typography_advice};
use muss_protocol::Random;

use crate::{
    Error, Limits, Usage,
    collector::{Collector, out_of_memory},
    library::charge_calls,
    maths::use_portable_maths,
    meter::Meter,
    objects::hide_addresses,
};

/// The target under which `tracing` logs what users' scripts print.
pub const PRINT_TARGET: &str = "muss::print";

/// Each of these reads the host's state, or compiles code that no file holds.
const WITHHELD: [&str; 6] = ["loadstring", "require", "getfenv", "setfenv", "collectgarbage", "gcinfo"];
const MAX_REQUIRE_DEPTH: usize = 16;
const MAX_PRINTS: u64 = 1000;
const MAX_SHOWN_CHARS: usize = 1000;
const COMPILING_WORK_PER_BYTE: u64 = 50;

pub struct Sandbox {
    lua: Lua,
    file: String,
    meter: Arc<Meter>,
    collector: Arc<Collector>,
    is_silent: Arc<AtomicBool>,
}

impl Sandbox {
    /// `file` names the script in errors. `math.random` draws from `seed`.
    pub fn new(file: &str, seed: u64, limits: Limits) -> Result<Self, Error> {
        let libraries = StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::MATH | StdLib::BIT | StdLib::COROUTINE;
        let failed = |error| Error::new(format!("{file}: {error}"));
        let lua = Lua::new_with(libraries, LuaOptions::new()).map_err(failed)?;
        let collector = Arc::new(Collector::start(&lua, limits.memory_bytes).map_err(failed)?);
        let sandbox =
            Self { lua, file: file.into(), meter: Arc::new(Meter::new(limits)), collector, is_silent: Arc::default() };
        sandbox.confine(seed).map_err(|error| sandbox.explain(&error))?;
        Ok(sandbox)
    }

    fn confine(&self, seed: u64) -> mlua::Result<()> {
        let globals = self.lua.globals();
        WITHHELD.iter().try_for_each(|name| globals.set(*name, Value::Nil))?;
        self.seed_random(seed)?;
        use_portable_maths(&self.lua)?;
        self.log_prints()?;
        hide_addresses(&self.lua, self.meter.clone())?;
        charge_calls(&self.lua, self.meter.clone())?;
        let meter = self.meter.clone();
        let collector = self.collector.clone();
        self.lua.set_interrupt(move |lua| match meter.step(collector.check(lua, &meter)?) {
            Ok(()) => Ok(VmState::Continue),
            Err(reason) => Err(failure_here(lua, &reason)),
        });
        Ok(())
    }

    fn seed_random(&self, seed: u64) -> mlua::Result<()> {
        let math: mlua::Table = self.lua.globals().get("math")?;
        let random = Arc::new(Mutex::new(Random::new(seed)));
        let reseeded = random.clone();
        let draw = move |lua: &Lua, bounds: (Option<f64>, Option<f64>)| {
            let share = f64::from(random.lock().unwrap_or_else(PoisonError::into_inner).between(0.0, 1.0));
            let (low, high) = match bounds {
                (None, _) => return Ok(share),
                (Some(high), None) => (1.0, high.floor()),
                (Some(low), Some(high)) => (low.ceil(), high.floor()),
            };
            if low > high {
                return Err(failure_here(lua, "math.random's interval is empty"));
            }
            Ok(low + (share * (high - low + 1.0)).floor())
        };
        let reseed = move |_: &Lua, seed: f64| {
            *reseeded.lock().unwrap_or_else(PoisonError::into_inner) = Random::new(seed.to_bits());
            Ok(())
        };
        math.set("random", self.lua.create_function(draw)?)?;
        math.set("randomseed", self.lua.create_function(reseed)?)
    }

    fn log_prints(&self) -> mlua::Result<()> {
        let file = self.file.clone();
        let prints = AtomicU64::new(0);
        let is_silent = self.is_silent.clone();
        let print = move |_: &Lua, values: Variadic<Value>| {
            if prints.fetch_add(1, Relaxed) < MAX_PRINTS {
                let mut line = String::new();
                for value in values {
                    if line.chars().count() <= MAX_SHOWN_CHARS {
                        line = format!("{line} {}", shorten(&value.to_string()?));
                    }
                }
                let line = shorten(line.get(1..).unwrap_or_default());
                if !is_silent.load(Relaxed) {
                    tracing::info!(target: PRINT_TARGET, "{}", printable(&format!("{file}: {line}")));
                }
            }
            Ok(())
        };
        self.lua.globals().set("print", self.lua.create_function(print)?)
    }

    /// While it is silent, `print` logs nothing. It still does the same work, so the script runs as it would have.
    pub fn set_silent(&self, is_silent: bool) {
        self.is_silent.store(is_silent, Relaxed);
    }

    /// Offers `require`. `find` gives a module's file name and source, or the reason why not.
    pub fn allow_require(
        &self,
        find: impl Fn(&str) -> Result<(String, String), String> + Send + 'static,
    ) -> Result<(), Error> {
        let loading = Mutex::new(Vec::new());
        let install = || {
            let loaded = self.lua.create_table()?;
            let require = move |lua: &Lua, name: String| {
                let known: Value = loaded.raw_get(&*name)?;
                if !known.is_nil() {
                    return Ok(known);
                }
                let stack = || loading.lock().unwrap_or_else(PoisonError::into_inner);
                if stack().contains(&name) {
                    return Err(failure_here(lua, &format!("\"{name}\" requires itself")));
                }
                if stack().len() == MAX_REQUIRE_DEPTH {
                    return Err(failure_here(lua, &format!("requires nest more than {MAX_REQUIRE_DEPTH} deep")));
                }
                let (file, source) = find(&name).map_err(|reason| failure_here(lua, &reason))?;
                stack().push(name.clone());
                let module = evaluate(lua, &file, &source);
                stack().pop();
                let module = module.map(|module| if module.is_nil() { Value::Boolean(true) } else { module })?;
                loaded.raw_set(name, &module)?;
                Ok(module)
            };
            self.lua.globals().set("require", self.lua.create_function(require)?)
        };
        install().map_err(|error| self.explain(&error))
    }

    pub fn lua(&self) -> &Lua {
        &self.lua
    }

    /// Makes values of a bounded size for the script, with no limit on memory meanwhile. Under a limit, mlua guards
    /// each field that is set with a call of its own, which takes longer than setting it.
    pub fn build<T>(&self, build: impl FnOnce(&Lua) -> mlua::Result<T>) -> mlua::Result<T> {
        let limit = self.lua.set_memory_limit(0)?;
        let built = build(&self.lua);
        self.lua.set_memory_limit(limit)?;
        built
    }

    /// Starts a new count of steps and work.
    pub fn refill(&self) {
        self.refill_up_to(Usage::UNLIMITED);
    }

    /// [`Sandbox::refill`], with less work or time than the limits allow.
    pub fn refill_up_to(&self, cap: Usage) {
        self.meter.refill(cap);
        // This leaves out the memory that the host made. If a collection fails here, it fails again in the script.
        self.collector.check(&self.lua, &self.meter).ok();
    }

    /// What the script has used since the last refill.
    pub fn usage(&self) -> Usage {
        self.meter.usage()
    }

    /// Charges the script for what a function of the host's has done. That function must pass the error on.
    pub fn spend(&self, steps: u64, work: u64) -> mlua::Result<()> {
        self.meter.spend(steps, work).map_err(|reason| failure_here(&self.lua, &reason))
    }

    /// Runs the script, and gives the value that it returns.
    pub fn run(&self, source: &str) -> Result<Value, Error> {
        self.meter.charge(source.len() as u64 * COMPILING_WORK_PER_BYTE);
        evaluate(&self.lua, &self.file, source).map_err(|error| self.explain(&error))
    }

    /// Turns a Lua error into one that starts with the file and line, and has no traceback.
    pub fn explain(&self, error: &mlua::Error) -> Error {
        let (message, traceback) = match error {
            mlua::Error::CallbackError { cause, .. } => return self.explain(cause),
            mlua::Error::WithContext { context, cause } => return self.explain(cause).help(context),
            mlua::Error::MemoryError(_) => (out_of_memory(self.meter.limits().memory_bytes), ""),
            mlua::Error::SyntaxError { message, .. } | mlua::Error::RuntimeError(message) => {
                let (message, traceback) = message.split_once("\nstack traceback:").unwrap_or((message, ""));
                (without_addresses(&shorten(message)), traceback)
            }
            other => (shorten(&other.to_string()), ""),
        };
        if place_in(&message).is_some() {
            return Error::new(message);
        }
        let place = traceback.lines().find_map(|line| place_in(line.trim_start())).unwrap_or(&self.file);
        Error::new(format!("{place}: {message}"))
    }
}

fn evaluate(lua: &Lua, file: &str, source: &str) -> mlua::Result<Value> {
    // Luau does not verify bytecode, so only text may be loaded.
    let chunk = lua.load(source).set_name(format!("@{file}")).set_mode(mlua::chunk::ChunkMode::Text);
    chunk.call(()).map_err(|error| match likely_cause(&error, source) {
        Some(advice) => mlua::Error::WithContext { context: advice.into(), cause: Arc::new(error) },
        None => error,
    })
}

/// Advice for the typos that Lua's own message does not explain.
fn likely_cause(error: &mlua::Error, source: &str) -> Option<&'static str> {
    let message = match error {
        mlua::Error::SyntaxError { message, .. } => message,
        // Lua takes a table that follows a call for the argument of another.
        mlua::Error::RuntimeError(message) if message.contains("attempt to call") => message,
        _ => return None,
    };
    let code = message.split_once("U+").map(|(_, rest)| rest.split(|c: char| !c.is_ascii_hexdigit()));
    let stray = code.and_then(|mut words| char::from_u32(u32::from_str_radix(words.next()?, 16).ok()?));
    let starts_a_line = |start| source.lines().any(|line| line.starts_with(start));
    let is_bare = source.trim_start().starts_with('{') || starts_a_line("{") || starts_a_line("function(");
    let forgotten = (is_bare && !starts_a_line("return")).then_some("put \"return\" before the table or function");
    stray.and_then(|stray| typography_advice(&stray.to_string())).or(forgotten)
}

/// An error that names the line of the script that is running.
pub fn failure_here(lua: &Lua, reason: &str) -> mlua::Error {
    let place_at = |level| {
        lua.inspect_stack(level, |frame| Some(format!("{}:{}: ", frame.source().short_src?, frame.current_line()?)))
    };
    let place = (0..).map_while(place_at).flatten().next().unwrap_or_default();
    mlua::Error::runtime(format!("{place}{reason}"))
}

/// The `file:line` that a message starts with.
fn place_in(message: &str) -> Option<&str> {
    let place = message.split(": ").next()?;
    place.rsplit_once(':')?.1.parse::<u32>().ok().map(|_| place)
}

/// Removes the addresses by which Lua names tables and functions, because they differ from one run to the next.
fn without_addresses(message: &str) -> String {
    let mut pieces = message.split(": 0x");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| text + piece.trim_start_matches(|c: char| c.is_ascii_hexdigit()))
}

fn shorten(text: &str) -> String {
    text.chars().take(MAX_SHOWN_CHARS).collect()
}
