//! Two bodies that may touch within the step.

use crate::types::MAX_AGENTS;
use glam::Vec3;

/// No step deepens an overlap past this share of the summed radii.
pub(super) const DEEPEST: f32 = 0.04;

/// One body of a contact: its ordinal, and flags for how it stands to the other.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Side(u32);

impl Side {
    const ORDINAL: u32 = (1 << 24) - 1;
    /// The other can move it or slow it.
    pub const YIELDS: u32 = 1 << 24;
    /// Its shared goal is under the other, which stands and cannot be moved.
    pub const COVERED: u32 = 1 << 25;
    pub const SAME_GOAL: u32 = 1 << 26;
    /// It is within [`FEEL`](super::FEEL) of the other, and minds it.
    pub const FEELS: u32 = 1 << 27;
    /// The two are opponents, and both can move.
    pub const OPPOSED: u32 = 1 << 28;

    #[inline(always)]
    pub fn new(ordinal: usize) -> Self {
        const { assert!(MAX_AGENTS <= Side::ORDINAL as usize) };
        Self(ordinal as u32)
    }

    #[inline(always)]
    pub fn and_if(self, condition: bool, flag: u32) -> Self {
        Self(self.0 | (u32::from(condition) * flag))
    }

    #[inline(always)]
    pub fn ordinal(self) -> usize {
        (self.0 & Self::ORDINAL) as usize
    }

    #[inline(always)]
    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}

/// `normal` points from `a` to `b`. They stay apart if they close along it by no more than `gap`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contact {
    pub a: Side,
    pub b: Side,
    pub normal: Vec3,
    pub gap: f32,
    /// The sum of their radii.
    pub size: f32,
    /// How much further than `gap` they may be pressed together, by squeezing.
    pub give: f32,
    /// The share of a push that `a` takes; `b` takes the rest.
    pub share: f32,
}
