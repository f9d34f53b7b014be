//! Released items that have a new name.

use crate::program::{Program, Relation};
use crate::value::Value;

impl Program {
    #[deprecated(note = "use `is_cacheable`")]
    pub fn is_qualitative(&self) -> bool {
        self.is_cacheable()
    }

    #[deprecated(note = "use `cache_key`")]
    pub fn outline<'a>(
        &self,
        facts: impl Iterator<Item = (Relation, &'a [Value])> + Clone,
        outline: &mut Vec<u64>,
    ) -> Option<()> {
        self.cache_key(facts, outline)
    }
}
