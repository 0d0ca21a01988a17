//! The velocity that avoidance and contacts work on, one agent's worth.

use super::touch::Touch;
use glam::Vec3;

/// Seconds in which an overlap with a body or a wall is pushed out.
pub(super) const PARTING_TIME: f32 = 0.08;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outcome {
    pub velocity: Vec3,
    pub touch: Touch,
    /// The last solver pass that changed the velocity. Walls look again only at those that changed.
    pub(super) changed_in: u8,
}

impl Outcome {
    #[inline(always)]
    pub fn new(velocity: Vec3) -> Self {
        Self { velocity, ..Self::default() }
    }
}
