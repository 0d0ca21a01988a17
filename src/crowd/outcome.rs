//! The velocity that avoidance and contacts work on, one agent's worth.

use crate::math::wide::{LANES, Wide};
use fearless_simd::{Simd, f32x8};
use glam::Vec3;

/// Seconds in which an overlap with a body or a wall is pushed out.
pub(super) const PARTING_TIME: f32 = 0.08;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Outcome {
    pub velocity: Vec3,
    /// Set once the limits on motion have been applied.
    pub speed_limit: f32,
}

impl Outcome {
    #[inline(always)]
    pub fn as_row(&self) -> [f32; 4] {
        self.velocity.extend(self.speed_limit).into()
    }

    #[inline(always)]
    pub(super) fn of_row([x, y, z, speed_limit]: [f32; 4]) -> Self {
        Self { velocity: Vec3 { x, y, z }, speed_limit }
    }

    /// The velocities and speed limits of eight of `all`.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn pick<S: Simd, const IS_3D: bool>(
        simd: S,
        all: &[Self],
        indices: &[usize; LANES],
    ) -> (Wide<S, IS_3D>, f32x8<S>) {
        Wide::with_fourth(
            simd,
            indices,
            #[inline(always)]
            |&index| all[index].as_row(),
        )
    }
}
