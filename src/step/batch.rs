//! Cuts the per-agent arrays into jobs, and jobs into short runs.

use crate::goal::{Memory, Slate, World};
use crate::math::threads::BATCH;
use crate::types::Body;

/// Agents in a run: few enough to stay in the first-level cache. A processor overlaps the roots and
/// divisions of one agent with the next only in a short loop, so several of those over a run are
/// much faster than one long one.
pub(super) const RUN: usize = 32;

/// Agents in a row.
pub(super) struct Batch<'a> {
    pub first: usize,
    pub memories: &'a mut [Memory],
    pub slates: &'a mut [Slate],
}

impl<'a> Batch<'a> {
    pub fn all(
        memories: &'a mut [Memory],
        slates: &'a mut [Slate],
    ) -> impl ExactSizeIterator<Item = Self> {
        Self { first: 0, memories, slates }.cut(BATCH)
    }

    #[inline(always)]
    pub fn runs(&mut self) -> impl Iterator<Item = Batch<'_>> {
        Batch { first: self.first, memories: self.memories, slates: self.slates }.cut(RUN)
    }

    #[inline(always)]
    fn cut(self, len: usize) -> impl ExactSizeIterator<Item = Self> {
        let pieces = self.memories.chunks_mut(len).zip(self.slates.chunks_mut(len)).enumerate();
        pieces.map(move |(i, (memories, slates))| Self {
            first: self.first + i * len,
            memories,
            slates,
        })
    }

    #[inline(always)]
    pub fn each(
        &mut self,
        world: &World<'_>,
        mut work: impl FnMut(&Body<'_>, &mut Memory, &mut Slate),
    ) {
        let own = self.memories.iter_mut().zip(self.slates.iter_mut());
        for (body, (memory, slate)) in world.bodies.iter_from(self.first).zip(own) {
            work(&body, memory, slate);
        }
    }

    /// The same, with one of `items` for each.
    #[inline(always)]
    pub fn each_with<T>(
        &mut self,
        world: &World<'_>,
        items: impl IntoIterator<Item = T>,
        mut work: impl FnMut(&Body<'_>, &mut Memory, &mut Slate, T),
    ) {
        let own = self.memories.iter_mut().zip(self.slates.iter_mut()).zip(items);
        for (body, ((memory, slate), item)) in world.bodies.iter_from(self.first).zip(own) {
            work(&body, memory, slate, item);
        }
    }
}
