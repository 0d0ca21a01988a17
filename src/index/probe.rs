//! What a kernel holds: up to eight query points, and the means to find candidates near them.

use super::bounds::Bounds;
use super::packets::{Packet, Packets};
use super::shortlist::Shortlist;
use super::tree::Tree;
use crate::math::Space;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide};
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;

/// How far an agent looks: a ball, or for a walker an upright cylinder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub radius: f32,
    /// Half the cylinder's height; `None` for a ball.
    pub height: Option<f32>,
}

impl Reach {
    pub fn ball(radius: f32) -> Self {
        Self { radius, height: None }
    }

    #[inline(always)]
    pub(super) fn along_axes(&self) -> Vec3 {
        Vec3::new(self.radius, self.radius, self.height.unwrap_or(self.radius))
    }
}

/// The part of [`Reach`] that says which offsets count, for eight agents.
#[derive(Clone, Copy)]
pub(crate) struct Storeys<S: Simd> {
    pub flies: Mask<S>,
    height: f32x8<S>,
}

impl<S: Simd> Storeys<S> {
    /// `heights` holds infinity for an agent that flies.
    #[inline(always)]
    pub fn new(heights: f32x8<S>) -> Self {
        Self { flies: heights.is_eq(f32::INFINITY), height: heights }
    }

    /// Flattens a walker's offsets, and narrows `near` to those on its own floor.
    #[inline(always)]
    pub fn see<const DEEP: bool>(&self, offset: Wide<S, DEEP>) -> (Wide<S, DEEP>, Mask<S>) {
        if DEEP {
            (offset.keep_height(self.flies), offset.z.abs().is_le(self.height))
        } else {
            (offset, Mask::splat(offset.x.simd, true))
        }
    }
}

/// Which packets a query counts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Filter {
    All,
    /// Those whose largest extent is at least this.
    AtLeast(f32),
    /// Those with this tag.
    Tagged(u64),
    /// Those whose tag shares a bit with this.
    Sharing(u64),
}

impl Filter {
    #[inline(always)]
    pub(super) fn accepts(self, packet: &Packet) -> bool {
        match self {
            Self::All => true,
            Self::Tagged(tag) => packet.tag == tag,
            Self::Sharing(bits) => packet.tag & bits != 0,
            Self::AtLeast(extent) => packet.extent >= extent,
        }
    }
}

/// What a query looks for.
#[derive(Clone, Copy)]
pub(crate) struct Search {
    pub reach: Reach,
    /// The most points that it may look through.
    pub cap: usize,
    pub filter: Filter,
}

/// Working memory for one thread's queries.
#[derive(Default)]
pub(crate) struct Cursor {
    pub(super) shortlist: Shortlist,
    /// Slots, in order. Only the first `found` are current.
    pub(super) candidates: Vec<u32>,
    pub(super) found: usize,
    /// How far the last search for nearest neighbours had to look.
    pub(super) guess: f32,
}

impl Cursor {
    pub(super) fn reset(&mut self) {
        self.shortlist.reset();
        self.guess = 0.0;
    }
}

pub(crate) struct Probe<'a, S: Simd> {
    pub simd: S,
    pub tree: &'a Tree,
    pub queries: &'a Packets,
    /// The queries in the lanes.
    pub slots: Range<usize>,
    pub tag: u64,
    /// How many queries met their cap.
    pub(super) capped: usize,
    pub(super) bounds: Bounds,
    /// The box round this packet of queries and the next few.
    pub(super) ahead: Bounds,
    pub(super) cursor: &'a mut Cursor,
}

impl<'a, S: Simd> Probe<'a, S> {
    /// The slot of each lane; lanes past the last query repeat it.
    #[inline(always)]
    pub fn lanes(&self) -> [usize; LANES] {
        let mut slots = [self.slots.start; LANES];
        for (lane, slot) in slots.iter_mut().enumerate() {
            *slot = (*slot + lane).min(self.slots.end - 1);
        }
        slots
    }

    /// Lanes past the last query hold other points, whose results are to be ignored.
    #[inline(always)]
    pub fn positions<const DEEP: bool>(&self) -> Wide<S, DEEP> {
        self.queries.positions.borrow().load(self.simd, self.slots.start)
    }

    #[inline(always)]
    pub fn live(&self) -> Mask<S> {
        Mask::first(self.simd, self.slots.len())
    }

    /// The argument for [`Wide::offset_to`].
    #[inline(always)]
    pub fn wrap(&self) -> Option<&'a Space> {
        self.tree.space.wraps().then_some(&self.tree.space)
    }

    /// Counts the lanes as having met a cap of the kernel's own.
    pub fn note_capped(&mut self) {
        self.capped = self.slots.len();
    }

    /// Takes these slots out of the candidates.
    #[inline(always)]
    pub fn leave_out(&mut self, slots: &[u32]) {
        let Cursor { candidates, found, .. } = self.cursor;
        for slot in slots {
            if *found > 0
                && (candidates[0]..=candidates[*found - 1]).contains(slot)
                && let Ok(index) = candidates[..*found].binary_search(slot)
            {
                candidates.copy_within(index + 1..*found, index);
                *found -= 1;
            }
        }
    }

    /// The slots found by the last gather, in order.
    #[inline(always)]
    pub fn candidates(&self) -> &[u32] {
        &self.cursor.candidates[..self.cursor.found]
    }

    /// Whether any packet within `reach` of the lanes passes `test`, given its index.
    #[inline(always)]
    pub fn any_packet(&mut self, reach: Reach, test: impl Fn(usize) -> bool) -> bool {
        if self.tree.space.wraps() {
            return true;
        }
        let stack = &mut self.cursor.shortlist.stack;
        !self.tree.search(self.simd, &self.bounds, reach.along_axes(), stack, |packet| {
            !test(packet as usize)
        })
    }
}
