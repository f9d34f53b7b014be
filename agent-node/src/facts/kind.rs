//! The table of facts.

macro_rules! kinds {
    ($($kind:ident $name:literal [$($slot:literal)*])*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum FactKind { $($kind),* }

        impl FactKind {
            pub(crate) const ALL: &[Self] = &[$(Self::$kind),*];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }

            /// The slots of its template. A kind without slots is what CLIPS calls an ordered fact.
            #[inline]
            pub(crate) fn slots(self) -> &'static [&'static str] {
                match self { $(Self::$kind => &[$($slot),*]),* }
            }
        }
    };
}

kinds! {
    Danger "danger" []
    HealthOk "health-ok" []
    AmmoOk "ammo-ok" []
    TeamNear "team-near" []
    EnemyOnSight "enemy-on-sight" []
    EnemyNear "enemy-near" []
    Cover "cover" []
    HelpCall "help-call" []
    UnderAttack "under-attack" []
    Leader "leader" []
    Remembered "remembered" []
    Reading "reading" []
    Own "self" ["name" "association" "rank" "health" "ammo" "x" "z" "facing"]
    Time "time" ["seconds"]
    Odds "odds" ["enemies" "friends"]
    Enemy "enemy" ["name" "seen" "distance" "x" "z" "age"]
    Friend "friend" ["name" "seen" "distance" "x" "z" "age"]
    Item "item" ["kind" "distance" "x" "z" "age"]
    Sound "sound" ["kind" "distance" "x" "z" "age"]
    Scent "scent" ["kind" "distance" "x" "z" "age"]
    Help "help" ["name" "distance" "x" "z" "age"]
    Order "order" ["kind" "from" "name" "x" "z"]
    Task "task" ["kind"]
    Offer "program" ["from"]
    Message "message" ["performative" "sender" "element" "content" "reply-with" "in-reply-to"]
}

impl FactKind {
    /// The plain facts, which have no values: they only hold or do not.
    pub(crate) fn flags() -> impl Iterator<Item = Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(|&kind| kind.slots().is_empty() && !matches!(kind, Self::Remembered | Self::Reading))
    }

    /// The facts that have named slots.
    pub(crate) fn templates() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|kind| !kind.slots().is_empty())
    }
}

/// What a brain reads. For each kind of fact it has `None` if the brain ignores that kind, or else a bit for each slot
/// that the brain reads. Facts that differ only in unread slots come out equal, and so need no new decision.
pub(crate) type Interest = [Option<u32>; FactKind::ALL.len()];

/// The interest of a brain that reads no facts.
pub(crate) const NO_INTEREST: Interest = [None; _];
/// An entry of [`Interest`] for a brain that reads every slot.
pub(crate) const ALL_SLOTS: u32 = u32::MAX;
/// An entry of [`Interest`] for a brain that only asks whether such a fact exists. It gets at most one.
pub(crate) const EXISTENCE_ONLY: u32 = 1 << 31;
