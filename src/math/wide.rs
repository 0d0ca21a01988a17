//! Eight vectors at once, one to a SIMD lane.
//!
//! Everything here is `inline(always)`: code is compiled for the chosen instruction set only when
//! it is inlined into the dispatching function. Wasm has no such choice to make, and cannot load a
//! function as large as an unoptimised kernel then becomes, so there it is left to the optimiser.

use super::Space;
use super::mask::{Compare, Mask};
use core::ops::{Add, Mul, Sub};
use fearless_simd::{f32x4, f32x8, i32x8, prelude::*, u32x8};
use glam::Vec3;

/// Agents that a kernel holds at once.
pub(crate) const LANES: usize = 8;

/// Eight vectors. Unless `IS_3D`, heights are all zero and cost nothing.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Simd, const IS_3D: bool> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(crate) fn splat<S: Simd>(simd: S, x: f32) -> f32x8<S> {
    f32x8::splat(simd, x)
}

/// `x` where `mask` is set, else zero.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(crate) fn keep<S: Simd>(mask: Mask<S>, x: f32x8<S>) -> f32x8<S> {
    (x.bitcast::<i32x8<S>>() & mask.to_vector()).bitcast()
}

/// fearless_simd's `min` and `max` leave ties and NaN open, and a comparison and a select are
/// slower. x86 defines its own instructions to do just as the select does, so those are named here.
macro_rules! extremum {
    ($(#[$doc:meta])* $name:ident, $wins:ident, $avx:ident, $sse:ident) => {
        $(#[$doc])*
        #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
        pub(crate) fn $name<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            {
                use core::arch::x86_64::{$avx, $sse};
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn whole(avx2: Avx2, a: [f32; LANES], b: [f32; LANES]) -> [f32; LANES] {
                        let (a, b) = (f32x8::load_array(avx2, a), f32x8::load_array(avx2, b));
                        f32x8::simd_from(avx2, $avx(a.into(), b.into())).to_array()
                    }
                );
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn halves(sse2: Sse2, a: [f32; LANES], b: [f32; LANES]) -> [f32; LANES] {
                        let (a, b) = (f32x8::load_array(sse2, a), f32x8::load_array(sse2, b));
                        let (a, b) = (a.split(), b.split());
                        let low = f32x4::simd_from(sse2, $sse(a.0.into(), b.0.into()));
                        low.combine(f32x4::simd_from(sse2, $sse(a.1.into(), b.1.into()))).to_array()
                    }
                );
                let (simd, a, b) = (a.simd, a.to_array(), b.to_array());
                if let Some(avx2) = simd.level().as_avx2() {
                    return f32x8::load_array(simd, whole(avx2, a, b));
                } else if let Some(sse2) = simd.level().as_sse2() {
                    return f32x8::load_array(simd, halves(sse2, a, b));
                }
            }
            a.$wins(b).select(a, b)
        }
    };
}
extremum!(
    /// As [`super::min`], lane by lane.
    lesser, is_lt, _mm256_min_ps, _mm_min_ps
);
extremum!(
    /// As [`super::max`], lane by lane.
    greater, is_gt, _mm256_max_ps, _mm_max_ps
);

/// The set bits of `mask`, lowest first.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// The set bits of all of `bytes`, in order.
#[inline(always)]
pub(crate) fn members(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let (mut rest, mut word, mut first) = (bytes, 0u64, 0usize.wrapping_sub(64));
    core::iter::from_fn(
        #[inline(always)]
        move || {
            while word == 0 {
                (word, rest) = match rest.split_first_chunk() {
                    Some((&whole, rest)) => (u64::from_le_bytes(whole), rest),
                    None if rest.is_empty() => return None,
                    None => {
                        (rest.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte)), &[][..])
                    }
                };
                first = first.wrapping_add(64);
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(first + bit)
        },
    )
}

/// For each 8-bit mask, its set bits in order.
static COMPRESS: [[u32; LANES]; 256] = {
    let mut table = [[0; LANES]; 256];
    let mut mask = 0;
    while mask < 256 {
        let (mut bits, mut count) = (mask, 0);
        while bits != 0 {
            table[mask][count] = (bits as u32).trailing_zeros();
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        mask += 1;
    }
    table
};

/// Writes `first` plus the index of each set bit to `out`, and returns how many there are. It
/// always overwrites eight items of `out`.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(crate) fn write_set_bits<S: Simd>(simd: S, mask: u8, first: u32, out: &mut [u32]) -> usize {
    (u32x8::load_array(simd, COMPRESS[usize::from(mask)]) + first).store_slice(&mut out[..LANES]);
    mask.count_ones() as usize
}

