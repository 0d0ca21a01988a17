//! The steer phase: turns each intent into a preferred velocity, by arrival, sleep and fear.

use super::arrival::measure_discs;
use super::batch::Batch;
use super::census::Census;
use super::travel::{bearing, travel};
use crate::crowd::Discs;
use crate::goal::escape::{Alarm, Escape};
use crate::goal::fear::take_fright;
use crate::goal::{Intent, Memory, World};
use crate::level::CollisionPlane;
use crate::math::threads;
use alloc::vec::Vec;
use glam::Vec3;

#[derive(Default)]
pub(super) struct Steerer {
    discs: Discs,
    /// Scratch for each thread.
    scratches: Vec<Scratch>,
}

#[derive(Default)]
struct Scratch {
    /// Of those in a batch who think.
    bearings: Vec<(Vec3, f32)>,
    planes: Vec<CollisionPlane>,
}

impl Steerer {
    pub fn run(
        &mut self,
        world: &World<'_>,
        census: &Census,
        alarms: &[Alarm],
        memories: &mut [Memory],
        intents: &mut [Intent],
    ) {
        let gatherers = if census.gatherers { &*memories } else { &[] };
        measure_discs(&mut self.discs, world, gatherers, intents);
        // The passes before and after this one go forward, so both ends are still in the cache.
        let steer = |mut batch: Batch<'_>, Scratch { bearings, planes }: &mut Scratch| {
            if census.travellers {
                // In one loop, all the rest would wait for each agent's root and division.
                bearings.clear();
                batch.visit(
                    world,
                    #[inline(always)]
                    |body, _, intent| bearings.push(bearing(body, intent)),
                );
                let mut bearings = bearings.iter();
                batch.think(
                    world,
                    #[inline(always)]
                    |world, body, memory, intent| {
                        // A flocker neither arrives nor detours, and steers from its last heading.
                        if let Some(&bearing) = bearings.next().filter(|_| !body.goal.flocks()) {
                            travel(world, &self.discs, body, bearing, memory, intent, planes);
                        }
                    },
                );
            }
            if !alarms.is_empty() {
                batch.think(world, |world, body, memory, intent| {
                    memory.escape = Escape::of(&alarms[body.agent]);
                    // A herd takes fright together, in its stampede.
                    if !body.goal.herds() {
                        take_fright(world, body, alarms[body.agent].away, intent);
                    }
                });
            }
        };
        threads::relay(Batch::all(memories, intents).rev(), &mut self.scratches, steer, |(), _| {});
    }
}
