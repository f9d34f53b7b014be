//! A level's `navigation`, `areas` and `ladders`.

use muss_protocol::{Finder, Level, Navigation, Solid, SolidKind, Vec2, Vec3, geometry::lift};
use muss_sandbox::{Error, Field, Table};

use super::level::{ANGLE, EXTENT, read_elevation, read_place};

const LADDER_WIDTH: f32 = 0.8;
const LADDER_DEPTH: f32 = 0.1;
/// An area covers the ground up to this far above its elevation, which leaves out the storey over it.
const AREA_HEIGHT: f32 = 1.5;

pub(super) fn read(table: &Table, level: &mut Level) -> Result<(), Error> {
    let ladders = table.list("ladders", Level::MAX_LADDERS)?;
    let areas = table.list("areas", Navigation::MAX_AREAS)?;
    level.ladders = ladders.iter().map(|field| read_ladder(field, level.size)).collect::<Result<_, _>>()?;
    let options = table.table("navigation", &["finder", "neighbours", "levels"])?;
    level.navigation = Navigation {
        finder: options.get("finder").map_or(Ok(Finder::Auto), |name| name.choice("finder", &Finder::NAMES))?,
        four_neighbours: options.get("neighbours").map_or(Ok(false), has_four_neighbours)?,
        levels: options.whole("levels", 1..=Navigation::MAX_LEVELS, 0)?,
        areas: areas.iter().map(|field| read_area(field, level.size)).collect::<Result<_, _>>()?,
    };
    Ok(())
}

fn has_four_neighbours(field: &Field) -> Result<bool, Error> {
    match field.whole(0..=1000)? {
        count @ (4 | 8) => Ok(count == 4),
        count => Err(field.error(format!("a cell has 4 or 8 neighbours, not {count}"))),
    }
}

fn read_box(table: &Table, size: Vec3, level_size: Vec2) -> Result<Solid, Error> {
    let base = lift(read_place(table.require("at")?, level_size)?, read_elevation(table)?);
    Ok(Solid::new(SolidKind::Wall, base, size, table.number("facing", ANGLE, 0.0)?))
}

fn read_ladder(field: &Field, level_size: Vec2) -> Result<Solid, Error> {
    let table = field.table(&["at", "height", "facing", "elevation"])?;
    let height = table.require("height")?.number(0.5..=100.0)?;
    read_box(&table, Vec3::new(LADDER_WIDTH, height, LADDER_DEPTH), level_size)
}

fn read_area(field: &Field, level_size: Vec2) -> Result<(Solid, f32), Error> {
    let table = field.table(&["at", "size", "cost", "facing", "elevation"])?;
    let size = lift(table.require("size")?.numbers(EXTENT)?.into(), AREA_HEIGHT);
    Ok((read_box(&table, size, level_size)?, table.require("cost")?.whole(1..=Navigation::MAX_COST)? as f32))
}