/// The first eight `items`. If there are fewer, they are copied to `spare`, and the last is repeated.
#[inline(always)]
pub(crate) fn eight<'a, T: Copy>(
    items: &'a [T],
    spare: &'a mut Option<[T; LANES]>,
) -> &'a [T; LANES] {
    #[cold]
    #[inline(never)]
    fn padded<'a, T: Copy>(items: &[T], spare: &'a mut Option<[T; LANES]>) -> &'a [T; LANES] {
        let all = spare.insert([items[items.len() - 1]; LANES]);
        all[..items.len()].copy_from_slice(items);
        all
    }
    match items.first_chunk() {
        Some(all) => all,
        None => padded(items, spare),
    }
}

/// `items.map(f)`, which the compiler would not always inline.
#[inline(always)]
pub(crate) fn map_lanes<'a, T, U>(items: &'a [T; LANES], f: impl Fn(&'a T) -> U) -> [U; LANES] {
    let [a, b, c, d, e, g, h, i] = items;
    [f(a), f(b), f(c), f(d), f(e), f(g), f(h), f(i)]
}

/// One number from each of eight items.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(crate) fn each<S: Simd, T>(simd: S, items: &[T; LANES], f: impl Fn(&T) -> f32) -> f32x8<S> {
    f32x8::load_array(simd, map_lanes(items, f))
}

/// One whole number from each of eight items.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(crate) fn each_word<S: Simd, T>(
    simd: S,
    items: &[T; LANES],
    f: impl Fn(&T) -> u32,
) -> i32x8<S> {
    each(
        simd,
        items,
        #[inline(always)]
        |item| f32::from_bits(f(item)),
    )
    .bitcast()
}

/// Four numbers from each of eight items. If they lie side by side, this takes under half the time
/// of four calls to [`each`].
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(crate) fn fours<S: Simd, T>(
    simd: S,
    items: &[T; LANES],
    f: impl Fn(&T) -> [f32; 4],
) -> [f32x8<S>; 4] {
    let mut pairs = [splat(simd, 0.0); 4];
    for (i, pair) in pairs.iter_mut().enumerate() {
        *pair = f32x4::load_array(simd, f(&items[i]))
            .combine(f32x4::load_array(simd, f(&items[i + 4])));
    }
    transpose(pairs)
}

/// The inverse of [`fours`]: each lane's four numbers.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(crate) fn by_lane<S: Simd>(columns: [f32x8<S>; 4]) -> [[f32; 4]; LANES] {
    let mut lanes = [[0.0; 4]; LANES];
    for (i, pair) in transpose(columns).into_iter().enumerate() {
        let (low, high) = pair.split();
        (lanes[i], lanes[i + 4]) = (low.to_array(), high.to_array());
    }
    lanes
}

/// Transposes the low halves of four vectors, and their high halves.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn transpose<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    /// Interleaves within each half. AVX has one instruction for that, which fearless_simd lacks.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn zip<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> [f32x8<S>; 2] {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        if let Some(avx2) = a.simd.level().as_avx2() {
            use core::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
            fearless_simd::kernel!(
                #[inline(always)]
                fn unpack(avx2: Avx2, a: [f32; LANES], b: [f32; LANES]) -> [[f32; LANES]; 2] {
                    let (a, b) = (f32x8::load_array(avx2, a), f32x8::load_array(avx2, b));
                    [
                        f32x8::simd_from(avx2, _mm256_unpacklo_ps(a.into(), b.into())).to_array(),
                        f32x8::simd_from(avx2, _mm256_unpackhi_ps(a.into(), b.into())).to_array(),
                    ]
                }
            );
            let [low, high] = unpack(avx2, a.to_array(), b.to_array());
            return [f32x8::load_array(a.simd, low), f32x8::load_array(a.simd, high)];
        }
        let (a, b) = (a.split(), b.split());
        [a.0.zip_low(b.0).combine(a.1.zip_low(b.1)), a.0.zip_high(b.0).combine(a.1.zip_high(b.1))]
    }
    let (even, odd) = (zip(a, c), zip(b, d));
    let ([x, y], [z, w]) = (zip(even[0], odd[0]), zip(even[1], odd[1]));
    [x, y, z, w]
}

