//! The steer phase: turns each intent into a preferred velocity, by arrival, sleep and fear.

use super::arrival::measure_discs;
use super::batch::Batch;
use super::census::Census;
use super::travel::{bearings_of, travel};
use crate::crowd::Discs;
use crate::goal::escape::{Alarm, Escape};
use crate::goal::fear::take_fright;
use crate::goal::{Intent, Memory, World};
use crate::level::CollisionPlane;
use crate::math::wide::{LANES, with_simd};
use crate::math::{set_len, threads};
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
    /// By agent of a batch, and current for those who think.
    bearings: Vec<[f32; 4]>,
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
                take_bearings(world, &batch, bearings);
                let first = batch.first;
                batch.think(
                    world,
                    #[inline(always)]
                    |world, body, memory, intent| {
                        // A flocker neither arrives nor detours, and steers from its last heading.
                        if !body.goal.flocks() {
                            let bearing = bearings[body.agent - first];
                            let bearing = (Vec3::from_slice(&bearing), bearing[3]);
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

#[inline(never)]
fn take_bearings(world: &World<'_>, batch: &Batch<'_>, bearings: &mut Vec<[f32; 4]>) {
    let (bodies, first) = (world.bodies, batch.first);
    set_len(bearings, batch.intents.len().next_multiple_of(LANES), [0.0; 4]);
    let agents = bodies.locations[first..].chunks(LANES).zip(batch.intents.chunks(LANES));
    let eights = agents.zip(&bodies.thinkers[first / LANES..]).zip(bearings.as_chunks_mut().0);
    with_simd!(world.simd, simd => for (((locations, intents), &thinkers), bearings) in eights {
        if thinkers != 0 {
            *bearings = bearings_of(simd, bodies.profiles, locations, intents);
        }
    })
}
