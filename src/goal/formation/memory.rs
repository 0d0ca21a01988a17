//! The slot that a member of a formation holds.

use crate::types::FormationId;
use glam::Vec2;

pub(super) const NO_SLOT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(Rust, packed(4))]
pub(crate) struct FormationMemory {
    pub leader: u64,
    pub formation: FormationId,
    pub slot: u32,
    /// From the leader to this member's slot.
    pub offset: Vec2,
    /// The direction in which the formation faces at this slot. It varies along a column that is
    /// turning a corner.
    pub heading: Vec2,
}

impl FormationMemory {
    pub fn new(leader: u64, formation: FormationId) -> Self {
        Self { leader, formation, slot: NO_SLOT, offset: Vec2::ZERO, heading: Vec2::ZERO }
    }
}