impl<S: Simd, const IS_3D: bool> Wide<S, IS_3D> {
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn splat(simd: S, v: Vec3) -> Self {
        let z = if IS_3D { v.z } else { 0.0 };
        Self { x: splat(simd, v.x), y: splat(simd, v.y), z: splat(simd, z) }
    }

    /// One vector from each of eight items.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn each<T>(simd: S, items: &[T; LANES], f: impl Fn(&T) -> Vec3) -> Self {
        Self {
            x: each(simd, items, |item| f(item).x),
            y: each(simd, items, |item| f(item).y),
            z: if IS_3D { each(simd, items, |item| f(item).z) } else { splat(simd, 0.0) },
        }
    }

    /// The same as [`fours`], for a vector and the number after it.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn with_fourth<T>(
        simd: S,
        items: &[T; LANES],
        f: impl Fn(&T) -> [f32; 4],
    ) -> (Self, f32x8<S>) {
        let [x, y, z, fourth] = fours(simd, items, f);
        (Self { x, y, z: if IS_3D { z } else { splat(simd, 0.0) } }, fourth)
    }

    /// The least of the lanes along each axis, and the greatest. None may be NaN.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn extremes(self) -> [Vec3; 2] {
        let [a, b, c, d] = transpose([self.x, self.y, self.z, self.z]);
        let (low, high) = (a.min(b).min(c.min(d)).split(), a.max(b).max(c.max(d)).split());
        [
            Vec3::from_slice(&low.0.min(low.1).to_array()),
            Vec3::from_slice(&high.0.max(high.1).to_array()),
        ]
    }

    /// The inverse of [`Self::with_fourth`].
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn by_lane(self, fourth: f32x8<S>) -> [[f32; 4]; LANES] {
        by_lane([self.x, self.y, if IS_3D { self.z } else { splat(fourth.simd, 0.0) }, fourth])
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], if IS_3D { self.z[lane] } else { 0.0 })
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn dot(self, other: Self) -> f32x8<S> {
        let planar = self.x * other.x + self.y * other.y;
        if IS_3D { planar + self.z * other.z } else { planar }
    }

    /// As [`super::unit_and_length`], lane by lane.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn unit_and_length(self) -> (Self, f32x8<S>) {
        let squared = self.dot(self);
        let (length, usable) = (squared.sqrt(), squared.is_ge(f32::MIN_POSITIVE));
        let unit = self * (length * (splat(squared.simd, 1.0) / squared));
        (unit.keep(usable), keep(usable, length))
    }

    /// As [`super::limit`], lane by lane.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn limit(self, most: f32x8<S>) -> Self {
        let squared = self.dot(self);
        (self * (most / squared.sqrt())).select(squared.is_gt(most * most * super::ROUNDING), self)
    }

    /// The vectors where `mask` is set, else `other`.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn select(self, mask: Mask<S>, other: Self) -> Self {
        let z = if IS_3D { mask.select(self.z, other.z) } else { self.z };
        Self { x: mask.select(self.x, other.x), y: mask.select(self.y, other.y), z }
    }

    /// Seen from above, and positive if `other` is anticlockwise of `self`.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn cross(self, other: Self) -> f32x8<S> {
        self.x * other.y - self.y * other.x
    }

    /// The vectors without their heights.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn flat(self) -> Wide<S, false> {
        Wide { x: self.x, y: self.y, z: splat(self.x.simd, 0.0) }
    }

    /// The vectors where `mask` is set, else zero.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn keep(self, mask: Mask<S>) -> Self {
        let z = if IS_3D { keep(mask, self.z) } else { self.z };
        Self { x: keep(mask, self.x), y: keep(mask, self.y), z }
    }

    /// The vectors with their heights kept only where `mask` is set.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn keep_height(self, mask: Mask<S>) -> Self {
        if IS_3D { Self { z: keep(mask, self.z), ..self } } else { self }
    }

    /// As [`Space::offset`], for the plain differences of points that need not be folded.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn shortest(self, space: &Space) -> Self {
        #[cold]
        #[inline(never)]
        fn round(rows: [[f32; 4]; LANES], space: &Space) -> [[f32; 4]; LANES] {
            rows.map(|row| space.offset(Vec3::ZERO, Vec3::from_slice(&row)).extend(0.0).into())
        }
        if !space.wraps() {
            return self;
        }
        Self::with_fourth(self.x.simd, &round(self.by_lane(self.x), space), |&row| row).0
    }

    /// The shortest way from each to `other`; both must be folded into `space`.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn offset_to(self, other: Self, space: Option<&Space>) -> Self {
        #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
        fn shortest<S: Simd>(x: f32x8<S>, period: f32) -> f32x8<S> {
            let period = splat(x.simd, period);
            x - keep(x.abs().is_gt(period * 0.5), period.copysign(x))
        }
        let direct = other - self;
        match space {
            None => direct,
            Some(Space { period, .. }) => Self {
                x: shortest(direct.x, period.x),
                y: shortest(direct.y, period.y),
                z: if IS_3D { shortest(direct.z, period.z) } else { direct.z },
            },
        }
    }
}

