//! Cuts the per-agent arrays into jobs, and jobs into short runs.

use crate::goal::{Intent, Memory, World};
use crate::math::fetch_ahead;
use crate::math::threads::BATCH;
use crate::math::wide::set_bits;
use crate::types::{Bodies, Body};
use core::ops::Range;

/// Agents in a run: few enough to stay in the first-level cache. A processor overlaps one agent's
/// square roots and divisions with the next agent's only if the loop body is short, so several
/// short loops over a run are much faster than one long one.
pub(super) const RUN: usize = 32;
/// How many thinkers ahead their records are prefetched.
const AHEAD: usize = 8;

/// Prefetches the records of the agent [`RUN`] places further on.
#[inline(always)]
pub(super) fn fetch_next(memory: &Memory, intent: &Intent) {
    fetch_ahead(memory, RUN);
    fetch_ahead(intent, RUN);
}

/// The consecutive agents of one job.
pub(super) struct Batch<'a> {
    pub first: usize,
    pub memories: &'a mut [Memory],
    pub intents: &'a mut [Intent],
}

/// At most [`RUN`] consecutive agents.
pub(super) struct Run<'a> {
    bodies: Bodies<'a>,
    first: usize,
    memories: &'a mut [Memory],
    intents: &'a mut [Intent],
}

/// The agents of a batch that think in this step.
pub(super) struct Thinkers<'a> {
    world: &'a World<'a>,
    batch: Batch<'a>,
    /// Their places in the batch. Only the first `count` are set.
    places: [u16; BATCH + AHEAD],
    count: usize,
}

impl<'a> Batch<'a> {
    pub fn all(
        memories: &'a mut [Memory],
        intents: &'a mut [Intent],
    ) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator {
        let batches = memories.chunks_mut(BATCH).zip(intents.chunks_mut(BATCH)).enumerate();
        batches.map(|(i, (memories, intents))| Self { first: i * BATCH, memories, intents })
    }

    /// Calls `work` on each run, with the run's range within the batch.
    #[inline(always)]
    pub fn for_each_run(
        &mut self,
        world: &World<'_>,
        mut work: impl FnMut(&mut Run<'_>, Range<usize>),
    ) {
        let runs = self.memories.chunks_mut(RUN).zip(self.intents.chunks_mut(RUN));
        for (start, (memories, intents)) in (0..).step_by(RUN).zip(runs) {
            let (first, range) = (self.first + start, start..start + memories.len());
            work(&mut Run { bodies: world.bodies, first, memories, intents }, range);
        }
    }

    #[inline(always)]
    pub fn thinkers(self, world: &'a World<'a>) -> Thinkers<'a> {
        let (mut places, mut count) = ([0; BATCH + AHEAD], 0);
        let locations = &world.bodies.locations[self.first..][..self.memories.len()];
        // Without a branch, which would be mispredicted for every other agent.
        for (place, location) in (0..).zip(locations) {
            places[count] = place;
            count += usize::from(!location.coasts());
        }
        Thinkers { world, batch: self, places, count }
    }
}

impl Thinkers<'_> {
    /// Prefetches their `items`, of which the batch has one for each agent.
    #[inline(always)]
    pub fn fetch<T>(&self, items: &[T]) {
        self.places[..self.count]
            .iter()
            .for_each(|&place| fetch_ahead(&items[usize::from(place)], 0));
    }

    /// `work` gets the world as each one sees it: as if the game had stepped only when it thought.
    /// Goals hold at any frame rate, so they need not know.
    #[inline(always)]
    pub fn each(&mut self, mut work: impl FnMut(&World<'_>, &Body<'_>, &mut Memory, &mut Intent)) {
        let Batch { first, memories, intents } = &mut self.batch;
        let mut own = *self.world;
        for places in self.places[..self.count + AHEAD].windows(AHEAD + 1) {
            let [place, later] = [places[0], places[AHEAD]].map(usize::from);
            fetch_ahead(&memories[later], 0);
            fetch_ahead(&intents[later], 0);
            let (body, memory) = (&self.world.body(*first + place), &mut memories[place]);
            own.dt = self.world.dt + memory.thought.coasted * f32::from(self.world.dt > 0.0);
            own.last_dt = self.world.last_dt + memory.thought.coasted;
            work(&own, body, memory, &mut intents[place]);
        }
    }
}

impl Run<'_> {
    #[inline(always)]
    pub fn each(&mut self, mut work: impl FnMut(&Body<'_>, &mut Memory, &mut Intent)) {
        self.each_with(
            &mut [(); RUN],
            #[inline(always)]
            |body, memory, intent, ()| work(body, memory, intent),
        );
    }

    /// As [`Self::each_with`], for those that do not coast.
    #[inline(always)]
    pub fn each_thinker<T>(
        &mut self,
        items: &mut [T],
        mut work: impl FnMut(&Body<'_>, &mut Memory, &mut Intent, &mut T),
    ) {
        let mut thinkers = 0;
        for location in self.bodies.locations[self.first..][..self.memories.len()].iter().rev() {
            thinkers = thinkers << 1 | u64::from(!location.coasts());
        }
        for i in set_bits(thinkers) {
            let body = &self.bodies.at(self.first + i);
            work(body, &mut self.memories[i], &mut self.intents[i], &mut items[i]);
        }
    }

    /// As [`Self::each`], with one of `items` for each.
    #[inline(always)]
    pub fn each_with<T>(
        &mut self,
        items: &mut [T],
        mut work: impl FnMut(&Body<'_>, &mut Memory, &mut Intent, &mut T),
    ) {
        let own = self.memories.iter_mut().zip(&mut *self.intents).zip(items);
        for (body, ((memory, intent), item)) in self.bodies.iter_from(self.first).zip(own) {
            work(&body, memory, intent, item);
        }
    }
}
