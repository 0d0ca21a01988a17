//! A kernel's view of the index: up to eight query points, and the candidates near them.

use super::bounds::Bounds;
use super::packets::Packets;
use super::search::Reach;
use super::shortlist::Shortlist;
use super::tree::Tree;
use crate::math::Space;
use crate::math::mask::Mask;
use crate::math::wide::{LANES, Wide};
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::prelude::*;

/// Working memory for one thread's queries.
#[derive(Default)]
pub(crate) struct Cursor {
    pub(super) shortlist: Shortlist,
    /// Ordinals, in order. Only the first `found` are current.
    pub(super) candidates: Vec<u32>,
    pub(super) found: usize,
    /// The radius that the last k-nearest search needed, which the next one starts from.
    pub(super) guess: f32,
    /// The width of that search's queries.
    pub(super) span: f32,
}

impl Cursor {
    pub(super) fn reset(&mut self) {
        self.shortlist.reset();
        (self.guess, self.span) = (0.0, 0.0);
    }
}

pub(crate) struct Probe<'a, S: Simd> {
    pub simd: S,
    pub tree: &'a Tree,
    pub queries: &'a Packets,
    /// The ordinals, within `queries`, of the points in the lanes.
    pub ordinals: Range<usize>,
    pub tag: u64,
    /// How many queries had more candidates than their cap.
    pub(super) capped: usize,
    /// Whether the kernel is to be run again for each query alone.
    pub(super) splits: bool,
    pub(super) bounds: Bounds,
    /// The box round this packet of queries and the next few.
    pub(super) ahead: Bounds,
    pub(super) cursor: &'a mut Cursor,
}

impl<'a, S: Simd> Probe<'a, S> {
    /// The ordinal of each lane; lanes past the last query repeat it.
    #[inline(always)]
    pub fn lanes(&self) -> [usize; LANES] {
        let mut ordinals = [self.ordinals.start; LANES];
        for (lane, ordinal) in ordinals.iter_mut().enumerate() {
            *ordinal = (*ordinal + lane).min(self.ordinals.end - 1);
        }
        ordinals
    }

    /// Lanes past the last query hold other points, whose results are to be ignored.
    #[inline(always)]
    pub fn positions<const IS_3D: bool>(&self) -> Wide<S, IS_3D> {
        self.queries.positions.borrow().load(self.simd, self.ordinals.start)
    }

    /// The lanes that hold a query.
    #[inline(always)]
    pub fn live(&self) -> Mask<S> {
        Mask::first(self.simd, self.ordinals.len())
    }

    /// The argument for [`Wide::offset_to`].
    #[inline(always)]
    pub fn wrap(&self) -> Option<&'a Space> {
        self.tree.wrap()
    }

    /// Records that these queries were capped, and so may have missed neighbours.
    pub fn note_capped(&mut self) {
        self.capped = self.ordinals.len();
    }

    /// Has the kernel run again for each query alone, if they were capped and span more than `span`:
    /// the crowd between them may be all that was too much. If so, the kernel must return at once.
    pub fn split_if_capped(&mut self, span: f32) -> bool {
        self.splits = self.capped > 1 && self.bounds.size().max_element() > span;
        self.capped *= usize::from(!self.splits);
        self.splits
    }

    /// Takes these ordinals out of the candidates.
    #[inline(always)]
    pub fn leave_out(&mut self, ordinals: &[u32]) {
        let Cursor { candidates, found, .. } = self.cursor;
        for ordinal in ordinals {
            if *found > 0
                && (candidates[0]..=candidates[*found - 1]).contains(ordinal)
                && let Ok(index) = candidates[..*found].binary_search(ordinal)
            {
                candidates.copy_within(index + 1..*found, index);
                *found -= 1;
            }
        }
    }

    /// The ordinals found by the last gather, in order.
    #[inline(always)]
    pub fn candidates(&self) -> &[u32] {
        &self.cursor.candidates[..self.cursor.found]
    }

    /// Whether `test(packet index)` holds for any packet within `reach` of the lanes. In a world
    /// that wraps it is always true.
    #[inline(always)]
    pub fn any_packet(&mut self, reach: Reach, test: impl Fn(usize) -> bool) -> bool {
        if self.tree.space.wraps() {
            return true;
        }
        !self.tree.search(self.simd, &self.bounds, reach.along_axes(), |packets| {
            !packets.iter().any(|&packet| test(packet as usize))
        })
    }
}
