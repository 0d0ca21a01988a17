//! Finds the points that eight queries have to look at.

use super::bounds::Bounds;
use super::packets::{Packets, load};
use super::probe::{Cursor, Filter, Probe, Reach, Search};
use super::shortlist::Half;
use crate::math::wide::{LANES, Wide, greater, keep, lesser, splat, write_set_bits};
use fearless_simd::{mask32x8, prelude::*};
use glam::Vec3;

/// Packets on each side of its own that a query falls back on when its cap bites.
const WINDOW: usize = 2;
/// Shifting a query by a period rounds it by up to this share of the period.
const SHIFT_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// What has to be within reach of what.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sieve {
    /// A point's body, of the box round the lanes.
    Bodies,
    /// Its centre, of one of the lanes. That takes longer to test, and in 3D lets through under
    /// half as many.
    Centres,
}

impl<S: Simd> Probe<'_, S> {
    /// Finds every point of an accepted packet that is within `reach`. If that takes more than
    /// `cap` packets, settles for those next to the lanes in the order.
    #[inline(always)]
    pub fn gather<const DEEP: bool>(&mut self, sieve: Sieve, search: &Search) {
        if !self.try_gather::<DEEP>(sieve, search) {
            self.gather_window(search.filter);
        }
    }

    /// As [`Self::gather`], but gives up and returns false at the cap.
    #[inline(never)]
    pub(super) fn try_gather<const DEEP: bool>(&mut self, sieve: Sieve, search: &Search) -> bool {
        // Entering the instruction set afresh lets every kernel share one copy of this.
        self.simd.vectorize(
            #[inline(always)]
            || self.gather_images::<DEEP>(sieve, search),
        )
    }

    #[inline(always)]
    fn gather_images<const DEEP: bool>(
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
        for &shift in images {
            let (query, slots) = (self.bounds.shifted(shift), self.lanes());
            let Cursor { shortlist, candidates, found, .. } = self.cursor;
            let boxes = [&query, &self.ahead];
            let Some(halves) =
                shortlist.near::<S, DEEP>(simd, tree, boxes, Search { reach, cap, filter })
            else {
                return false;
            };
            let room = *found + halves.len() * LANES;
            if candidates.len() < room {
                candidates.resize(room, 0);
            }
            let out = &mut candidates[*found..];
            *found += if sieve == Sieve::Centres && images.len() == 1 {
                let mut lanes = [Wide::<S, DEEP>::splat(simd, Vec3::ZERO); LANES];
                for (lane, slot) in lanes.iter_mut().zip(slots) {
                    *lane = self.queries.positions.borrow().splat(simd, slot as u32);
                }
                sift_centres(simd, &tree.packets, halves, &lanes, reach, out)
            } else {
                sift_bodies::<S, DEEP>(simd, &tree.packets, halves, &query, reach, out)
            };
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

    /// Queries must be points of the tree: its own packets, or a selection whose sources are slots.
    pub(super) fn gather_window(&mut self, filter: Filter) {
        let own = core::ptr::eq(self.queries, &self.tree.packets);
        let home =
            if own { self.slots.start as u32 } else { self.queries.sources[self.slots.start] };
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

/// Lists the slots that pass [`Sieve::Bodies`], without a branch, and returns how many.
#[inline(always)]
fn sift_bodies<S: Simd, const DEEP: bool>(
    simd: S,
    points: &Packets,
    halves: impl Iterator<Item = Half>,
    query: &Bounds,
    reach: Reach,
    out: &mut [u32],
) -> usize {
    let (low, high) =
        (Wide::<S, DEEP>::splat(simd, query.low), Wide::<S, DEEP>::splat(simd, query.high));
    let (positions, extents) = (points.positions.borrow(), &points.extents[..]);
    let (ball, mut count) = (mask32x8::splat(simd, reach.height.is_none()), 0);
    for half in halves {
        let at = positions.load::<S, DEEP>(simd, half.start() as usize);
        let extent = load(simd, extents, half.start() as usize);
        let x = at.x - lesser(greater(at.x, low.x), high.x);
        let y = at.y - lesser(greater(at.y, low.y), high.y);
        let limit = extent + reach.radius;
        let near = if DEEP {
            let z = at.z - lesser(greater(at.z, low.z), high.z);
            (x * x + y * y + keep(ball, z * z)).simd_le(limit * limit)
                & z.abs().simd_le(extent + reach.along_axes().z)
        } else {
            (x * x + y * y).simd_le(limit * limit)
        };
        let mask = near.to_bitmask() as u8 & half.members();
        count += write_set_bits(simd, mask, half.start(), &mut out[count..]);
    }
    count
}

/// The same for [`Sieve::Centres`]. Each of `lanes` is one query, in every lane. A cylinder's
/// height is left to the kernel.
#[inline(always)]
fn sift_centres<S: Simd, const DEEP: bool>(
    simd: S,
    points: &Packets,
    halves: impl Iterator<Item = Half>,
    lanes: &[Wide<S, DEEP>; LANES],
    reach: Reach,
    out: &mut [u32],
) -> usize {
    let (positions, mut count) = (points.positions.borrow(), 0);
    for half in halves {
        let at = positions.load::<S, DEEP>(simd, half.start() as usize);
        let mut nearest = splat(simd, f32::INFINITY);
        if DEEP && reach.height.is_none() {
            for &lane in lanes {
                nearest = lesser(nearest, (at - lane).dot(at - lane));
            }
        } else {
            for &lane in lanes {
                let Wide { x, y, .. } = at - lane;
                nearest = lesser(nearest, x * x + y * y);
            }
        }
        let mask = nearest.simd_le(reach.radius * reach.radius).to_bitmask() as u8 & half.members();
        count += write_set_bits(simd, mask, half.start(), &mut out[count..]);
    }
    count
}
