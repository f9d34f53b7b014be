//! What a term knows of all that is in it, so that most questions need no walk.

use super::{Form, Head, Term, mix};

#[derive(Clone, Copy)]
pub(crate) struct Summary {
    /// A part that is shared counts each time.
    pub size: u32,
    /// It leaves out annotations, so ground terms that unify have the same.
    pub hash: u32,
    pub depth: u16,
    pub has_variable: bool,
    pub has_expression: bool,
}

impl Summary {
    fn of_leaf(hash: u32, extra_size: usize) -> Self {
        let size = u32::try_from(1 + extra_size).unwrap_or(u32::MAX);
        Self { size, hash, depth: 0, has_variable: false, has_expression: false }
    }

    fn holding(self, part: Self) -> Self {
        Self {
            size: self.size.saturating_add(part.size),
            hash: mix(self.hash, part.hash),
            depth: self.depth.max(part.depth.saturating_add(1)),
            has_variable: self.has_variable || part.has_variable,
            has_expression: self.has_expression || part.has_expression,
        }
    }

    pub(super) fn of_structure(head: &Head, arguments: &[Term], annotations: &Term) -> Self {
        let mut summary = Self::of_leaf(head.functor.hash(), head.functor.extra_size());
        summary.has_expression = matches!(head.form, Form::Arithmetic | Form::Function);
        summary = arguments.iter().map(Term::summary).fold(summary, Self::holding);
        if annotations.is_nil() {
            summary
        } else {
            Self { hash: summary.hash, ..summary.holding(annotations.summary()) }
        }
    }

    pub(super) fn of_pair(item: &Term, rest: &Term) -> Self {
        rest.summary().holding(item.summary())
    }

    /// Whether bindings cannot change it.
    pub(crate) fn is_constant(self) -> bool {
        !self.has_variable && !self.has_expression
    }
}

impl Term {
    #[inline]
    pub(crate) fn summary(&self) -> Summary {
        match self {
            Self::Structure(structure) => structure.summary,
            Self::Pair(pair) => pair.summary,
            Self::Atom(name) => Summary::of_leaf(name.hash(), name.extra_size()),
            Self::String(text) => Summary::of_leaf(!text.hash(), text.extra_size()),
            Self::Number(number) => {
                let bits = super::order::canonical(*number).to_bits();
                Summary::of_leaf(mix(mix(1, (bits >> 32) as u32), bits as u32), 0)
            }
            Self::Nil => Summary::of_leaf(0, 0),
            Self::Variable(_, name) => Summary { has_variable: true, ..Summary::of_leaf(0, name.extra_size()) },
        }
    }

    /// A quick test that shows of most constants that they do not unify.
    pub(crate) fn cannot_be(&self, other: &Self) -> bool {
        let [one, other] = [self, other].map(Self::summary);
        one.is_constant() && other.is_constant() && one.hash != other.hash
    }

    pub fn is_ground(&self) -> bool {
        !self.summary().has_variable
    }

    /// How many terms it is made of.
    pub fn size(&self) -> usize {
        self.summary().size as usize
    }
}
