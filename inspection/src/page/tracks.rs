//! What a recording's snapshots show: a table of changes for each body, item, object, zone and score.

use std::collections::{BTreeMap, BTreeSet};

use muss_files::printable;
use muss_protocol::{Setting, recording::Moment, wire};
use serde::Serialize;

use super::{
    shots::Shots,
    table::{Cell, Size, Table},
};

const CENTIMETRES: u32 = 100;

#[derive(Default, Serialize)]
pub(super) struct Tracks {
    snapshots: Table,
    bodies: Group<u32>,
    items: Group<u32>,
    objects: Group<String>,
    zones: Group<String>,
    scores: BTreeMap<u32, Table>,
    ruins: Table,
    shots: Shots,
    #[serde(skip)]
    ruins_seen: usize,
}

impl Tracks {
    pub(super) fn new(setting: &Setting) -> Self {
        Self { shots: Shots::new(setting.tick_rate), ..Self::default() }
    }

    pub(super) fn add(&mut self, moment: &Moment, size: &mut Size) {
        if let Some(snapshot) = &moment.snapshot {
            self.add_snapshot(snapshot, size);
        }
        if let Some(game) = &moment.game {
            self.add_game(moment.number(), game, size);
        }
    }

    fn add_snapshot(&mut self, snapshot: &wire::Snapshot, size: &mut Size) {
        let tick = snapshot.tick;
        self.snapshots.push(tick, [], size);
        self.bodies.add(tick, snapshot.bodies.iter().map(|body| (body.agent, body_row(body))), size);
        self.items.add(tick, snapshot.items.iter().map(|item| (item.id, item_row(item))), size);
        self.shots.add(snapshot, size);
        for ruin in snapshot.ruins.iter().skip(self.ruins_seen) {
            let row = [("solid", Cell::whole(ruin.solid)), ("heading", Cell::rounded(ruin.heading, 1))];
            self.ruins.push(tick, row, size);
            self.ruins_seen += 1;
        }
    }

    fn add_game(&mut self, tick: u32, game: &wire::GameSnapshot, size: &mut Size) {
        let objects = game.objects.iter().map(|object| (printable(&object.name).into(), object_row(object)));
        self.objects.add(tick, objects, size);
        self.zones.add(tick, game.zones.iter().map(|zone| (printable(&zone.name).into(), zone_row(zone))), size);
        for score in &game.scores {
            self.scores.entry(score.side).or_default().push_change(
                tick,
                [("points", Cell::shared(score.points))],
                size,
            );
        }
    }
}

/// Things of one kind, which come and go.
#[derive(Default, Serialize)]
#[serde(transparent)]
struct Group<Key> {
    things: BTreeMap<Key, Thing>,
    #[serde(skip)]
    present: BTreeSet<Key>,
}

#[derive(Default, Serialize)]
struct Thing {
    states: Table,
    /// The ticks at which it came and went, in turn.
    presence: Vec<u32>,
}

impl<Key: Ord + Clone + ToString> Group<Key> {
    fn add<const N: usize>(
        &mut self,
        tick: u32,
        rows: impl Iterator<Item = (Key, [(&'static str, Cell); N])>,
        size: &mut Size,
    ) {
        let mut present = BTreeSet::new();
        for (key, row) in rows {
            let thing = self.things.entry(key.clone()).or_insert_with(|| {
                // Its name and the names of its columns.
                size.text_bytes += key.to_string().len() + N * 50;
                Thing::default()
            });
            thing.states.push_change(tick, row, size);
            present.insert(key);
        }
        for key in present.symmetric_difference(&self.present) {
            self.things.entry(key.clone()).or_default().presence.push(tick);
            size.rows += 1;
        }
        self.present = present;
    }
}

fn body_row(body: &wire::Body) -> [(&'static str, Cell); 11] {
    [
        ("x", Cell::rounded(body.x, CENTIMETRES)),
        ("y", Cell::rounded(body.y, CENTIMETRES)),
        ("z", Cell::rounded(body.z, CENTIMETRES)),
        ("facing", Cell::rounded(body.facing, 1)),
        ("turret", Cell::rounded(body.turret, 1)),
        ("isAlive", Cell::shared(body.health > 0.0)),
        ("health", Cell::rounded(body.health, 100)),
        ("ammo", Cell::whole(body.ammo)),
        ("kills", Cell::whole(body.kills)),
        ("isCrouching", Cell::shared(body.crouching)),
        ("goal", Cell::text(&body.goal)),
    ]
}

fn item_row(item: &wire::Item) -> [(&'static str, Cell); 3] {
    [
        ("x", Cell::rounded(item.x, CENTIMETRES)),
        ("z", Cell::rounded(item.z, CENTIMETRES)),
        ("kind", Cell::text(&item.kind().as_str_name().to_lowercase())),
    ]
}

fn object_row(object: &wire::Object) -> [(&'static str, Cell); 9] {
    [
        ("x", Cell::rounded(object.x, CENTIMETRES)),
        ("z", Cell::rounded(object.z, CENTIMETRES)),
        ("facing", Cell::rounded(object.facing, 1)),
        ("width", Cell::rounded(object.size_x, CENTIMETRES)),
        ("depth", Cell::rounded(object.size_z, CENTIMETRES)),
        ("look", Cell::text(&object.look)),
        ("side", Cell::shared(object.side)),
        ("colour", Cell::shared(object.colour)),
        ("carrier", Cell::shared(object.carrier)),
    ]
}

fn zone_row(zone: &wire::Zone) -> [(&'static str, Cell); 8] {
    [
        ("x", Cell::rounded(zone.x, CENTIMETRES)),
        ("z", Cell::rounded(zone.z, CENTIMETRES)),
        ("radius", Cell::rounded(zone.radius, CENTIMETRES)),
        ("width", Cell::rounded(zone.size_x, CENTIMETRES)),
        ("depth", Cell::rounded(zone.size_z, CENTIMETRES)),
        ("side", Cell::shared(zone.side)),
        ("colour", Cell::shared(zone.colour)),
        ("isHidden", Cell::shared(zone.hidden)),
    ]
}
