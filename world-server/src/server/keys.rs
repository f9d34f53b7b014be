//! Who may do what on a keyed world.

use std::{fmt::Display, io};

use muss_files::{Diagnostic, Span, suggest};
use muss_protocol::{AssociationId, Society, link::Key};

const OPERATOR: &str = "operator";
const SPECTATORS: &str = "spectators";
/// A short key is unsafe, because anyone who overhears a challenge and its proof can try keys offline.
const MIN_KEY_CHARS: usize = 8;

/// What a client's key allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grant {
    /// Everything. Everyone has this on an open world.
    Operator,
    /// Snapshots, minds and all the radio, but it may not take a seat, speak or pause.
    Spectator,
    /// One side's seats, percepts and radio. Its holder is a contestant, and is not trusted.
    Side(AssociationId),
}

impl Grant {
    pub(super) fn is_contestant(self) -> bool {
        matches!(self, Self::Side(_))
    }

    pub(super) fn may_act_for(self, side: AssociationId) -> bool {
        self == Self::Operator || self == Self::Side(side)
    }

    pub(super) fn may_hear(self, side: AssociationId) -> bool {
        self == Self::Spectator || self.may_act_for(side)
    }
}

#[derive(Clone, Debug)]
pub struct Keys(Vec<(Grant, Key)>);

/// A mistake in a file of keys. It never quotes the file, whose lines are secret.
#[derive(Debug, thiserror::Error)]
#[error("{line}: {reason}")]
pub struct KeysError {
    line: usize,
    reason: String,
}

impl KeysError {
    /// The same mistake, with the name of the file that the keys were read from.
    pub fn in_file(self, file: impl Display) -> Diagnostic {
        Diagnostic::new(file, Span::Line(self.line), self.reason)
    }
}

impl Keys {
    /// One key that opens everything.
    pub fn single(key: Key) -> Self {
        Self(vec![(Grant::Operator, key)])
    }

    /// Returns the reason why this key is too weak to use, or `None` if it is good enough.
    pub fn objection(key: &Key) -> Option<String> {
        let is_short = key.reveal().chars().count() < MIN_KEY_CHARS;
        is_short.then(|| format!("a key needs at least {MIN_KEY_CHARS} characters"))
    }

    /// Adds a new key that opens everything.
    pub fn add_operator(&mut self) -> io::Result<Key> {
        let key = Key::generate()?;
        self.0.push((Grant::Operator, key.clone()));
        Ok(key)
    }

    /// A new key for each of these sides, in their order, which opens only that side's seats. Nobody is the operator.
    pub fn for_contestants(sides: &[AssociationId]) -> io::Result<(Self, Vec<Key>)> {
        let keys = sides.iter().map(|_| Key::generate()).collect::<io::Result<Vec<_>>>()?;
        Ok((Self(sides.iter().map(|&side| Grant::Side(side)).zip(keys.clone()).collect()), keys))
    }

    /// Returns the text of a new file of keys: one for the operator, one for spectators and one for each side.
    pub fn generate_file(society: &Society) -> io::Result<String> {
        let line = |(holder, _)| Ok(format!("{holder} = {}\n", Key::generate()?.reveal()));
        holders(society).into_iter().map(line).collect()
    }

    /// Reads lines of `HOLDER = KEY`.
    pub fn parse(text: &str, society: &Society) -> Result<Self, KeysError> {
        let holders = holders(society);
        let mut keys = Vec::new();
        let lines = text.lines().map(str::trim).zip(1..).filter(|(text, _)| !text.is_empty() && !text.starts_with('#'));
        for (text, line) in lines {
            let error = |reason: String| KeysError { line, reason };
            let (holder, key) = text.split_once('=').ok_or_else(|| error("expected HOLDER = KEY".into()))?;
            let Some(&(_, grant)) = holders.iter().find(|(known, _)| *known == holder.trim()) else {
                let advice = suggest(holder.trim(), holders.iter().map(|&(known, _)| known));
                return Err(error(format!("a key's holder is a side, {SPECTATORS} or {OPERATOR}; {advice}")));
            };
            let key = Key::new(key);
            if let Some(objection) = Self::objection(&key) {
                return Err(error(objection));
            }
            if keys.iter().any(|(_, known)| *known == key) {
                return Err(error("this key is given twice".into()));
            }
            keys.push((grant, key));
        }
        if keys.is_empty() {
            return Err(KeysError { line: 1, reason: "the file has no key".into() });
        }
        Ok(Self(keys))
    }

    pub(super) fn grant(&self, nonce: &[u8], proof: &[u8]) -> Option<Grant> {
        self.0.iter().find(|(_, key)| key.accepts(nonce, proof)).map(|&(grant, _)| grant)
    }
}

/// Everyone who may have a key. Sides come first, so that a side named "operator" gets only a side's rights.
fn holders(society: &Society) -> Vec<(&str, Grant)> {
    let sides = society.association_ids().filter(|&association| society[association].parent.is_none());
    let sides = sides.map(|side| (society[side].name.as_str(), Grant::Side(side)));
    sides.chain([(SPECTATORS, Grant::Spectator), (OPERATOR, Grant::Operator)]).collect()
}
