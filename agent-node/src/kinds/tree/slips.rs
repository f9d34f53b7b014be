//! Slips that would only make a node fail in silence: a key that nothing sets, and a `kind` that there is none of.

use std::collections::BTreeMap;

use muss_files::{Diagnostic, suggest};

use super::{blackboard::Key, document::Tag};
use crate::reasoner::MAX_SLIPS;

/// What is noted while a tree is loaded.
#[derive(Default)]
pub(super) struct Slips<'a> {
    /// Each key with its name, where it is first read.
    read: BTreeMap<Key, (&'a str, &'a Tag)>,
    set: BTreeMap<Key, &'a str>,
    others: Vec<(&'a Tag, String)>,
}

impl<'a> Slips<'a> {
    pub(super) fn note_read(&mut self, key: Key, name: &'a str, tag: &'a Tag) {
        self.read.entry(key).or_insert((name, tag));
    }

    pub(super) fn note_set(&mut self, key: Key, name: &'a str) {
        self.set.insert(key, name);
    }

    pub(super) fn add(&mut self, tag: &'a Tag, reason: String) {
        self.others.push((tag, reason));
    }

    /// In order of line.
    pub(super) fn into_warnings(self) -> Vec<Diagnostic> {
        let unset = self.read.iter().filter(|(key, _)| !self.set.contains_key(key)).take(MAX_SLIPS);
        let mut slips: Vec<_> = unset.map(|(_, &(name, tag))| (tag, self.describe_unset(name))).collect();
        slips.extend(self.others);
        // A subtree is loaded once for each of its uses.
        let by_line: BTreeMap<_, _> = slips.iter().map(|(tag, reason)| ((tag.line, reason), tag)).collect();
        by_line.into_iter().take(MAX_SLIPS).map(|((_, reason), tag)| tag.error(reason)).collect()
    }

    fn describe_unset(&self, name: &str) -> String {
        let mut names: Vec<_> = self.set.values().copied().collect();
        names.sort_unstable();
        names.dedup();
        let advice = if names.contains(&name) {
            "another tree has a key of that name: pass it as a port of the <SubTree>, or use _autoremap".into()
        } else if names.is_empty() {
            "set it with <SetBlackboard> or <Read>".into()
        } else {
            suggest(name, names)
        };
        format!("nothing sets the key \"{name}\"; {advice}")
    }
}
