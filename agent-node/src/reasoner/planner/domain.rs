//! A GOAP file's senses, goals and actions.

use muss_sandbox::{
    Error, Field, Table,
    mlua::{self, Function},
};

use super::search::{Partial, State};
use crate::{
    facts::Kind,
    reasoner::{
        BrainError,
        lua::{Answer, Interpreter, lua_name},
    },
};

const MAX_SYMBOLS: usize = State::BITS as usize;
const MAX_GOALS: usize = 64;
const MAX_ACTIONS: usize = 128;
/// Costs and priorities count in thousandths, so that sums are exact.
const THOUSANDTHS: f32 = 1000.0;
const MAX_AMOUNT: f32 = 1e6;

/// A value that is written out, or a function of `know` that gives it at each decision.
pub(super) enum Given<T> {
    Fixed(T),
    Asked(Function, fn(&Field) -> Result<T, Error>),
}

impl<T: Clone> Given<T> {
    fn read(field: Option<&Field>, default: T, read: fn(&Field) -> Result<T, Error>) -> Result<Self, Error> {
        let Some(field) = field else { return Ok(Self::Fixed(default)) };
        match field.value().as_function() {
            Some(function) => Ok(Self::Asked(function.clone(), read)),
            None => read(field).map(Self::Fixed),
        }
    }

    pub(super) fn get(&self, interpreter: &Interpreter, know: &mlua::Table) -> Result<T, BrainError> {
        match self {
            Self::Fixed(value) => Ok(value.clone()),
            Self::Asked(function, read) => interpreter.ask(function, know, read),
        }
    }
}

/// Where a symbol's present value comes from.
pub(super) enum Source {
    Fact(Kind),
    Sense(Given<bool>),
    /// Only actions give it, so it is true in plans alone.
    Imagined,
}

pub(super) struct Aim {
    pub name: String,
    pub priority: Given<u64>,
    pub when: Partial,
    pub wants: Partial,
}

pub(super) struct Action {
    pub name: String,
    pub needs: Partial,
    pub gives: Partial,
    pub cost: Given<u64>,
    pub does: Given<Answer>,
}

pub(super) struct Domain {
    /// In the order of their bits.
    pub symbols: Vec<(String, Source)>,
    pub aims: Vec<Aim>,
    pub actions: Vec<Action>,
    /// What goes with every action.
    pub always: Given<Answer>,
}

impl Domain {
    pub(super) fn read(root: &Field) -> Result<Self, Error> {
        let table = root.table(&["version", "senses", "goals", "actions", "always"])?;
        let tables = |key, limit, keys| {
            table.require(key)?.list(limit)?.iter().map(|field| field.table(keys)).collect::<Result<Vec<_>, _>>()
        };
        let aims = tables("goals", MAX_GOALS, &["name", "priority", "when", "wants"])?;
        let actions = tables("actions", MAX_ACTIONS, &["name", "needs", "gives", "cost", "does"])?;
        let symbols = read_symbols(&table, &actions)?;
        if symbols.len() > MAX_SYMBOLS {
            return Err(root.error(format!("there are more than {MAX_SYMBOLS} symbols, the mind's facts included")));
        }
        let partial =
            |field: Option<&Field>| field.map_or(Ok(Partial::default()), |field| read_partial(field, &symbols));
        let aim = |aim: &Table| {
            Ok(Aim {
                name: aim.require("name")?.text()?,
                priority: Given::read(aim.get("priority"), THOUSANDTHS as u64, read_amount)?,
                when: partial(aim.get("when"))?,
                wants: partial(Some(aim.require("wants")?))?,
            })
        };
        let action = |action: &Table| {
            Ok(Action {
                name: action.require("name")?.text()?,
                needs: partial(action.get("needs"))?,
                gives: partial(action.get("gives"))?,
                cost: Given::read(action.get("cost"), THOUSANDTHS as u64, read_amount)?,
                does: Given::read(Some(action.require("does")?), Answer::default(), Answer::read)?,
            })
        };
        Ok(Self {
            aims: aims.iter().map(aim).collect::<Result<_, Error>>()?,
            actions: actions.iter().map(action).collect::<Result<_, Error>>()?,
            always: Given::read(table.get("always"), Answer::default(), Answer::read)?,
            symbols,
        })
    }
}

/// The mind's plain facts, the file's senses, and whatever else its actions give. A sense replaces a fact.
fn read_symbols(table: &Table, actions: &[Table]) -> Result<Vec<(String, Source)>, Error> {
    let mut symbols: Vec<_> = Kind::flags().map(|(kind, name)| (lua_name(name), Source::Fact(kind))).collect();
    let senses = table.get("senses").map_or(Ok(Vec::new()), Field::entries)?;
    for (name, field) in senses.into_iter().take(MAX_SYMBOLS + 1) {
        symbols.retain(|(known, _)| *known != name);
        symbols.push((name, Source::Sense(Given::read(Some(&field), false, read_truth)?)));
    }
    for action in actions {
        for (name, _) in action.require("gives")?.entries()? {
            if symbols.len() <= MAX_SYMBOLS && symbols.iter().all(|(known, _)| *known != name) {
                symbols.push((name, Source::Imagined));
            }
        }
    }
    Ok(symbols)
}

fn read_partial(field: &Field, symbols: &[(String, Source)]) -> Result<Partial, Error> {
    let names = || symbols.iter().map(|(name, _)| name.as_str());
    let mut partial = Partial::default();
    for (name, value) in field.entries()? {
        let bit = names().position(|known| known == name).ok_or_else(|| field.unknown("symbol", &name, names()))?;
        partial.mask |= 1 << bit;
        partial.values |= State::from(value.boolean()?) << bit;
    }
    Ok(partial)
}

fn read_amount(field: &Field) -> Result<u64, Error> {
    Ok((field.number(0.0..=MAX_AMOUNT)? * THOUSANDTHS).round() as u64)
}

/// As Lua's `if` has it.
fn read_truth(field: &Field) -> Result<bool, Error> {
    Ok(field.value().as_boolean().unwrap_or(!field.value().is_nil()))
}
