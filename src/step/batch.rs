//! Cuts the per-agent arrays into jobs.

use crate::goal::{Intent, Memory, World};
use crate::math::threads::BATCH;
use crate::math::{fetch_ahead, set_len};
use crate::types::Body;
use alloc::vec::Vec;

/// How many agents ahead their records are prefetched.
pub(super) const LEAD: usize = 16;
/// The same for thinkers, which lie farther apart and take longer.
const AHEAD: usize = 8;

/// The consecutive agents of one job.
pub(super) struct Batch<'a> {
    pub first: usize,
    pub memories: &'a mut [Memory],
    pub intents: &'a mut [Intent],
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

    /// Replaces `items` with what `make` gives for each agent.
    #[inline(always)]
    pub fn map_into<T: Clone>(
        self,
        world: &World<'_>,
        items: &mut Vec<T>,
        blank: T,
        mut make: impl FnMut(&Body<'_>, &mut Memory, &mut Intent) -> T,
    ) {
        let Self { first, memories, intents } = self;
        set_len(items, memories.len(), blank);
        for (agent, ((memory, intent), item)) in
            (first..).zip(memories.iter_mut().zip(intents).zip(items))
        {
            fetch_ahead(memory, LEAD);
            fetch_ahead(intent, LEAD);
            *item = make(&world.body(agent), memory, intent);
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
