//! Terms that belong to no plan's bindings, and so can be stored and sent.

use std::collections::BTreeMap;

use super::Term;

/// A term whose variables are numbered from 0.
#[derive(Clone)]
pub(crate) struct Closed {
    pub term: Term,
    pub variables: u32,
}

impl Closed {
    #[inline]
    pub(crate) fn new(term: Term) -> Self {
        if term.is_ground() { Self { term, variables: 0 } } else { Self::renumbered(&term) }
    }

    fn renumbered(term: &Term) -> Self {
        let mut numbers = BTreeMap::new();
        let term = term.renumber(&mut |old| {
            let next = numbers.len() as u32;
            *numbers.entry(old).or_insert(next)
        });
        Self { term, variables: numbers.len() as u32 }
    }
}

impl Term {
    pub(crate) fn renumber(&self, new: &mut impl FnMut(u32) -> u32) -> Term {
        match self {
            _ if self.is_ground() => self.clone(),
            Self::Variable(old, name) => Self::Variable(new(*old), name.clone()),
            Self::Structure(structure) => {
                let arguments = structure.arguments.iter().map(|argument| argument.renumber(new)).collect();
                structure.head.clone().annotated(arguments, structure.annotations.renumber(new))
            }
            _ => {
                let mut items = Vec::new();
                let mut rest = self;
                while let Self::Pair(pair) = rest
                    && !rest.is_ground()
                {
                    items.push(pair.item.renumber(new));
                    rest = &pair.rest;
                }
                Self::list_with_tail(items, rest.renumber(new))
            }
        }
    }
}
