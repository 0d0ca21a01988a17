//! Cuts the per-agent arrays into jobs.

use crate::goal::{Intent, Memory, World};
use crate::math::threads::BATCH;
use crate::math::wide::{LANES, members};
use crate::math::{LEAD, fetch_at};
use crate::types::Body;
use glam::Vec3;

/// The consecutive agents of one job.
pub(super) struct Batch<'a> {
    pub first: usize,
    pub memories: &'a mut [Memory],
    pub intents: &'a mut [Intent],
}

impl<'a> Batch<'a> {
    pub fn all(
        memories: &'a mut [Memory],
        intents: &'a mut [Intent],
    ) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator {
        let batches = memories.chunks_mut(BATCH).zip(intents.chunks_mut(BATCH)).enumerate();
        batches.map(|(i, (memories, intents))| Self { first: i * BATCH, memories, intents })
    }

    /// A bit for each of them that thinks in this step.
    #[inline(always)]
    fn thinkers<'w>(&self, world: &World<'w>) -> &'w [u8] {
        &world.bodies.thinkers[self.first / LANES..][..self.memories.len().div_ceil(LANES)]
    }

    /// Calls `work` with the records of each agent that thinks in this step.
    #[inline(always)]
    pub fn visit(
        &mut self,
        world: &World<'_>,
        work: impl FnMut(&Body<'_>, &mut Memory, &mut Intent),
    ) {
        self.visit_among(world, self.thinkers(world), work);
    }

    /// The same, and `work` gets the world with [each one's own times](World::times_after).
    #[inline(always)]
    pub fn think(
        &mut self,
        world: &World<'_>,
        work: impl FnMut(&World<'_>, &Body<'_>, &mut Memory, &mut Intent),
    ) {
        self.think_among(world, self.thinkers(world), work);
    }

    /// The same for `some` of the [thinkers](Self::thinkers).
    #[inline(always)]
    pub fn think_among(
        &mut self,
        world: &World<'_>,
        some: &[u8],
        mut work: impl FnMut(&World<'_>, &Body<'_>, &mut Memory, &mut Intent),
    ) {
        let (world, mut own) = (&{ *world }, *world);
        self.visit_among(
            world,
            some,
            #[inline(always)]
            |body, memory, intent| {
                (own.dt, own.last_dt) = world.times_after(world.pose(body).thought.coasted);
                work(&own, body, memory, intent);
            },
        );
    }

    #[inline(always)]
    fn visit_among(
        &mut self,
        world: &World<'_>,
        some: &[u8],
        mut work: impl FnMut(&Body<'_>, &mut Memory, &mut Intent),
    ) {
        let (first, count, bodies) = (self.first, self.memories.len(), world.bodies);
        let (memories, intents) = (&mut self.memories[..count], &mut self.intents[..count]);
        let (locations, velocities) = (
            &bodies.locations[first..][..count],
            bodies.velocities.get(first..).unwrap_or_default(),
        );
        for i in members(some) {
            let velocity = velocities.get(i).unwrap_or(&Vec3::ZERO);
            let body = &Body::new(first + i, &locations[i], velocity, bodies.profiles);
            fetch_at(memories, i + LEAD / 4);
            fetch_at(intents, i + LEAD / 4);
            work(body, &mut memories[i], &mut intents[i]);
        }
    }
}
