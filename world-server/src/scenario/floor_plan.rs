//! A whole level from one file: `level.map` or `level.model`.

use muss_files::read_script;
use muss_protocol::{
    Level, Solid, SolidKind, Vec2, Vec3,
    geometry::{flat, lift},
    moving_ai::Map,
    soldier::can_walk_on,
    wire,
};
use muss_sandbox::{Error, Field, Table};
use rapier3d::glamx::Affine3A;

use super::{
    Script,
    level::{EXTENT, MODEL_KEYS, load_model, read_placement},
};

const USUAL_SIZE: Vec2 = Vec2::splat(100.0);
/// The side of a map's square, in which two soldiers can pass, and the height of its walls.
const SQUARE_METRES: f32 = 2.0;
const WALL_METRES: f32 = 3.0;
/// A map's squares are cut into cells of half a metre, or into fewer where there would be more than this many.
const USUAL_CELLS: f32 = 1_100_000.0;
/// A model that is higher than this, or four times as wide, is not in metres.
const TALLEST_MODEL: f32 = 500.0;
/// Square metres, which is room for one soldier.
const SMALLEST_FLOOR: f32 = 1.0;

/// The level that the file describes, just large enough to hold it. Its `cell` is 0 unless the file is a map.
pub(super) fn read(level: &Table, script: &Script) -> Result<Level, Error> {
    match (level.get("map"), level.get("model")) {
        (Some(map), None) => read_map(map, script),
        (None, Some(model)) => read_model(model, script),
        (None, None) => Ok(Level { size: USUAL_SIZE, ..Level::default() }),
        (Some(_), Some(model)) => Err(model.error("a level has a map or a model, not both").help("list it in models")),
    }
}

/// A bare file name is short for `{ file = name }`.
fn file_and_options<'a>(field: &Field<'a>, keys: &[&str]) -> Result<(Field<'a>, Option<Table<'a>>), Error> {
    if field.value().is_string() {
        return Ok((field.clone(), None));
    }
    let table = field.table(keys)?;
    Ok((table.require("file")?.clone(), Some(table)))
}

fn read_map(field: &Field, script: &Script) -> Result<Level, Error> {
    let (file, options) = file_and_options(field, &["file", "scale", "height"])?;
    let number = |key, range, usual| options.as_ref().map_or(Ok(usual), |table| table.number(key, range, usual));
    let scale = number("scale", 0.1..=100.0, SQUARE_METRES)?;
    let height = number("height", EXTENT, WALL_METRES)?;
    let path = script.resolve(&file.text()?);
    let text = read_script(&path).map_err(|error| file.error(format!("{}: {error}", path.display())))?;
    let map = Map::parse(&text).map_err(|error| file.error(format!("{}:{error}", path.display())).help(error.help))?;
    let size = map.size().as_vec2() * scale;
    let blocks = map.rectangles(false, i32::MAX);
    if size.min_element() < 2.0 || size.max_element() > Level::MAX_SIDE {
        let reason = format!("the level would be {} by {} m, not from 2 to {}", size.x, size.y, Level::MAX_SIDE);
        return Err(field.error(reason).help("give the map another scale"));
    }
    if blocks.len() > Level::MAX_SOLIDS {
        return Err(file.error(format!("it takes {} walls, and the limit is {}", blocks.len(), Level::MAX_SOLIDS)));
    }
    let solids = blocks.into_iter().map(|(low, high)| {
        let centre = (low + high).as_vec2() * scale / 2.0 - size / 2.0;
        Solid::new(SolidKind::Wall, lift(centre, 0.0), lift((high - low).as_vec2() * scale, height), 0.0)
    });
    let cuts = (scale * 2.0).min((USUAL_CELLS / map.size().as_vec2().element_product()).sqrt()).floor().max(1.0);
    Ok(Level { size, cell: scale / cuts, solids: solids.collect(), ..Level::default() })
}

fn read_model(field: &Field, script: &Script) -> Result<Level, Error> {
    let (file, options) = file_and_options(field, &MODEL_KEYS)?;
    let meshes = load_model(&file, options.as_ref().map_or(Ok(Affine3A::IDENTITY), read_placement)?, script)?;
    if let Some(error) = millimetres(&meshes, &file).filter(|_| options.is_none_or(|own| own.get("scale").is_none())) {
        return Err(error);
    }
    let (low, high) = bounds(&meshes);
    let size = (flat(low.abs().max(high.abs())) * 2.0).clamp(Vec2::splat(2.0), Vec2::splat(Level::MAX_SIDE));
    let level = Level { size, meshes, ..Level::default() };
    if floor_area(&level) < SMALLEST_FLOOR {
        let error = file.error("the model has no floor: nothing in it is level enough to stand on, at y = 0 or above");
        return Err(error.help("y is up, and units are metres; scenery that needs no floor goes in level.models"));
    }
    Ok(level)
}

fn floor_area(level: &Level) -> f32 {
    let above_ground = level.triangles().filter(|corners| corners.iter().any(|corner| corner.y > -0.1));
    above_ground.filter(|&corners| can_walk_on(corners)).map(|[a, b, c]| (b - a).cross(c - a).y.abs() / 2.0).sum()
}

fn bounds(meshes: &[wire::Mesh]) -> (Vec3, Vec3) {
    let points = meshes.iter().flat_map(|mesh| mesh.positions.as_chunks().0).map(|&point| Vec3::from(point));
    points.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)))
}

/// The error for a model that is too large to be in metres.
pub(super) fn millimetres(meshes: &[wire::Mesh], file: &Field) -> Option<Error> {
    let (low, high) = bounds(meshes);
    let Vec3 { x, y, z } = high - low;
    (y > TALLEST_MODEL || x.max(z) > 4.0 * TALLEST_MODEL).then(|| {
        file.error(format!("the model is {x:.0} by {z:.0} m and {y:.0} m high, so it seems to be in millimetres"))
            .help("write { file = …, scale = 0.001 }, or scale = 1 if it really is that large")
    })
}
