//! An agent's `body` and `weapon`.

use muss_protocol::{
    BodyKind, Rules,
    body::{BodySpec, Gun, Senses},
};
use muss_sandbox::{Error, Field, Table};

use crate::senses::sensor_names;

const KEYS: &[&str] = &["like", "model", "radius", "height", "speed", "gun", "breaks_solids", "strikes", "senses"];
/// The standard bodies by name, each with the weapons that an agent may choose for it.
const STANDARD: [(&str, Standard); 2] = [
    ("soldier", Standard { kind: BodyKind::Soldier, weapons: &[] }),
    ("tank", Standard { kind: BodyKind::Cannon, weapons: &BodyKind::TANKS }),
];

#[derive(Clone, Copy)]
struct Standard {
    kind: BodyKind,
    weapons: &'static [(&'static str, BodyKind)],
}

/// `body` is the name of a standard body, or a table of changes to one. Gives the standard kind, and the whole body.
pub(super) fn read(agent: &Table, rules: &Rules) -> Result<(BodyKind, BodySpec), Error> {
    let Some(body) = agent.get("body").filter(|body| body.value().is_table()) else {
        let kind = read_kind(agent.get("body"), agent.get("weapon"))?;
        return Ok((kind, kind.spec()));
    };
    let changes = body.table(KEYS)?;
    let kind = read_kind(changes.get("like"), agent.get("weapon"))?;
    Ok((kind, apply_changes(kind.spec(), &changes, rules)?))
}

fn read_kind(name: Option<&Field>, weapon: Option<&Field>) -> Result<BodyKind, Error> {
    let standard = name.map_or(Ok(STANDARD[0].1), |name| name.choice("body", &STANDARD))?;
    match weapon {
        None => Ok(standard.kind),
        Some(weapon) if standard.weapons.is_empty() => {
            Err(weapon.error("only a tank has a choice of weapon").help("add body = \"tank\""))
        }
        Some(weapon) => weapon.choice("weapon", standard.weapons),
    }
}

fn apply_changes(mut body: BodySpec, changes: &Table, rules: &Rules) -> Result<BodySpec, Error> {
    if let Some(model) = changes.get("model") {
        body.model = model.text()?;
        if body.model.len() > BodySpec::MAX_MODEL_BYTES {
            return Err(model.error(format!("a model's name has at most {} bytes", BodySpec::MAX_MODEL_BYTES)));
        }
    }
    let radius = changes.number("radius", body.locomotion.radii(), body.shape.radius)?;
    let height = changes.number("height", body.locomotion.heights(radius), body.shape.standing.height)?;
    body.shape = body.shape.resized(radius, height);
    body.speed = changes.number("speed", BodySpec::SPEEDS, body.speed)?;
    if let Some(gun) = changes.get("gun") {
        body.weapons.gun = Some(read_gun(gun, body.gun(rules))?);
    }
    if let Some(breaks_solids) = changes.get("breaks_solids") {
        body.weapons.breaks_solids = breaks_solids.boolean()?;
    }
    if let Some(strikes) = changes.get("strikes") {
        body.weapons.strikes = strikes.boolean()?;
    }
    if let Some(senses) = changes.get("senses") {
        body.senses = read_senses(senses)?;
    }
    Ok(body)
}

fn read_gun(field: &Field, usual: Gun) -> Result<Gun, Error> {
    let table = field.table(&["damage", "speed", "range", "interval", "spread"])?;
    Ok(Gun {
        damage: table.number("damage", Gun::DAMAGES, usual.damage)?,
        speed: table.number("speed", Gun::SPEEDS, usual.speed)?,
        range: table.number("range", Gun::RANGES, usual.range)?,
        interval: table.number("interval", Gun::INTERVALS, usual.interval)?,
        spread: table.number("spread", Gun::SPREADS, usual.spread)?,
    })
}

fn read_senses(field: &Field) -> Result<Senses, Error> {
    let known: Vec<_> = Senses::NAMES.into_iter().chain(sensor_names()).map(|name| (name, name)).collect();
    let mut names = Vec::new();
    for sense in field.list(Senses::MAX)? {
        names.push(sense.choice("sense", &known)?.to_owned());
    }
    Ok(Senses::from_names(names))
}
