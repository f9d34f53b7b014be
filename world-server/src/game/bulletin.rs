//! What a game tells agents besides what they sense: the scores, the zones, and the facts that it has published.

use std::{collections::BTreeMap, sync::Arc};

use muss_protocol::{
    AssociationId, Society,
    game::{Audience, GamePercepts, Publication, Score, Value, Zone},
};

/// All that is published at one time. Every change to it sends all of it again.
const MAX_PUBLISHED_BYTES: usize = 4 << 20;

pub(super) struct Bulletin {
    pub scores: Vec<Score>,
    zones: Vec<Zone>,
    /// Counts the changes to the zones.
    zones_version: u64,
    /// Each with its size.
    published: BTreeMap<(String, Audience), (Value, usize)>,
    published_bytes: usize,
    /// What agents were last told. A list in it is replaced only when it changes.
    told: GamePercepts,
    told_zones_version: u64,
    is_published_told: bool,
}

impl Bulletin {
    /// `sides` are those that have a score.
    pub(super) fn new(sides: impl Iterator<Item = AssociationId>, zones: Vec<Zone>) -> Self {
        Self {
            scores: sides.map(|side| Score { side: side.0, points: 0.0 }).collect(),
            zones,
            zones_version: 1,
            published: BTreeMap::new(),
            published_bytes: 0,
            told: GamePercepts::default(),
            told_zones_version: 0,
            is_published_told: true,
        }
    }

    /// A neutral side has no score, and gets nothing.
    pub(super) fn add_points(&mut self, side: AssociationId, points: f64) {
        if let Some(score) = self.scores.iter_mut().find(|score| score.side == side.0) {
            score.points += points;
        }
    }

    /// The side whose score is above every other's.
    pub(super) fn leader(&self) -> Option<AssociationId> {
        let best = self.scores.iter().max_by(|one, other| one.points.total_cmp(&other.points))?;
        let is_alone = self.scores.iter().filter(|score| score.points == best.points).count() == 1;
        is_alone.then_some(AssociationId(best.side))
    }

    pub(super) fn scores_by_name<'a>(&self, society: &'a Society) -> impl Iterator<Item = (&'a str, f64)> {
        self.scores.iter().map(|score| (&*society[AssociationId(score.side)].name, score.points))
    }

    pub(super) fn zones(&self) -> &[Zone] {
        &self.zones
    }

    pub(super) fn zones_version(&self) -> u64 {
        self.zones_version
    }

    pub(super) fn replace_zone(&mut self, index: usize, zone: Zone) {
        if self.zones[index] != zone {
            self.zones[index] = zone;
            self.zones_version += 1;
        }
    }

    /// `value` comes with its size in bytes. `None` takes the fact back.
    pub(super) fn publish(
        &mut self,
        key: String,
        audience: Audience,
        value: Option<(Value, usize)>,
    ) -> Result<(), String> {
        let value = value.map(|(value, bytes)| (value, bytes + key.len()));
        let key = (key, audience);
        let before = self.published.get(&key);
        if before == value.as_ref() {
            return Ok(());
        }
        let size = |entry: Option<&(Value, usize)>| entry.map_or(0, |&(_, bytes)| bytes);
        let bytes = self.published_bytes - size(before) + size(value.as_ref());
        if bytes > MAX_PUBLISHED_BYTES {
            return Err(format!("the published facts take more than {} MiB", MAX_PUBLISHED_BYTES >> 20));
        }
        self.published_bytes = bytes;
        self.is_published_told = false;
        match value {
            Some(value) => self.published.insert(key, value),
            None => self.published.remove(&key),
        };
        Ok(())
    }

    /// The lists that agents share, with no agent's own percept.
    pub(super) fn tell(&mut self) -> GamePercepts {
        if *self.told.scores != *self.scores {
            self.told.scores = Arc::from(&*self.scores);
        }
        if std::mem::replace(&mut self.told_zones_version, self.zones_version) != self.zones_version {
            let shown: Arc<[Zone]> = self.zones.iter().filter(|zone| !zone.hidden).cloned().collect();
            // A change to a hidden zone must not show as a new list.
            if shown != self.told.zones {
                self.told.zones = shown;
            }
        }
        if !std::mem::replace(&mut self.is_published_told, true) {
            let published = self.published.iter();
            self.told.published = published
                .map(|((key, audience), (value, _))| Publication::new(key.clone(), *audience, value.clone()))
                .collect();
        }
        self.told.shared()
    }
}
