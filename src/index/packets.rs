//! Ordered points, stored by column and cut into packets.

use super::bounds::{Bounds, Shape};
use crate::math::mask::{Compare, Mask};
use crate::math::threads::{self, BATCH};
use crate::math::wide::{LANES, Wide, each, greater, keep, lesser, splat, with_simd};
use crate::math::{all_in_range, clone_by_field, max, set_len};
use crate::types::MAX_AGENTS;
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::{Level, f32x8, prelude::*};
use glam::Vec3;

/// The most points in a packet.
pub(crate) const PACKET: usize = 16;
/// A packet ends where the squared gap to the next point is this many times the usual one, so that
/// its box does not span two clusters.
const GAP_RATIO: f32 = 100.0;
/// A packet also ends where consecutive extents differ by this factor, since its largest body sets
/// the query radius of all its points.
const EXTENT_RATIO: f32 = 4.0;

/// Vectors by ordinal, one array an axis, padded so that a whole packet can be loaded from any ordinal.
#[derive(Debug, Default)]
pub(crate) struct Columns {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub z: Vec<f32>,
}
clone_by_field!(Columns { x, y, z });

/// [`Columns`] borrowed with one length, so that a lookup is checked once.
#[derive(Clone, Copy)]
pub(crate) struct ColumnsRef<'a> {
    x: &'a [f32],
    y: &'a [f32],
    z: &'a [f32],
}

impl Columns {
    pub fn fill(&mut self, len: usize, vector: impl Fn(usize) -> Vec3 + Sync) {
        self.set_len(len);
        self.revise(|ordinal, _| vector(ordinal));
    }

    /// Replaces each vector with `new(ordinal, vector)`.
    pub fn revise(&mut self, new: impl Fn(usize, Vec3) -> Vec3 + Sync) {
        threads::run_all(self.batches(self.x.len() - PACKET), |(first, [x, y, z])| {
            for (i, ((x, y), z)) in x.iter_mut().zip(y).zip(z).enumerate() {
                [*x, *y, *z] = new(first + i, Vec3::new(*x, *y, *z)).to_array();
            }
        });
    }

    /// Zeroes those of the first `len` vectors that are out of range, and returns whether any of
    /// the rest has a height.
    pub fn mend(&mut self, len: usize) -> bool {
        let mut heights = false;
        for ((x, y), z) in self.x[..len].iter_mut().zip(&mut self.y).zip(&mut self.z) {
            let usable = all_in_range(Vec3::new(*x, *y, *z));
            [*x, *y, *z] = [*x, *y, *z].map(|part| if usable { part } else { 0.0 });
            heights |= *z != 0.0;
        }
        heights
    }

    /// Splits the first `len` vectors into jobs, each with the ordinal at which it starts.
    fn batches(&mut self, len: usize) -> impl ExactSizeIterator<Item = (usize, [&mut [f32]; 3])> {
        let [x, y, z] =
            [&mut self.x, &mut self.y, &mut self.z].map(|axis| axis[..len].chunks_mut(BATCH));
        x.zip(y).zip(z).enumerate().map(|(batch, ((x, y), z))| (batch * BATCH, [x, y, z]))
    }

    fn set_len(&mut self, len: usize) {
        for column in [&mut self.x, &mut self.y, &mut self.z] {
            set_len(column, len + PACKET, 0.0);
        }
    }

    #[inline(always)]
    pub fn borrow(&self) -> ColumnsRef<'_> {
        let len = self.x.len();
        ColumnsRef { x: &self.x, y: &self.y[..len], z: &self.z[..len] }
    }

    #[inline(always)]
    pub fn at(&self, ordinal: usize) -> Vec3 {
        Vec3::new(self.x[ordinal], self.y[ordinal], self.z[ordinal])
    }
}

