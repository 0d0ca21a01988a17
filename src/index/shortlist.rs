//! The half-packets near a run of queries.
//!
//! Neighbouring queries share one list, which saves most descents of the tree and most sorting.

use super::bounds::Bounds;
use super::packets::{Packet, precedence};
use super::row::Row;
use super::search::{Filter, Search};
use super::tree::Tree;
use crate::math::mask::Compare;
use crate::math::wide::{LANES, write_set_bits};
use alloc::vec::Vec;
use fearless_simd::{i32x8, prelude::*};
use glam::Vec3;

/// A list is shared only if its region is at most this many times as wide as one query and its
/// reach.
const WIDEST_SPAN: f32 = 6.0;
/// A shared list of more points than this is slower to go through than the tree.
const MOST_SHARED: usize = 5120;
/// When queries differ in reach, a list is built for this multiple of the reach asked for, so that
/// it can serve the next query too.
const SLACK: f32 = 1.15;

/// Half a packet: up to eight consecutive ordinals.
#[derive(Clone, Copy, Default)]
pub(super) struct Half {
    pub start: u32,
    /// Bit `i` is set if ordinal `start + i` is included.
    pub members: u8,
}

/// The queries that a list serves.
#[derive(Clone, Copy)]
struct Cover {
    region: Bounds,
    reach: Vec3,
    filter: Filter,
    /// The least [`precedence`] that is of interest.
    least: i32,
}

#[derive(Default)]
pub(super) struct Shortlist {
    cover: Option<Cover>,
    /// The last region that held too many points to share a list.
    crowded: Option<Bounds>,
    reaches_vary: bool,
    packets: Vec<u32>,
    /// The listed halves, in ordinal order. `rows` holds their boxes, eight to a row, and
    /// the highest [`precedence`] that each could have.
    halves: Vec<Half>,
    rows: Vec<(Row, [i32; LANES])>,
    /// For each row, a bit for each box that is near.
    masks: Vec<u8>,
    /// Indices into `halves`.
    picks: Vec<u32>,
    near: Vec<Half>,
}

impl Shortlist {
    pub fn reset(&mut self) {
        (self.cover, self.crowded, self.reaches_vary) = (None, None, false);
    }

    /// The halves of accepted packets whose boxes are within `reach` of `query`, in order; `None` if
    /// they hold more than `cap` points. `ahead` is the box round the queries to come. Halves whose
    /// bodies all have less precedence than `least` are left out.
    #[inline(always)]
    pub fn near<S: Simd, const IS_3D: bool>(
        &mut self,
        simd: S,
        tree: &Tree,
        [query, ahead]: [&Bounds; 2],
        Search { reach, cap, filter }: Search,
        least: i32,
    ) -> Option<&mut [Half]> {
        let own = Cover { region: *query, reach: reach.along_axes(), filter, least };
        if !self.covers(&own) && !self.share(simd, tree, ahead, own) {
            self.build(simd, tree, own, cap).then_some(())?;
        }
        // Two loops, because in one each write would stall until the previous row's test had
        // finished.
        for (mask, (row, highest)) in self.masks.iter_mut().zip(&self.rows) {
            let follow = i32x8::load_array(simd, *highest).is_ge(least).to_bitmask();
            *mask = row.within::<S, IS_3D>(simd, query, reach) & follow as u8;
        }
        let (mut count, picks, halves) = (0, &mut self.picks[..], &self.halves[..]);
        for (row, &mask) in self.masks.iter().enumerate() {
            count += write_set_bits(simd, mask, (row * LANES) as u32, &mut picks[count..]);
        }
        let near = &mut self.near[..count];
        near.iter_mut().zip(picks).for_each(|(half, &mut pick)| *half = halves[pick as usize]);
        let points = || near.iter().map(|half| half.members.count_ones() as usize).sum::<usize>();
        (count * LANES <= cap || points() <= cap).then_some(near)
    }

    #[inline(always)]
    fn covers(&mut self, own: &Cover) -> bool {
        let Some(cover) = &self.cover else {
            return false;
        };
        self.reaches_vary |= cover.reach != own.reach;
        cover.region.contains(&own.region)
            && own.reach.cmple(cover.reach).all()
            && cover.filter == own.filter
            && cover.least <= own.least
    }

    /// Builds one list for all the queries within `ahead`. Returns false if that region is too wide
    /// or too crowded.
    #[inline(always)]
    fn share<S: Simd>(&mut self, simd: S, tree: &Tree, ahead: &Bounds, own: Cover) -> bool {
        let span = own.region.size().max_element() + own.reach.x;
        if ahead.size().max_element() > WIDEST_SPAN * span
            || self.crowded == Some(*ahead)
            || !ahead.contains(&own.region)
        {
            return false;
        }
        let reach = if self.reaches_vary { own.reach * SLACK } else { own.reach };
        let listed = self.build(simd, tree, Cover { region: *ahead, reach, ..own }, MOST_SHARED);
        if !listed {
            self.crowded = Some(*ahead);
        }
        listed
    }

    /// Lists the packets that `cover` can reach. Returns false if they hold more than `most`
    /// points.
    #[inline(never)]
    fn build<S: Simd>(&mut self, simd: S, tree: &Tree, cover: Cover, most: usize) -> bool {
        simd.vectorize(
            #[inline(always)]
            || {
                let complete = self.find(simd, tree, cover, most);
                self.cover = complete.then_some(cover);
                if complete {
                    self.fill_rows(simd, tree);
                }
                complete
            },
        )
    }

    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S, tree: &Tree, cover: Cover, most: usize) -> bool {
        let packets = &mut self.packets;
        packets.clear();
        let mut points = 0;
        let take = |some: &[u32]| {
            let mut count = packets.len();
            packets.extend_from_slice(some);
            for &index in some {
                let packet = &tree.packets.list[index as usize];
                let highest = precedence(packet.extent, packet.start + packet.len - 1);
                let is_taken = (highest >= cover.least) & cover.filter.accepts(packet);
                packets[count] = index;
                count += usize::from(is_taken);
                points += packet.len as usize * usize::from(is_taken);
            }
            packets.truncate(count);
            points <= most
        };
        tree.search(simd, &cover.region, cover.reach, take)
    }

    #[inline(always)]
    fn fill_rows<S: Simd>(&mut self, simd: S, tree: &Tree) {
        let Self { packets, halves, rows, .. } = self;
        packets.sort_unstable();
        halves.clear();
        rows.clear();
        for packets in packets.chunks(LANES / 2) {
            let (mut boxes, mut spans, mut highest) =
                ([&Bounds::EMPTY; LANES], [Half::default(); LANES], [0; LANES]);
            for (lane, &packet) in (0..LANES).step_by(2).zip(packets) {
                let Packet { start, len, extent, .. } = tree.packets.list[packet as usize];
                let ([first, second], members) = (&tree.halves[packet as usize], (1u32 << len) - 1);
                (boxes[lane], boxes[lane + 1]) = (first, second);
                highest[lane] = precedence(extent, start + len.min(LANES as u32) - 1);
                highest[lane + 1] = precedence(extent, start + len - 1);
                spans[lane] = Half { start, members: members as u8 };
                spans[lane + 1] =
                    Half { start: start + LANES as u32, members: (members >> LANES) as u8 };
            }
            rows.push((Row::of(simd, &boxes), highest));
            halves.extend(spans);
        }
        self.masks.resize(rows.len(), 0);
        self.picks.resize(halves.len(), 0);
        self.near.resize(halves.len(), Half::default());
    }
}
