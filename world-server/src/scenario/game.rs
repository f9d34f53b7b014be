//! A scenario's game: its hooks, zones and objects.
//!
//! Hooks live in the Lua state that made them, but a scenario is plain data that may be played many times. So each world
//! runs the script again, from the sources that the first run read.

use std::collections::BTreeSet;

use muss_protocol::{Setting, game::Zone, wire::recording::GameScript};
use muss_sandbox::{Error, Field, Sandbox, Table, mlua::Value};

use super::{
    KEYS,
    hooks::Hooks,
    level::{COORDINATE, check_inside},
    script::new_sandbox,
    things::{ThingReader, read_pair},
};
use crate::objects::{MAX_OBJECTS, Objects};

const MAX_ZONES: usize = 1000;

pub(crate) struct GameStart {
    pub hooks: Hooks,
    pub zones: Vec<Zone>,
    pub objects: Objects,
    /// The `data` of each zone and of each object, in their order. It is nil where there is none.
    pub zone_data: Vec<Value>,
    pub object_data: Vec<Value>,
}

impl GameStart {
    /// Runs the script again.
    pub(crate) fn load(script: &GameScript, setting: &Setting) -> Result<(Sandbox, Self), Error> {
        let params = script.params.iter().map(|param| (&*param.key, &*param.value));
        let modules = script.modules.clone();
        let sandbox = new_sandbox(&script.file, params, script.seed, move |name| {
            let module = modules.iter().find(|module| module.name == name);
            let refusal = || format!("a hook cannot read files, so require \"{name}\" at the top of the file");
            module.map(|module| (module.file.clone(), module.source.clone())).ok_or_else(refusal)
        })?;
        // The first run has shown what it prints.
        sandbox.set_silent(true);
        let root = Field::root(&script.file, sandbox.run(&script.source)?);
        sandbox.set_silent(false);
        let start = Self::read(&root.table(KEYS)?, setting)?;
        Ok((sandbox, start))
    }

    pub(super) fn read(scenario: &Table, setting: &Setting) -> Result<Self, Error> {
        let read_place = |field: &Field| check_inside(read_pair(field, COORDINATE)?, field, setting.level.size);
        let reader = ThingReader { setting, read_place: &read_place };
        let (mut zones, mut zone_data) = (Vec::new(), Vec::new());
        let mut names = BTreeSet::new();
        for field in scenario.list("zones", MAX_ZONES)? {
            let (zone, data) = reader.zone(&field)?;
            if !names.insert(zone.name.clone()) {
                return Err(field.error(format!("there are two zones named \"{}\"", zone.name)));
            }
            zones.push(zone);
            zone_data.push(data);
        }
        let mut objects = Objects::default();
        let mut object_data = Vec::new();
        for field in scenario.list("objects", MAX_OBJECTS)? {
            let (object, data) = reader.object(&field)?;
            objects.add(object).map_err(|reason| field.error(reason))?;
            object_data.push(data);
        }
        Ok(Self { hooks: Hooks::read(scenario)?, zones, objects, zone_data, object_data })
    }
}
