//! Offsets in a world that may wrap round.

use super::is_zero;
use glam::Vec3;

/// The period of the world along each axis; zero where it does not wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Space {
    pub period: Vec3,
    wraps: bool,
}

impl Space {
    pub fn new(period: Vec3) -> Self {
        Self { period, wraps: !is_zero(period) }
    }

    #[inline(always)]
    pub fn wraps(&self) -> bool {
        self.wraps
    }

    /// The shortest way from `from` to `to`.
    #[inline(always)]
    pub fn offset(&self, from: Vec3, to: Vec3) -> Vec3 {
        let direct = to - from;
        if self.wraps() { direct - self.periods_in(direct, 0.5) } else { direct }
    }

    /// The copy of `point` that is nearest to `near`.
    #[inline(always)]
    pub fn image(&self, point: Vec3, near: Vec3) -> Vec3 {
        if self.wraps() { point - self.periods_in(point - near, 0.5) } else { point }
    }

    /// The copy of `point` between zero and the period.
    #[inline(always)]
    pub fn fold(&self, point: Vec3) -> Vec3 {
        if !self.wraps() {
            return point;
        }
        let folded = (point - self.periods_in(point, 0.0)).max(Vec3::ZERO).min(self.period);
        Vec3::select(self.period.cmpgt(Vec3::ZERO), folded, point)
    }

    /// `floor(v / period + bias) * period` on each axis that wraps. The cold call takes scalars,
    /// because passing a vector would spill it to memory even when nothing wraps.
    #[inline(always)]
    fn periods_in(&self, v: Vec3, bias: f32) -> Vec3 {
        #[cold]
        fn along(x: f32, period: f32, bias: f32) -> f32 {
            let whole = libm::floorf(x / period + bias) * period;
            if whole.is_finite() { whole } else { 0.0 }
        }
        let Vec3 { x, y, z } = self.period;
        Vec3::new(along(v.x, x, bias), along(v.y, y, bias), along(v.z, z, bias))
    }
}
