//! Angles from short polynomials: several times faster than `libm`, and good to 2e-5 rad.

use super::mask::Compare;
use super::wide::{Wide, greater, lesser, splat};
use super::{max, min, unit_and_length, unit_or_zero};
use core::f32::consts::{FRAC_PI_2, PI, TAU};
use fearless_simd::{f32x8, prelude::*};
use glam::{Vec2, Vec3};

/// The cosine and sine of a right angle, for [`turn_towards`].
pub(crate) const ABEAM: Vec2 = Vec2::Y;
/// The most radians for [`turn_towards`]: just short of a half turn, which has no direction.
pub(crate) const WIDEST_TURN: f32 = 3.0;
/// Below this sine, rounding error would pick the way round.
const OPPOSITE: f32 = 1e-4;
/// The sizes of the coefficients in formula 4.4.49 of Abramowitz and Stegun (1964).
const ARC_TANGENT: [f32; 5] = [0.999_866, 0.330_299_5, 0.180_141, 0.085_133, 0.020_835_1];

/// The unit vector at `angle` radians anticlockwise from +x.
#[inline]
pub(crate) fn direction(angle: f32) -> Vec2 {
    /// Up to this many radians, a short series is as accurate as the general formula.
    const SMALL: f32 = 0.5;
    if angle.abs() <= SMALL {
        let q = angle * angle;
        let cos = (1.0 - 0.5 * q) + q * q * (1.0 / 24.0 - q * (1.0 / 720.0));
        return Vec2::new(
            cos,
            angle * ((1.0 - q * (1.0 / 6.0)) + q * q * (1.0 / 120.0 - q * (1.0 / 5040.0))),
        );
    }
    let turns = angle * (1.0 / TAU);
    let nearest = (turns + 0.5f32.copysign(turns)) as i32 as f32;
    let half = super::clamp((turns - nearest) * PI, -FRAC_PI_2, FRAC_PI_2);
    // Taylor series of the half angle, then the double-angle formulas.
    let q = half * half;
    let sin_tail = 1.0 / 120.0 - q * (1.0 / 5040.0 - q * (1.0 / 362_880.0 - q / 39_916_800.0));
    let cos_tail = 1.0 / 24.0 - q * (1.0 / 720.0 - q * (1.0 / 40_320.0 - q / 3_628_800.0));
    let sin = half * (1.0 - q * (1.0 / 6.0 - q * sin_tail));
    let cos = 1.0 - q * (0.5 - q * cos_tail);
    Vec2::new(cos * cos - sin * sin, 2.0 * sin * cos)
}

/// The angle of `v` from +x, in `-PI..=PI`; zero for the zero vector.
#[inline]
pub(crate) fn bearing(v: Vec2) -> f32 {
    let (x, y) = (v.x.abs(), v.y.abs());
    let t = min(x, y) / max(max(x, y), f32::MIN_POSITIVE);
    let (q, [a, b, c, d, e]) = (t * t, ARC_TANGENT);
    let low = t * (a - q * (b - q * (c - q * (d - q * e))));
    let quadrant = if y > x { FRAC_PI_2 - low } else { low };
    let half = if v.x < 0.0 { PI - quadrant } else { quadrant };
    if v.y < 0.0 { -half } else { half }
}

/// The unit vector `from`, turned toward the unit vector `to` by at most the angle whose cosine
/// and sine are `most`. An about-turn goes anticlockwise, seen from above.
#[inline]
pub(crate) fn turn_towards(from: Vec3, to: Vec3, most: Vec2) -> Vec3 {
    let along = from.dot(to);
    if along >= most.x {
        return to;
    }
    let (mut across, sine) = unit_and_length(to - from * along);
    if sine < OPPOSITE {
        if along > 0.0 {
            return to;
        }
        across = unit_or_zero(Vec3::new(-from.y, from.x, 0.0));
        if across == Vec3::ZERO {
            across = Vec3::X;
        }
    }
    unit_or_zero(from * most.x + across * most.y)
}

impl<S: Simd, const IS_3D: bool> Wide<S, IS_3D> {
    /// [`turn_towards`], lane by lane.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn turn_towards(self, to: Self, most: Wide<S, false>) -> Self {
        let (simd, along) = (self.x.simd, self.dot(to));
        let (mut across, sine) = (to - self * along).unit_and_length();
        let in_line = sine.is_lt(OPPOSITE);
        if (in_line & along.is_le(0.0)).any_true() {
            let (left, length) =
                Self { x: -self.y, y: self.x, z: splat(simd, 0.0) }.unit_and_length();
            across =
                left.select(length.is_gt(0.0), Self::splat(simd, Vec3::X)).select(in_line, across);
        }
        let turned = (self * most.x + across * most.y).unit_and_length().0;
        to.select(along.is_ge(most.x) | in_line & along.is_gt(0.0), turned)
    }
}

impl<S: Simd> Wide<S, false> {
    /// [`bearing`], lane by lane, for vectors with no negative x.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn bearing(self) -> f32x8<S> {
        let (simd, x, y) = (self.x.simd, self.x, self.y.abs());
        let t = lesser(x, y) / greater(greater(x, y), splat(simd, f32::MIN_POSITIVE));
        let (q, [a, b, c, d, e]) = (t * t, ARC_TANGENT);
        let low = t * (-q * (-q * (-q * (-q * e + d) + c) + b) + a);
        y.is_gt(x).select(-low + FRAC_PI_2, low).copysign(self.y)
    }

    /// [`turn_towards`] for eight level vectors, which need no root and no branch.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn turn_on_plan(self, to: Self, most: Self) -> Self {
        let (along, across) = (self.dot(to), self.cross(to));
        let left = Self { x: -self.y, y: self.x, ..self };
        let turned = self * most.x + left * most.y.copysign(across + OPPOSITE);
        // One step of Newton's method keeps rounding from changing its length.
        let turned = turned * (turned.dot(turned) * -0.5 + 1.5);
        to.select(along.is_ge(most.x) | along.is_gt(0.0) & across.abs().is_lt(OPPOSITE), turned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polynomials_match_the_standard_library() {
        for i in -2000..2000 {
            let angle = i as f32 * 0.00731;
            let exact = Vec2::from_angle(angle);
            assert!(direction(angle).distance(exact) < 2e-5, "{angle}");
            assert!((bearing(exact * 7.0) - exact.to_angle()).abs() < 2e-5, "{angle}");
        }
    }

    #[test]
    fn an_about_turn_picks_a_side() {
        let turned = turn_towards(Vec3::X, -Vec3::X, direction(FRAC_PI_2));
        assert!(turned.distance(Vec3::Y) < 1e-4);
    }
}
