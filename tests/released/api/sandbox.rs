//! The items of `muss_sandbox`.

use std::{
    fmt::{Debug, Display},
    ops::RangeInclusive,
};

use muss_sandbox::{
    Error, Field, Limits, Sandbox, Table,
    mlua::{self, Lua, Value},
};

fields! {
    Error { message: String, help: Option<String> }
    Limits { steps: u64, seconds: f32, memory_bytes: usize }
}

implements! {
    Field<'static>: Clone;
    Error: Clone, PartialEq, std::error::Error;
    Limits: Copy, Debug;
}

items! {
    Field::root: fn(&'static str, Value) -> Field<'static>;
    Field::value: for<'s> fn(&'s Field<'static>) -> &'s Value;
    Field::number: fn(&Field<'static>, RangeInclusive<f32>) -> Result<f32, Error>;
    Field::whole: fn(&Field<'static>, RangeInclusive<u32>) -> Result<u32, Error>;
    Field::boolean: fn(&Field<'static>) -> Result<bool, Error>;
    Field::text: fn(&Field<'static>) -> Result<String, Error>;
    Field::list: fn(&Field<'static>, usize) -> Result<Vec<Field<'static>>, Error>;
    Field::entries: fn(&Field<'static>) -> Result<Vec<(String, Field<'static>)>, Error>;
    Field::table: fn(&Field<'static>, &[&str]) -> Result<Table<'static>, Error>;
    Table::get: for<'s> fn(&'s Table<'static>, &str) -> Option<&'s Field<'static>>;
    Table::require: for<'s> fn(&'s Table<'static>, &str) -> Result<&'s Field<'static>, Error>;
    Table::number: fn(&Table<'static>, &str, RangeInclusive<f32>, f32) -> Result<f32, Error>;
    Table::whole: fn(&Table<'static>, &str, RangeInclusive<u32>, u32) -> Result<u32, Error>;
    Table::text: fn(&Table<'static>, &str) -> Result<Option<String>, Error>;
    Table::list: fn(&Table<'static>, &str, usize) -> Result<Vec<Field<'static>>, Error>;
    Table::table: fn(&Table<'static>, &str, &[&str]) -> Result<Table<'static>, Error>;
    Sandbox::new: fn(&str, u64, Limits) -> Result<Sandbox, Error>;
    Sandbox::lua: fn(&Sandbox) -> &Lua;
    Sandbox::refill: fn(&Sandbox);
    Sandbox::run: fn(&Sandbox, &str) -> Result<Value, Error>;
    Sandbox::explain: fn(&Sandbox, &mlua::Error) -> Error;
}

fn _field_error(this: &Field<'static>, reason: impl Display) -> Error {
    Field::error(this, reason)
}

fn _field_unknown<'k>(
    this: &Field<'static>,
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'k str>,
) -> Error {
    Field::unknown(this, what, name, known)
}

fn _field_choice<T: Copy>(this: &Field<'static>, what: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    Field::choice(this, what, choices)
}

fn _field_numbers<const N: usize>(this: &Field<'static>, range: RangeInclusive<f32>) -> Result<[f32; N], Error> {
    Field::numbers(this, range)
}

fn _error_new(message: impl Into<String>) -> Error {
    Error::new(message)
}

fn _error_help(this: Error, help: impl Into<String>) -> Error {
    Error::help(this, help)
}

fn _sandbox_allow_require(
    this: &Sandbox,
    find: impl Fn(&str) -> Result<(String, String), String> + Send + 'static,
) -> Result<(), Error> {
    Sandbox::allow_require(this, find)
}
