//! Collects the candidate neighbours of eight query points.

use super::bounds::Bounds;
use super::packets::{Packets, load};
use super::probe::{Cursor, Probe};
use super::search::{Filter, Reach, Search};
use super::shortlist::Half;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, greater, keep, lesser, write_set_bits};
use fearless_simd::prelude::*;
use glam::Vec3;

/// A query with more candidates than its cap is retried with its radius multiplied by this.
const SHRINK_FACTOR: f32 = 0.7;
/// The most such retries. Six leave an eighth of the radius, so what is still too dense is a pile.
const MOST_SHRINKS: usize = 6;
/// In a pile, a query takes its own packet and this many on each side of it in Hilbert order.
const WINDOW: usize = 2;
/// Shifting a query by a period rounds it by up to this share of the period.
const SHIFT_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// The test that a point must pass to become a candidate.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sieve {
    /// Its body is within reach of the box round the query points.
    Bodies,
    /// The same, but those of less [`precedence`](super::precedence) than this may be left out.
    BodiesFrom(i32),
    /// Its centre is within reach of one of the query points. This test is slower, but in 3D it
    /// passes under half as many points.
    Centres,
}

impl<S: Simd> Probe<'_, S> {
    /// Collects every point within reach whose packet passes the filter. If there are more than
    /// `search.cap`, it takes only the nearer ones or, in a pile, the queries' neighbours in
    /// Hilbert order. Returns whether it has them all.
    #[inline(always)]
    pub fn gather<const IS_3D: bool>(&mut self, sieve: Sieve, search: &Search) -> bool {
        let has_all = self.try_gather::<IS_3D>(sieve, search);
        if !has_all {
            self.gather_fewer::<IS_3D>(sieve, *search);
        }
        has_all
    }

    #[cold]
    fn gather_fewer<const IS_3D: bool>(&mut self, sieve: Sieve, mut search: Search) {
        // Bodies are measured from their edges, so a shorter reach would exclude few of them.
        for _ in 0..if sieve == Sieve::Centres { MOST_SHRINKS } else { 0 } {
            search.reach.radius *= SHRINK_FACTOR;
            if self.try_gather::<IS_3D>(sieve, &search) {
                return self.note_capped();
            }
        }
        self.gather_window(search.filter);
    }

    /// As [`Self::gather`], but gives up and returns false at the cap.
    #[inline(never)]
    pub(super) fn try_gather<const IS_3D: bool>(&mut self, sieve: Sieve, search: &Search) -> bool {
        // Calling `vectorize` again, in place of inlining, lets all kernels share one copy of this.
        self.simd.vectorize(
            #[inline(always)]
            || self.gather_images::<IS_3D>(sieve, search),
        )
    }

    #[inline(always)]
    fn gather_images<const IS_3D: bool>(
        &mut self,
        sieve: Sieve,
        &Search { mut reach, cap, mut filter }: &Search,
    ) -> bool {
        let (simd, tree) = (self.simd, self.tree);
        if matches!(filter, Filter::AtLeast(extent) if extent <= tree.least_extent) {
            filter = Filter::All;
        }
        self.cursor.found = 0;
        let wrapped;
        let images = if tree.space.wraps() {
            reach.radius += SHIFT_ROUNDING * tree.space.period.max_element();
            wrapped = tree.images(&self.bounds, reach.along_axes());
            &wrapped[..]
        } else {
            &[Vec3::ZERO]
        };
        let least = if let Sieve::BodiesFrom(least) = sieve { least } else { 0 };
        for &shift in images {
            let query = self.bounds.shifted(shift);
            let Cursor { shortlist, candidates, found, .. } = self.cursor;
            let boxes = [&query, &self.ahead];
            let Some(halves) =
                shortlist.near::<S, IS_3D>(simd, tree, boxes, Search { reach, cap, filter }, least)
            else {
                return false;
            };
            if sieve == Sieve::Centres && images.len() == 1 {
                let at = self.queries.positions.borrow().load(simd, self.ordinals.start);
                sift_centres::<S, IS_3D>(&tree.packets, halves, at, self.ordinals.len(), reach);
            } else {
                sift_bodies::<S, IS_3D>(simd, &tree.packets, halves, &query, reach);
            }
            let room = *found + halves.len() * LANES;
            if candidates.len() < room {
                candidates.resize(room, 0);
            }
            let (out, mut count) = (&mut candidates[..], *found);
            for half in halves {
                count += write_set_bits(simd, half.members, half.start, &mut out[count..]);
            }
            *found = count;
        }
        if images.len() > 1 {
            let Cursor { candidates, found, .. } = self.cursor;
            candidates.truncate(*found);
            candidates.sort_unstable();
            candidates.dedup();
            *found = candidates.len();
        }
        true
    }

    /// Takes the queries' neighbours in Hilbert order as the candidates. The queries must be points
    /// of the tree: its own packets, or a selection whose sources are ordinals.
    pub(super) fn gather_window(&mut self, filter: Filter) {
        let own = core::ptr::eq(self.queries, &self.tree.packets);
        let home = if own {
            self.ordinals.start as u32
        } else {
            self.queries.sources[self.ordinals.start]
        };
        let list = &self.tree.packets.list;
        let packet = list.partition_point(|packet| packet.start + packet.len <= home);
        let window = &list[packet.saturating_sub(WINDOW)..list.len().min(packet + WINDOW + 1)];
        let Cursor { candidates, found, .. } = self.cursor;
        candidates.clear();
        candidates.extend(
            window.iter().filter(|p| filter.accepts(p)).flat_map(|p| p.start..p.start + p.len),
        );
        *found = candidates.len();
        self.note_capped();
    }
}

