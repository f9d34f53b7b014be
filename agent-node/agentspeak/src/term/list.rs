//! Lists, which share their tails.

use std::sync::Arc;

use super::{Summary, Term};

pub struct Pair {
    pub(crate) item: Term,
    pub(crate) rest: Term,
    pub(super) summary: Summary,
}

/// A loop, because recursion would overflow the stack on a long list.
impl Drop for Pair {
    fn drop(&mut self) {
        let mut rest = std::mem::take(&mut self.rest);
        while let Term::Pair(shared) = rest {
            let Some(mut pair) = Arc::into_inner(shared) else { return };
            rest = std::mem::take(&mut pair.rest);
        }
    }
}

impl Term {
    pub(crate) fn pair(item: Term, rest: Term) -> Self {
        Self::Pair(Arc::new(Pair { summary: Summary::of_pair(&item, &rest), item, rest }))
    }

    pub fn list(items: impl IntoIterator<Item = Term>) -> Self {
        Self::list_with_tail(items.into_iter().collect(), Self::Nil)
    }

    pub(crate) fn list_with_tail(items: Vec<Term>, tail: Term) -> Self {
        items.into_iter().rfold(tail, |rest, item| Self::pair(item, rest))
    }

    pub(crate) fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    /// Whether the two share their memory, as most lists with only `source(self)` do.
    pub(crate) fn is_same_list(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Pair(one), Self::Pair(other)) if Arc::ptr_eq(one, other))
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::Nil | Self::Pair(_))
    }

    /// The items of a list. Any other term has none.
    pub fn items(&self) -> impl Iterator<Item = &Term> + Clone {
        let mut rest = self;
        std::iter::from_fn(move || {
            let Term::Pair(pair) = rest else { return None };
            rest = &pair.rest;
            Some(&pair.item)
        })
    }

    /// What follows the last item: `[]`, or a variable.
    pub fn tail(&self) -> &Term {
        let mut rest = self;
        while let Term::Pair(pair) = rest {
            rest = &pair.rest;
        }
        rest
    }

    pub(crate) fn sorted_set(mut items: Vec<Term>) -> Vec<Term> {
        items.sort();
        items.dedup();
        items
    }
}
