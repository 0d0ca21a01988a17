//! Eight boxes, laid out to be tested at once.

use super::bounds::Bounds;
use super::search::Reach;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, fours, greater, splat};
use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;

/// Up to eight boxes, by axis. Unused lanes hold [`Bounds::EMPTY`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    low: [[f32; LANES]; 3],
    high: [[f32; LANES]; 3],
}

impl Row {
    pub const EMPTY: Self =
        Self { low: [[f32::INFINITY; LANES]; 3], high: [[f32::NEG_INFINITY; LANES]; 3] };

    #[inline(always)]
    pub fn of<S: Simd>(simd: S, boxes: &[&Bounds; LANES]) -> Self {
        let [x, y, z, _] = fours(simd, boxes, |it| it.low.extend(it.high.x).into());
        let [_, u, v, w] = fours(simd, boxes, |it| [it.low.z, it.high.x, it.high.y, it.high.z]);
        Self {
            low: [x.to_array(), y.to_array(), z.to_array()],
            high: [u.to_array(), v.to_array(), w.to_array()],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, bounds: &Bounds) {
        for axis in 0..3 {
            self.low[axis][lane] = bounds.low[axis];
            self.high[axis][lane] = bounds.high[axis];
        }
    }

    pub fn get(&self, lane: usize) -> Bounds {
        let corner = |axes: &[[f32; LANES]; 3]| Vec3::from(axes.map(|axis| axis[lane]));
        Bounds { low: corner(&self.low), high: corner(&self.high) }
    }

    /// The gap between `query` and each box along one axis. It is a subtraction, like the kernels'
    /// own offsets, so it rounds the same way and never loses a neighbour.
    #[inline(always)]
    fn gaps<S: Simd>(&self, simd: S, query: &Bounds, axis: usize) -> f32x8<S> {
        let beyond = f32x8::load_array(simd, self.low[axis]) - query.high[axis];
        let before = splat(simd, query.low[axis]) - f32x8::load_array(simd, self.high[axis]);
        greater(beyond, before)
    }

    /// The boxes within `reach` of `query` along every axis.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, query: &Bounds, reach: Vec3) -> Mask<S> {
        self.gaps(simd, query, 0).is_le(reach.x)
            & self.gaps(simd, query, 1).is_le(reach.y)
            & self.gaps(simd, query, 2).is_le(reach.z)
    }

    /// A bit for each box within `reach` of `query`. Heights count only if `IS_3D`.
    #[inline(always)]
    pub fn within<S: Simd, const IS_3D: bool>(&self, simd: S, query: &Bounds, reach: Reach) -> u8 {
        let zero = splat(simd, 0.0);
        let x = greater(self.gaps(simd, query, 0), zero);
        let y = greater(self.gaps(simd, query, 1), zero);
        let (planar, most) = (x * x + y * y, reach.radius * reach.radius);
        let z = greater(self.gaps(simd, query, 2), zero);
        let near = match reach.height {
            _ if !IS_3D => planar.is_le(most),
            None => (planar + z * z).is_le(most),
            Some(height) => planar.is_le(most) & z.is_le(height),
        };
        near.to_bitmask() as u8
    }
}
