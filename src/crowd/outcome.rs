//! The velocity that avoidance and contacts work on, one agent's worth.

use super::touch::Touch;
use crate::math::wide::{LANES, Wide, fours, splat};
use fearless_simd::Simd;
use glam::Vec3;

/// Seconds in which an overlap with a body or a wall is pushed out.
pub(super) const PARTING_TIME: f32 = 0.08;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outcome {
    pub velocity: Vec3,
    /// It means nothing for an agent that coasts.
    pub touch: Touch,
}

impl Outcome {
    #[inline(always)]
    pub fn new(velocity: Vec3) -> Self {
        Self { velocity, ..Self::default() }
    }

    /// The velocities of eight of `all`.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn velocities<S: Simd, const IS_3D: bool>(
        simd: S,
        all: &[Self],
        indices: &[usize; LANES],
    ) -> Wide<S, IS_3D> {
        let [x, y, z, _] = fours(
            simd,
            indices,
            #[inline(always)]
            |&index| {
                let Vec3 { x, y, z } = all[index].velocity;
                [x, y, if IS_3D { z } else { 0.0 }, 0.0]
            },
        );
        Wide { x, y, z: if IS_3D { z } else { splat(simd, 0.0) } }
    }
}
