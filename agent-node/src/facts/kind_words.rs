//! The words that a fact's slot `kind` may hold.

use muss_files::suggest;
use muss_protocol::{ItemKind, SoundKind};

use super::FactKind;

impl FactKind {
    /// Fails for a word that its slot `kind` never holds.
    pub(crate) fn check_kind(self, word: &str) -> Result<(), String> {
        let kinds: &[&str] = match self {
            Self::Item => &ItemKind::ALL.map(ItemKind::name),
            Self::Sound => &[SoundKind::Step, SoundKind::Shot].map(SoundKind::name),
            Self::Scent => &["friend", "enemy"],
            Self::Order => &["go-to", "attack", "hold"],
            Self::Task => &["go-to", "patrol", "hold"],
            _ => return Ok(()),
        };
        if kinds.contains(&word) {
            return Ok(());
        }
        Err(format!("no {} is of the kind \"{word}\"; {}", self.name(), suggest(word, kinds.iter().copied())))
    }
}
