//! Baking each level once in a process, however many crews and matches use it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use muss_protocol::{Level, Rules};

use super::Map;

const MAX_CACHED_MAPS: usize = 4;

/// The most recently used entry comes last.
static CACHE: Mutex<Vec<Arc<Entry>>> = Mutex::new(Vec::new());

struct Entry {
    level: Level,
    /// The rules that a mesh's links depend on.
    jump_height: f32,
    run_speed: f32,
    /// It is baked outside the cache's lock, so that one thread's baking does not hold up other levels.
    map: OnceLock<Arc<Map>>,
}

impl Map {
    /// Bakes the map of a level, with the finder that the level names or else the one that suits it. Equal levels
    /// share one map, on whatever thread they are.
    pub fn of(level: &Level, rules: &Rules) -> Arc<Self> {
        cache_entry(level, rules).map.get_or_init(|| Arc::new(Self::bake(level, rules))).clone()
    }
}

fn cache_entry(level: &Level, rules: &Rules) -> Arc<Entry> {
    let Rules { jump_height, run_speed, .. } = *rules;
    let is_wanted =
        |entry: &Arc<Entry>| entry.jump_height == jump_height && entry.run_speed == run_speed && entry.level == *level;
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let entry = match cache.iter().position(is_wanted) {
        Some(index) => cache.remove(index),
        None => Arc::new(Entry { level: level.clone(), jump_height, run_speed, map: OnceLock::new() }),
    };
    if cache.len() == MAX_CACHED_MAPS {
        cache.remove(0);
    }
    cache.push(entry.clone());
    entry
}

#[cfg(test)]
mod tests {
    use muss_protocol::{Solid, SolidKind, Vec2, Vec3};

    use super::*;

    #[test]
    fn a_level_is_baked_again_only_when_its_content_differs() {
        let level = |x| {
            let wall = Solid::new(SolidKind::Wall, Vec3::X * x, Vec3::ONE, 0.0);
            Level { size: Vec2::splat(10.0), cell: 0.5, solids: vec![wall], ..Level::default() }
        };
        let [first, other, again] = [1.0, 2.0, 1.0].map(|x| Map::of(&level(x), &Rules::standard()));
        assert!(Arc::ptr_eq(&first, &again) && !Arc::ptr_eq(&first, &other));
    }
}