impl<S: Simd> Wide<S, false> {
    /// Vectors on the ground plan.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn plan(x: f32x8<S>, y: f32x8<S>) -> Self {
        Self { x, y, z: splat(x.simd, 0.0) }
    }
}

impl<S: Simd, const IS_3D: bool> Add for Wide<S, IS_3D> {
    type Output = Self;
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn add(self, other: Self) -> Self {
        let z = if IS_3D { self.z + other.z } else { self.z };
        Self { x: self.x + other.x, y: self.y + other.y, z }
    }
}

impl<S: Simd, const IS_3D: bool> Sub for Wide<S, IS_3D> {
    type Output = Self;
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn sub(self, other: Self) -> Self {
        let z = if IS_3D { self.z - other.z } else { self.z };
        Self { x: self.x - other.x, y: self.y - other.y, z }
    }
}

impl<S: Simd, const IS_3D: bool> Mul<f32x8<S>> for Wide<S, IS_3D> {
    type Output = Self;
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn mul(self, scale: f32x8<S>) -> Self {
        let z = if IS_3D { self.z * scale } else { self.z };
        Self { x: self.x * scale, y: self.y * scale, z }
    }
}

/// Evaluates an expression with `$simd` bound to the best instruction set that `$level` has.
///
/// On x86-64 that is AVX2 or SSE2. Kernels are eight lanes wide, so the other two levels would
/// gain little, and would double the time that the crate takes to compile. A bare-metal x86-64
/// target has SSE2 switched off, and gets scalar code.
macro_rules! with_simd {
    ($level:expr, $simd:ident => $work:expr) => {{
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        let result = match ($level.as_avx2(), $level.as_sse2()) {
            (Some($simd), _) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work),
            (None, Some($simd)) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work),
            (None, None) => unreachable!("this target has SSE2"),
        };
        #[cfg(all(target_arch = "x86_64", not(target_feature = "sse2")))]
        let result = match ($level, fearless_simd::Fallback::new()) {
            (_, $simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!($level, $simd => $work);
        result
    }};
}
pub(crate) use with_simd;

/// Compiles a loop twice, with `$name` as a constant that has the value of `$condition`. The compiler
/// does not do that for itself in a function as large as a kernel.
macro_rules! unswitched {
    ($condition:expr, $name:ident => $work:expr) => {
        if $condition {
            let $name = true;
            $work
        } else {
            let $name = false;
            $work
        }
    };
}
pub(crate) use unswitched;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{max, min};
    use core::hint::black_box;
    use fearless_simd::Level;

    #[test]
    fn lesser_and_greater_treat_ties_and_nan_as_the_scalar_ones_do() {
        let values = [0.0, -0.0, 1.0, -1.0, f32::NAN, f32::INFINITY];
        for level in [Level::baseline(), Level::try_detect().unwrap_or(Level::baseline())] {
            for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
                let found = with_simd!(level, simd => {
                    let (a, b) = (splat(simd, black_box(a)), splat(simd, black_box(b)));
                    [lesser(a, b)[0], greater(a, b)[0]]
                });
                assert_eq!(found.map(f32::to_bits), [min(a, b), max(a, b)].map(f32::to_bits));
            }
        }
    }
}
