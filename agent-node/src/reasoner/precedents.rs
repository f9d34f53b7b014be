//! Decisions that qualitative rules have made, which serve every agent whose facts have the same outline.
//!
//! Following a precedent gives exactly what running the rules would, so who set it, and when, never shows.

use std::{
    collections::BTreeMap,
    sync::{Arc, RwLock},
};

use crate::decision::Decision;

/// Beyond this many, agents run the rules for themselves.
const MAX_PRECEDENTS: usize = 8192;

pub(super) struct Precedent {
    pub outline: Vec<u64>,
    pub decision: Decision,
    pub fired: Vec<String>,
}

#[derive(Default)]
pub(super) struct Precedents(RwLock<BTreeMap<Vec<u64>, Arc<Precedent>>>);

impl Precedents {
    pub(super) fn find(&self, outline: &[u64]) -> Option<Arc<Precedent>> {
        self.0.read().ok()?.get(outline).cloned()
    }

    pub(super) fn set(&self, precedent: Precedent) -> Option<Arc<Precedent>> {
        let mut known = self.0.write().ok().filter(|known| known.len() < MAX_PRECEDENTS)?;
        Some(known.entry(precedent.outline.clone()).or_insert_with(|| Arc::new(precedent)).clone())
    }
}
