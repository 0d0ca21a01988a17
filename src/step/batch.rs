//! Cuts the per-agent arrays into jobs, and jobs into short runs.

use crate::goal::{Memory, Slate, World};
use crate::math::fetch_ahead;
use crate::math::threads::BATCH;
use crate::types::Body;
use core::ops::Range;

/// Agents in a run: few enough to stay in the first-level cache. A processor overlaps the roots and
/// divisions of one agent with the next only in a short loop, so several of those over a run are
/// much faster than one long one.
pub(super) const RUN: usize = 32;

/// Starts to fetch the records of the agent that has the same place in the next run.
#[inline(always)]
pub(super) fn fetch_next(memory: &Memory, slate: &Slate) {
    fetch_ahead(memory, RUN);
    fetch_ahead(slate, RUN);
}

/// Agents in a row.
pub(super) struct Batch<'a> {
    pub first: usize,
    pub memories: &'a mut [Memory],
    slates: &'a mut [Slate],
}

/// At most [`RUN`] agents in a row.
pub(super) struct Run<'a> {
    pub first: usize,
    pub bodies: &'a [Body<'a>],
    memories: &'a mut [Memory],
    slates: &'a mut [Slate],
}

impl<'a> Batch<'a> {
    pub fn all(
        memories: &'a mut [Memory],
        slates: &'a mut [Slate],
    ) -> impl ExactSizeIterator<Item = Self> {
        let batches = memories.chunks_mut(BATCH).zip(slates.chunks_mut(BATCH)).enumerate();
        batches.map(|(i, (memories, slates))| Self { first: i * BATCH, memories, slates })
    }

    /// Calls `work` on each run, with its place in the batch.
    pub fn for_each_run(self, world: &World<'_>, work: &mut dyn FnMut(&mut Run<'_>, Range<usize>)) {
        let mut bodies = [world.body(self.first); RUN];
        let runs = self.memories.chunks_mut(RUN).zip(self.slates.chunks_mut(RUN));
        for (start, (memories, slates)) in (0..).step_by(RUN).zip(runs) {
            let (first, bodies) = (self.first + start, &mut bodies[..memories.len()]);
            bodies.iter_mut().zip(world.bodies.iter_from(first)).for_each(|(to, body)| *to = body);
            let agents = first..first + bodies.len();
            fetch_ahead(&world.ids[agents.clone()], 1);
            fetch_ahead(&world.bodies.sites[agents.clone()], 1);
            fetch_ahead(&world.bodies.courses[agents], 1);
            work(&mut Run { first, bodies, memories, slates }, start..start + bodies.len());
        }
    }
}

impl Run<'_> {
    #[inline(always)]
    pub fn each(&mut self, mut work: impl FnMut(&Body<'_>, &mut Memory, &mut Slate)) {
        for ((body, memory), slate) in
            self.bodies.iter().zip(&mut *self.memories).zip(&mut *self.slates)
        {
            work(body, memory, slate);
        }
    }

    /// The same, with one of `items` for each.
    #[inline(always)]
    pub fn each_with<T>(
        &mut self,
        items: &mut [T],
        mut work: impl FnMut(&Body<'_>, &mut Memory, &mut Slate, &mut T),
    ) {
        let own = self.memories.iter_mut().zip(&mut *self.slates).zip(items);
        for (body, ((memory, slate), item)) in self.bodies.iter().zip(own) {
            work(body, memory, slate, item);
        }
    }
}
