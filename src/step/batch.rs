//! Cuts the per-agent arrays into jobs.

use crate::goal::{Intent, Memory, World};
use crate::math::fetch;
use crate::math::threads::BATCH;
use crate::types::Body;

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
        self.places[..self.count].iter().for_each(|&place| fetch(&items[usize::from(place)]));
    }

    /// The same for `items` that are in the index's order. `ordinals` has one for every agent.
    #[inline(always)]
    pub fn fetch_ordered<T>(&self, ordinals: &[u32], items: &[T]) {
        let ordinals = &ordinals[self.batch.first..];
        for &place in &self.places[..self.count] {
            if let Some(item) = items.get(ordinals[usize::from(place)] as usize) {
                fetch(item);
            }
        }
    }

    /// `work` gets the world as each one sees it: as if the game had stepped only when it thought.
    /// Goals hold at any frame rate, so they need not know.
    #[inline(always)]
    pub fn each(&mut self, mut work: impl FnMut(&World<'_>, &Body<'_>, &mut Memory, &mut Intent)) {
        let Batch { first, memories, intents } = &mut self.batch;
        let mut own = *self.world;
        let (locations, velocities) =
            (&own.bodies.locations[*first..], &own.bodies.velocities[*first..]);
        for places in self.places[..self.count + AHEAD].windows(AHEAD + 1) {
            let [place, later] = [places[0], places[AHEAD]].map(usize::from);
            fetch(&memories[later]);
            fetch(&intents[later]);
            fetch(&locations[later]);
            fetch(&velocities[later]);
            let (body, memory) = (&self.world.body(*first + place), &mut memories[place]);
            own.dt = self.world.dt + memory.thought.coasted * f32::from(self.world.dt > 0.0);
            own.last_dt = self.world.last_dt + memory.thought.coasted;
            work(&own, body, memory, &mut intents[place]);
        }
    }
}
