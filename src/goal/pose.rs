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
    /// 1 while it is dormant, and otherwise 0.
    pub dormant: f32,

    /// Zero until its first step is over.
    pub facing: Vec3,
    pub bank: f32,
    pub thought: Thought,
}

impl Pose {
    /// If it is dormant, has it think within `seconds`. The time for which it lay does not count.
    #[inline(always)]
    pub fn rouse(&mut self, seconds: f32) {
        if self.dormant > 0.0 {
            self.thought.next_in = crate::math::min(self.thought.next_in, seconds);
            (self.dormant, self.thought.coasted) = (0.0, 0.0);
        }
    }

    /// Moves the origin to `offset`.
    pub fn shift(&mut self, offset: Vec3) {
        self.position = crate::math::shifted(self.position, offset);
        self.thought.shift();
    }
}
