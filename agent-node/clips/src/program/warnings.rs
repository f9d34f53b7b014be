//! Warnings about mistakes that CLIPS accepts silently.

use super::files::is_in_library;
use super::template::Template;
use super::{Program, Relation};
use crate::error::{Error, Fault};

/// Limits the warnings, because each one searches every name for a suggestion.
const MAX_MISSING_RELATIONS: usize = 100;

impl Program {
    /// Returns typos, constructs that are defined twice, and patterns for a relation that the file never asserts and
    /// `provided` does not list. They come in order of line.
    pub fn warnings(&self, provided: &[&str]) -> Vec<Error> {
        let missing = (0..self.templates.len()).filter_map(|index| self.never_asserted(Relation(index), provided));
        let mut warnings = self.load_warnings.clone();
        warnings.extend(missing.take(MAX_MISSING_RELATIONS).map(|fault| self.files.place(fault)));
        warnings.sort_by_key(|warning| warning.line);
        warnings
    }

    fn never_asserted(&self, relation: Relation, provided: &[&str]) -> Option<Fault> {
        let Template { name, asserted, first_pattern_line, .. } = &self.templates[relation.0];
        // A library waits for facts that only some files assert.
        let line = first_pattern_line.filter(|&line| !is_in_library(line))?;
        let is_provided = provided.contains(&&**name) && self.relation(name) == Some(relation);
        if *asserted || is_provided || self.asserts_any_fact {
            return None;
        }
        let fault = Fault::new(format!("nothing asserts or provides the fact \"{name}\"")).at(line);
        let own = self.templates.iter().filter(|template| template.asserted).map(|template| &*template.name);
        let known = own.chain(provided.iter().copied());
        Some(if known.clone().any(|other| other == &**name) {
            fault.help("another module has a fact of that name: export it there, and import it here")
        } else {
            fault.suggest(name, known)
        })
    }
}
