//! The decisions that cacheable rules have made. Each serves every agent whose facts have the same cache key.
//!
//! A cached decision is exactly what running the rules would give, so it does not matter which agent added it, or when.

use std::{
    collections::BTreeMap,
    sync::{Arc, RwLock},
};

use crate::decision::Decision;

/// Once the cache has this many decisions, no more are added.
const MAX_DECISIONS: usize = 8192;

pub(super) struct CachedDecision {
    pub key: Vec<u64>,
    pub decision: Decision,
    /// The names of the rules that fired.
    pub fired: Vec<String>,
}

#[derive(Default)]
pub(super) struct DecisionCache(RwLock<BTreeMap<Vec<u64>, Arc<CachedDecision>>>);

impl DecisionCache {
    pub(super) fn get(&self, key: &[u64]) -> Option<Arc<CachedDecision>> {
        self.0.read().ok()?.get(key).cloned()
    }

    /// Gives the entry for its key, or `None` if the cache is full.
    pub(super) fn insert(&self, cached: CachedDecision) -> Option<Arc<CachedDecision>> {
        let mut entries = self.0.write().ok()?;
        if entries.len() >= MAX_DECISIONS {
            return None;
        }
        Some(entries.entry(cached.key.clone()).or_insert_with(|| Arc::new(cached)).clone())
    }
}
