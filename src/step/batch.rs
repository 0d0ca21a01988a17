//! Cuts the per-agent arrays into jobs.

use crate::goal::{Intent, Memory, World};
use crate::math::fetch_at;
use crate::math::threads::BATCH;
use crate::math::wide::{LANES, members};
use crate::types::Body;

/// How many agents ahead their records are prefetched.
pub(super) const LEAD: usize = 40;
/// The same for thinkers, which lie farther apart and take longer.
const AHEAD: usize = 12;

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
    places: Places,
}

/// Places in a batch.
pub(super) struct Places {
    /// Only the first `count` count. Those just after are valid too.
    list: [u16; BATCH + AHEAD],
    count: usize,
}

impl Places {
    /// Those that have a bit in `set`.
    #[inline(always)]
    pub fn of(set: &[u8]) -> Self {
        let (mut list, mut count) = ([0; _], 0);
        for place in members(set) {
            list[count] = place as u16;
            count += 1;
        }
        Self { list, count }
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = usize> {
        self.list[..self.count].iter().map(|&place| place as usize)
    }

    /// Each, with one whose records are worth prefetching by then.
    #[inline(always)]
    pub fn with_later(&self) -> impl Iterator<Item = (usize, usize)> {
        self.iter().zip(self.list[AHEAD..].iter().map(|&later| later as usize))
    }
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
        let set =
            &world.bodies.thinkers[self.first / LANES..][..self.memories.len().div_ceil(LANES)];
        Thinkers { world, batch: self, places: Places::of(set) }
    }
}

impl Thinkers<'_> {
    /// Prefetches their `items`, of which the batch has one for each agent.
    #[inline(always)]
    pub fn fetch<T>(&self, items: &[T]) {
        self.places.iter().for_each(|place| fetch_at(items, place));
    }

    /// The same for `items` that are in the index's order. `ordinals` has one for every agent.
    #[inline(always)]
    pub fn fetch_ordered<T>(&self, ordinals: &[u32], items: &[T]) {
        let ordinals = &ordinals[self.batch.first..];
        for place in self.places.iter() {
            fetch_at(items, ordinals[place] as usize);
        }
    }

    /// Calls `work` with each one's records.
    #[inline(always)]
    pub fn visit(&mut self, mut work: impl FnMut(&Body<'_>, &mut Memory, &mut Intent)) {
        let (Batch { first, memories, intents }, bodies) = (&mut self.batch, self.world.bodies);
        let intents = &mut intents[..memories.len()];
        for (place, later) in self.places.with_later() {
            fetch_at(memories, later);
            fetch_at(intents, later);
            work(&bodies.at(*first + place), &mut memories[place], &mut intents[place]);
        }
    }

    /// The same, and `work` gets the world with [each one's own times](World::times_after).
    #[inline(always)]
    pub fn each(&mut self, mut work: impl FnMut(&World<'_>, &Body<'_>, &mut Memory, &mut Intent)) {
        let (world, mut own) = (*self.world, *self.world);
        self.fetch(&world.poses[self.batch.first..]);
        self.visit(
            #[inline(always)]
            |body, memory, intent| {
                (own.dt, own.last_dt) = world.times_after(world.pose(body).thought.coasted);
                work(&own, body, memory, intent);
            },
        );
    }
}
