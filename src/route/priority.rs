//! How pressing a search is.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Priority {
    /// The goal has moved a little, some time ago.
    Aged,
    /// The goal has moved far, or the level has changed where a better route might now run.
    Outdated,
    /// Somebody has no route, or one that leads the wrong way.
    Urgent,
}

impl Priority {
    /// The part of a step's `budget` that all searches of this priority may use.
    pub fn share_of(self, budget: i64) -> i64 {
        match self {
            Self::Aged => budget / 24,
            Self::Outdated => budget / 4,
            Self::Urgent => budget,
        }
    }
}
