//! The decide phase: shares out what agents compete for, and asks each goal once for an intent.

use super::batch::Batch;
use super::census::Census;
use super::cruise::cruise;
use super::index::Index;
use super::sense::Senses;
use crate::goal::chase::{Assignment, Director, Field, Lookout};
use crate::goal::escape::Alarm;
use crate::goal::flight::{fly_over_ground, fly_round};
use crate::goal::formation::FormationSlots;
use crate::goal::herd::HerdTable;
use crate::goal::{self, Findings, Intent, Memory, World, flock};
use crate::index::Sorter;
use crate::math::refill;
use crate::math::threads::{self, BATCH};
use crate::math::wide::LANES;
use alloc::vec::Vec;

#[derive(Default)]
pub(super) struct Decisions {
    director: Director,
    formation_slots: FormationSlots,
    herds: HerdTable,
    /// Scratch for each thread.
    turns: Vec<flock::Turns>,
    /// A bit for each agent that thinks, and has yet to travel.
    pub travellers: Vec<u8>,
}

impl Decisions {
    /// Chooses each chaser's target.
    pub fn find_targets(
        &mut self,
        world: &World<'_>,
        census: &Census,
        lookout: Lookout,
        memories: &mut [Memory],
    ) {
        self.director.find_targets(world, census.chasers, lookout, memories);
    }

    /// Gives out attack tokens, attack slots and formation slots.
    #[expect(clippy::too_many_arguments)]
    pub fn assign(
        &mut self,
        world: &World<'_>,
        census: &Census,
        index: Index<'_>,
        think_budget: u32,
        sorter: &mut Sorter,
        memories: &mut [Memory],
        assignments: &mut Vec<Assignment>,
    ) {
        let field = Field { world, tree: index.tree, ordinals: index.ordinals, think_budget };
        self.director.assign(field, census.chasers, sorter, memories, assignments);
        if census.formations {
            self.formation_slots.assign(world, memories, index.agents);
        }
    }

    /// Elects each herd's leader, and spreads alarm through it.
    pub fn gather_herds(
        &mut self,
        world: &World<'_>,
        census: &Census,
        alarms: &[Alarm],
        memories: &mut [Memory],
        leaders: &mut Vec<(u64, u64)>,
    ) {
        self.herds.clear();
        if census.leaders || census.herds && !alarms.is_empty() {
            self.herds.gather(world, memories, alarms, leaders);
        } else {
            leaders.clear();
        }
    }

    pub fn run(
        &mut self,
        world: &World<'_>,
        census: &Census,
        senses: &Senses,
        assignments: &[Assignment],
        memories: &mut [Memory],
        intents: &mut [Intent],
    ) {
        let Senses { separations, centroids, flock_steers, alarms, .. } = senses;
        let (director, herds) = (&self.director, &self.herds);
        let found = &Findings { separations, centroids, alarms, director, assignments, herds };

        let decide = |(mut batch, travellers): (Batch<'_>, &mut [u8]), turns: &mut flock::Turns| {
            if census.flockers {
                turns.clear();
                batch.think(
                    world,
                    #[inline(always)]
                    |world, body, memory, _| {
                        if body.goal.flocks() {
                            flock::plan(world, body, flock_steers, memory, turns);
                        }
                    },
                );
                turns.make(world.simd);
            }
            let last_stance = &mut goal::chase::LastStance::default();
            batch.think(
                world,
                #[inline(always)]
                |world, body, memory, intent| {
                    goal::decide(world, found, turns, last_stance, body, memory, intent)
                },
            );
            if !world.airspace.is_empty() {
                batch.think(world, |world, body, _, intent| fly_round(world, body, intent));
            }
            if census.ground_heights {
                batch.think(world, |world, body, _, intent| fly_over_ground(world, body, intent));
            }
            // With no route to bend its way, an agent can set off while its records are at hand.
            if census.travellers && world.ground.is_open() {
                cruise(world, &mut batch, travellers);
            }
        };
        refill(&mut self.travellers, world.bodies.thinkers.iter().copied());
        let jobs = Batch::all(memories, intents).zip(self.travellers.chunks_mut(BATCH / LANES));
        threads::relay(jobs, &mut self.turns, decide, |(), _| {});
    }
}