/// Clears the bit of each point in `halves` that fails [`Sieve::Bodies`].
#[inline(always)]
fn sift_bodies<S: Simd, const IS_3D: bool>(
    simd: S,
    points: &Packets,
    halves: &mut [Half],
    query: &Bounds,
    reach: Reach,
) {
    let (low, high) =
        (Wide::<S, IS_3D>::splat(simd, query.low), Wide::<S, IS_3D>::splat(simd, query.high));
    let (positions, extents) = (points.positions.borrow(), &points.extents[..]);
    let ball = Mask::splat(simd, reach.height.is_none());
    for half in halves {
        let at = positions.load::<S, IS_3D>(simd, half.start as usize);
        let extent = load(simd, extents, half.start as usize);
        let x = at.x - lesser(greater(at.x, low.x), high.x);
        let y = at.y - lesser(greater(at.y, low.y), high.y);
        let limit = extent + reach.radius;
        let near = if IS_3D {
            let z = at.z - lesser(greater(at.z, low.z), high.z);
            (x * x + y * y + keep(ball, z * z)).is_le(limit * limit)
                & z.abs().is_le(extent + reach.along_axes().z)
        } else {
            (x * x + y * y).is_le(limit * limit)
        };
        half.members &= near.to_bitmask() as u8;
    }
}

/// The same for [`Sieve::Centres`]. A cylinder's height is left to the kernel.
#[inline(always)]
fn sift_centres<S: Simd, const IS_3D: bool>(
    points: &Packets,
    halves: &mut [Half],
    queries: Wide<S, IS_3D>,
    count: usize,
    reach: Reach,
) {
    let (simd, positions) = (queries.x.simd, points.positions.borrow());
    let ball = Mask::splat(simd, reach.height.is_none());
    let (queries, mut lanes) = (queries.keep_height(ball), [queries; LANES]);
    for (lane, query) in lanes.iter_mut().enumerate() {
        *query = Wide::splat(simd, queries.lane(lane.min(count - 1)));
    }
    for half in halves {
        let at = positions.load::<S, IS_3D>(simd, half.start as usize).keep_height(ball);
        let mut squares = [at.x; LANES];
        for (squared, &query) in squares.iter_mut().zip(&lanes) {
            *squared = (at - query).dot(at - query);
        }
        let [a, b, c, d, e, f, g, h] = squares;
        let nearest =
            lesser(lesser(lesser(a, b), lesser(c, d)), lesser(lesser(e, f), lesser(g, h)));
        half.members &= nearest.is_le(reach.radius * reach.radius).to_bitmask() as u8;
    }
}
