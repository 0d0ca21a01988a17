//! The steer phase: turns each intent into a preferred velocity, by arrival, sleep and fear.

use super::arrival::measure_discs;
use super::batch::Batch;
use super::census::Census;
use super::cruise::cruise;
use super::travel::{bearings_of, travel};
use crate::crowd::Discs;
use crate::goal::escape::{Alarm, Escape};
use crate::goal::fear::take_fright;
use crate::goal::{Intent, Memory, World};
use crate::level::CollisionPlane;
use crate::math::set_len;
use crate::math::threads::{self, BATCH};
use crate::math::wide::{LANES, with_simd};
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
    /// By agent of a batch, and current for those who travel.
    bearings: Vec<[f32; 4]>,
    planes: Vec<CollisionPlane>,
}

impl Steerer {
    /// `travellers` has a bit for each agent that thinks, and has not cruised yet.
    pub fn run(
        &mut self,
        world: &World<'_>,
        census: &Census,
        alarms: &[Alarm],
        memories: &mut [Memory],
        intents: &mut [Intent],
        travellers: &mut [u8],
    ) {
        let gatherers = if census.gatherers { &*memories } else { &[] };
        measure_discs(&mut self.discs, world, gatherers, intents);
        // The passes before and after this one go forward, so both ends are still in the cache.
        let steer = |(mut batch, travellers): (Batch<'_>, &mut [u8]),
                     Scratch { bearings, planes }: &mut Scratch| {
            if census.travellers {
                if !world.ground.is_open() {
                    cruise(world, &mut batch, travellers);
                }
                // In one loop, all the rest would wait for each agent's root and division.
                take_bearings(world, &batch, travellers, bearings);
                let first = batch.first;
                batch.think_among(
                    world,
                    travellers,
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
        let jobs = Batch::all(memories, intents).zip(travellers.chunks_mut(BATCH / LANES));
        threads::relay(jobs.rev(), &mut self.scratches, steer, |(), _| {});
    }
}

#[inline(never)]
fn take_bearings(
    world: &World<'_>,
    batch: &Batch<'_>,
    travellers: &[u8],
    bearings: &mut Vec<[f32; 4]>,
) {
    let (bodies, first) = (world.bodies, batch.first);
    set_len(bearings, batch.intents.len().next_multiple_of(LANES), [0.0; 4]);
    let agents = bodies.locations[first..].chunks(LANES).zip(batch.intents.chunks(LANES));
    let eights = agents.zip(travellers).zip(bearings.as_chunks_mut().0);
    with_simd!(world.simd, simd => for (((locations, intents), &travellers), bearings) in eights {
        if travellers != 0 {
            *bearings = bearings_of(simd, bodies.profiles, locations, intents);
        }
    })
}
