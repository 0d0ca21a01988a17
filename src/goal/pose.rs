//! The part of what is remembered about an agent that every step uses, whether it thinks or not.

use super::Thought;
use glam::Vec3;

/// It is kept apart from its [`Memory`](super::Memory), so that a pass over a crowd reads less.
/// Kernels read it four words at a time, so the order of the fields matters.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(crate) struct Pose {
    /// Where it was seen last.
    pub position: Vec3,
    /// Zero until its first step is over.
    pub facing: Vec3,
    pub bank: f32,
    pub thought: Thought,
}

impl Pose {
    /// Moves the origin to `offset`.
    pub fn shift(&mut self, offset: Vec3) {
        self.position = crate::math::shifted(self.position, offset);
        self.thought.shift();
    }
}
