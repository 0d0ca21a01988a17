//! What an agent remembers of its choice.

use crate::types::GoalsId;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct AnyGoalMemory {
    pub set: GoalsId,
    /// The index of its point in the set.
    pub chosen: Option<u32>,
    /// Seconds until it chooses again.
    pub(super) wait: f32,
    /// Whether its point is only a guess, until a search ends.
    pub(super) is_guess: bool,
}

impl AnyGoalMemory {
    pub fn new(set: GoalsId) -> Self {
        Self { set, chosen: None, wait: 0.0, is_guess: false }
    }
}