impl ColumnsRef<'_> {
    /// With the padding.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.x.len()
    }

    /// The vector at `ordinal`, in every lane.
    #[inline(always)]
    pub fn splat<S: Simd, const IS_3D: bool>(&self, simd: S, ordinal: u32) -> Wide<S, IS_3D> {
        let ordinal = ordinal as usize;
        Wide::splat(simd, Vec3::new(self.x[ordinal], self.y[ordinal], self.z[ordinal]))
    }

    /// The vectors at eight ordinals.
    #[inline(always)]
    pub fn pick<S: Simd, const IS_3D: bool>(
        &self,
        simd: S,
        ordinals: &[usize; LANES],
    ) -> Wide<S, IS_3D> {
        let z =
            if IS_3D { each(simd, ordinals, |&ordinal| self.z[ordinal]) } else { splat(simd, 0.0) };
        Wide {
            x: each(simd, ordinals, |&ordinal| self.x[ordinal]),
            y: each(simd, ordinals, |&ordinal| self.y[ordinal]),
            z,
        }
    }

    /// The eight vectors from `ordinal` on.
    #[inline(always)]
    pub fn load<S: Simd, const IS_3D: bool>(&self, simd: S, ordinal: usize) -> Wide<S, IS_3D> {
        let z = if IS_3D { load(simd, self.z, ordinal) } else { splat(simd, 0.0) };
        Wide { x: load(simd, self.x, ordinal), y: load(simd, self.y, ordinal), z }
    }
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, column: &[f32], ordinal: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &column[ordinal..ordinal + LANES])
}

/// An order in which each body need look only at those after it: by the power of two in its extent,
/// and then by ordinal. So a giant need not look at the runts round it.
#[inline(always)]
pub(crate) fn precedence(extent: f32, ordinal: u32) -> i32 {
    const { assert!(MAX_AGENTS <= 1 << (f32::MANTISSA_DIGITS - 1)) };
    (extent.to_bits() & f32::INFINITY.to_bits() | ordinal) as i32
}

/// A run of nearby points that share a tag.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packet {
    pub start: u32,
    pub len: u32,
    pub tag: u64,
    /// The largest extent among its points.
    pub extent: f32,
}

