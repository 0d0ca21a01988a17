//! Random numbers from a hash, so that one agent's draws never depend on another's.

use super::{direction, sqrt};
use core::f32::consts::TAU;
use glam::{Vec2, Vec3};

/// A small random number generator, fixed by a seed, an id and a counter.
///
/// The mixer is SplitMix64 (Steele, Lea and Flood, 2014).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dice(u64);

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// Unit vectors at 64 evenly spaced angles.
static COMPASS: [Vec2; 64] = {
    // The cosine and sine of a sixty-fourth of a turn.
    let (cos, sin) = (0.995_184_726_672_196_9_f64, 0.098_017_140_329_560_6_f64);
    let (mut points, mut x, mut y, mut i) = ([Vec2::X; 64], 1.0, 0.0, 0);
    while i < points.len() {
        points[i] = Vec2::new(x as f32, y as f32);
        (x, y, i) = (x * cos - y * sin, x * sin + y * cos, i + 1);
    }
    points
};

#[inline]
const fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

impl Dice {
    #[inline]
    pub fn new(seed: u64, id: u64, counter: u64) -> Self {
        Self(mix(mix(seed ^ GOLDEN_GAMMA) ^ id).wrapping_add(mix(counter)))
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        mix(self.0)
    }

    /// Uniform in `0.0..1.0`.
    #[inline]
    pub fn share(&mut self) -> f32 {
        (self.bits() >> 40) as i32 as f32 / (1 << 24) as f32
    }

    /// Uniform in `-1.0..1.0`.
    #[inline]
    pub fn signed(&mut self) -> f32 {
        2.0 * self.share() - 1.0
    }

    /// Uniform on the unit circle.
    #[inline]
    pub fn on_circle(&mut self) -> Vec2 {
        direction(TAU * self.share())
    }

    /// One of 64 evenly spaced points on the unit circle: much quicker than [`Self::on_circle`].
    #[inline(always)]
    pub fn compass_point(&mut self) -> Vec2 {
        COMPASS[(self.bits() >> 58) as usize]
    }

    /// Uniform in the unit disc.
    pub fn in_disc(&mut self) -> Vec2 {
        self.on_circle() * sqrt(self.share())
    }

    /// Uniform on the unit sphere.
    pub fn on_sphere(&mut self) -> Vec3 {
        let height = self.signed();
        (self.on_circle() * sqrt(1.0 - height * height)).extend(height)
    }

    /// Uniform in the unit ball if `is_3d`, else in the unit disc at height zero.
    pub fn within_unit(&mut self, is_3d: bool) -> Vec3 {
        if is_3d {
            self.on_sphere() * libm::cbrtf(self.share())
        } else {
            self.in_disc().extend(0.0)
        }
    }
}
