//! Every public item of the release, at its released path and with its released shape. The check is that it compiles.
#![allow(clippy::type_complexity)]

/// Stands for a value of any type, in code that is compiled and never run.
fn any<T>() -> T {
    unreachable!()
}

/// Each function or constant has this type.
macro_rules! items {
    ($($item:path: $type:ty;)*) => {$(
        const _: fn() = || {
            let _: $type = $item;
        };
    )*};
}

/// Each type implements these traits.
macro_rules! implements {
    ($($type:ty: $($bound:path),+;)*) => {$(
        const _: fn() = || {
            fn check<T: $($bound +)+>() {}
            check::<$type>();
        };
    )*};
}

/// Each struct has these fields, and may gain more.
macro_rules! fields {
    ($($name:ty { $($field:tt: $type:ty),* $(,)? })*) => {$($(
        const _: fn($name) -> $type = |value| value.$field;
    )*)*};
}

/// Each struct has exactly these fields, so that users can write it out and take it apart.
macro_rules! exact_structs {
    ($($name:ty { $($field:tt: $type:ty),* $(,)? })*) => {$(
        const _: fn() -> $name = || {
            type Struct = $name;
            Struct { $($field: $crate::api::any::<$type>()),* }
        };
    )*};
}

/// Each enum has these variants, and may gain more. A tuple variant's fields are written by number.
macro_rules! variants {
    ($($name:ty { $($variant:ident $({ $($field:tt: $type:ty),* })?),* $(,)? })*) => {$($(
        const _: fn() -> $name = || {
            type Enum = $name;
            Enum::$variant $({ $($field: $crate::api::any::<$type>()),* })?
        };
    )*)*};
}

/// Each enum has exactly these variants, so that users can match on it with no wildcard.
macro_rules! exact_enums {
    ($($name:ty { $($variant:ident $({ $($field:tt: $type:ty),* })?),* $(,)? })*) => {$(
        variants! { $name { $($variant $({ $($field: $type),* })?),* } }
        const _: fn($name) = |value| {
            type Enum = $name;
            match value {
                $(Enum::$variant $({ $($field: _),* })? => {})*
            }
        };
    )*};
}

mod agent;
mod clips;
mod library;
mod protocol;
#[cfg(feature = "viewer")]
mod renderer;
mod sandbox;
mod transport;
mod wire;
mod world;