impl Packet {
    #[inline(always)]
    pub fn ordinals(&self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

#[derive(Debug, Default)]
pub(crate) struct Packets {
    pub positions: Columns,
    /// How far each body extends; queries find it from that much farther away. Padded as the
    /// positions are.
    pub extents: Vec<f32>,
    /// The caller's index of each point, by ordinal.
    pub sources: Vec<u32>,
    pub list: Vec<Packet>,
}
clone_by_field!(Packets { positions, extents, sources, list });

impl Packets {
    pub fn len(&self) -> usize {
        self.sources.len()
    }

    /// The ordinal with this source, in linear time.
    pub fn ordinal_of(&self, source: u32) -> Option<u32> {
        // `contains` is vectorised and `position` is not, so find the chunk first.
        let start = BATCH * self.sources.chunks(BATCH).position(|some| some.contains(&source))?;
        Some((start + self.sources[start..].iter().position(|&other| other == source)?) as u32)
    }

    /// Stores the position, extent and source that `point` gives for each ordinal. Call [`Self::cut`] next.
    pub fn fill(&mut self, len: usize, point: impl Fn(usize) -> (Vec3, f32, u32) + Copy + Sync) {
        self.list.clear();
        self.positions.set_len(len);
        set_len(&mut self.extents, len + PACKET, 0.0);
        set_len(&mut self.sources, len, 0);
        let rest = self.extents.chunks_mut(BATCH).zip(self.sources.chunks_mut(BATCH));
        threads::run_all(
            self.positions.batches(len).zip(rest),
            |((first, [x, y, z]), (extents, sources))| {
                // A copy stays in registers; captured references would be reloaded after every write.
                let point = { point };
                let ordinals = x.iter_mut().zip(y).zip(z).zip(extents.iter_mut().zip(sources));
                for (i, (((x, y), z), (extent, source))) in ordinals.enumerate() {
                    (Vec3 { x: *x, y: *y, z: *z }, *extent, *source) = point(first + i);
                }
            },
        );
    }

    /// Cuts `ordinals`, which were ordered as a `shape`, into packets that carry `tag`.
    pub fn cut(&mut self, level: Level, ordinals: Range<usize>, tag: u64, shape: Shape) {
        with_simd!(level, simd => {
            let mut start = ordinals.start;
            while start < ordinals.end {
                let most = PACKET.min(ordinals.end - start);
                // An order that ignores height goes up and down between floors all the time.
                let len = if shape == Shape::GROUND {
                    self.unbroken::<_, false>(simd, start, most)
                } else {
                    self.unbroken::<_, true>(simd, start, most)
                };
                let extent = greater(
                    keep(Mask::first(simd, len), load(simd, &self.extents, start)),
                    keep(
                        Mask::first(simd, len.saturating_sub(LANES)),
                        load(simd, &self.extents, start + LANES),
                    ),
                );
                self.list.push(Packet {
                    start: start as u32,
                    len: len as u32,
                    tag,
                    extent: extent.reduce_max(),
                });
                start += len;
            }
        });
    }

    /// How many of the `len` points from `start` come before the first large change in position or
    /// extent.
    #[inline(always)]
    fn unbroken<S: Simd, const IS_3D: bool>(&self, simd: S, start: usize, len: usize) -> usize {
        let (positions, mut gaps) = (self.positions.borrow(), [splat(simd, 0.0); 2]);
        for (half, gaps) in gaps.iter_mut().enumerate() {
            let ordinal = start + half * LANES;
            let step =
                positions.load::<S, IS_3D>(simd, ordinal + 1) - positions.load(simd, ordinal);
            let inside = Mask::first(simd, (len - 1).saturating_sub(half * LANES));
            *gaps = keep(inside, step.dot(step));
        }
        // The usual gap is the mean of the gaps below the overall mean. The overall mean itself
        // would be inflated by one large gap, and hide a second.
        let mean = (gaps[0] + gaps[1]).reduce_sum() / max(len as f32 - 1.0, 1.0);
        let short = [gaps[0].is_le(mean), gaps[1].is_le(mean)];
        let total = (keep(short[0], gaps[0]) + keep(short[1], gaps[1])).reduce_sum();
        let count = (short[0].to_bitmask() | short[1].to_bitmask() << LANES).count_ones();
        let jump = GAP_RATIO * total / max(count as f32 - (PACKET + 1 - len) as f32, 1.0);
        let mut breaks = 1 << (len - 1);
        for (half, gap) in gaps.into_iter().enumerate() {
            let ordinal = start + half * LANES;
            let (this, next) =
                (load(simd, &self.extents, ordinal), load(simd, &self.extents, ordinal + 1));
            let (small, large) = (lesser(this, next), greater(this, next));
            let broken = gap.is_gt(jump) & gap.is_gt(small * GAP_RATIO * small)
                | large.is_gt(small * EXTENT_RATIO);
            breaks |= broken.to_bitmask() << (half * LANES);
        }
        breaks.trailing_zeros() as usize + 1
    }

    /// The box round the centres of up to eight ordinals.
    #[inline(always)]
    pub fn bounds_of_lanes<S: Simd>(&self, simd: S, ordinals: Range<usize>) -> Bounds {
        let (positions, live) = (self.positions.borrow(), Mask::first(simd, ordinals.len()));
        let first = positions.splat::<S, true>(simd, ordinals.start as u32);
        let [low, high] = positions.load(simd, ordinals.start).select(live, first).extremes();
        Bounds { low, high }
    }

    /// The boxes round a packet's first eight bodies, and round the rest.
    #[inline(always)]
    pub fn bounds_of_halves<S: Simd>(&self, simd: S, packet: &Packet) -> [Bounds; 2] {
        let (Range { start, end }, mut halves) = (packet.ordinals(), [Bounds::EMPTY; 2]);
        for (half, start) in halves.iter_mut().zip((start..end).step_by(LANES)) {
            let centres = self.bounds_of_lanes(simd, start..end.min(start + LANES));
            *half = Bounds { low: centres.low - packet.extent, high: centres.high + packet.extent };
        }
        halves
    }
}
