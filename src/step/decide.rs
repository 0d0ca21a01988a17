//! The decide phase: shares out what agents compete for, and asks each goal once for an intent.

use super::batch::{Batch, fetch_next};
use super::census::Census;
use super::index::Index;
use super::sense::Senses;
use crate::goal::chase::{Assignment, AttackSlots, AttackTokens};
use crate::goal::formation::FormationSlots;
use crate::goal::herd::HerdTable;
use crate::goal::surroundings::fly_round;
use crate::goal::{self, Findings, Intent, Memory, World};
use crate::math::{set_len, threads};
use alloc::vec::Vec;
use glam::Vec3;

#[derive(Default)]
pub(super) struct Decisions {
    attack_tokens: AttackTokens,
    attack_slots: AttackSlots,
    /// By agent. Empty if nobody surrounds a target.
    assignments: Vec<Assignment>,
    formation_slots: FormationSlots,
    herds: HerdTable,
}

impl Decisions {
    /// Gives out attack tokens, attack slots and formation slots, and elects herd leaders.
    pub fn assign(
        &mut self,
        world: &World<'_>,
        census: &Census,
        index: Index<'_>,
        alarms: &[Vec3],
        memories: &mut [Memory],
        leaders: &mut Vec<(u64, u64)>,
    ) {
        if census.capped_attackers {
            self.attack_tokens.assign(world, memories);
        }
        self.assignments.clear();
        if census.surrounders {
            set_len(&mut self.assignments, memories.len(), Assignment::default());
            self.attack_slots.assign(
                world,
                memories,
                index.agents,
                index.ordinals,
                &mut self.assignments,
            );
        }
        if census.formations {
            self.formation_slots.assign(world, memories, index.agents);
        }
        self.herds.clear();
        if census.leaders || census.herds && !alarms.is_empty() {
            self.herds.gather(world, memories, alarms, leaders);
        } else {
            leaders.clear();
        }
    }

    pub fn run(
        &self,
        world: &World<'_>,
        census: &Census,
        senses: &Senses,
        memories: &mut [Memory],
        intents: &mut Vec<Intent>,
    ) {
        let Senses { separations, centroids, flock_steers, alarms, .. } = senses;
        let (assignments, herds) = (&self.assignments, &self.herds);
        let found = &Findings { separations, centroids, alarms, assignments, herds };
        set_len(intents, memories.len(), Intent::default());
        threads::run_all(Batch::all(memories, intents), |batch| {
            batch.for_each_run(world, &mut |run, _| {
                if census.flockers {
                    run.each(|body, memory, _| {
                        goal::flock::take_in(world, body, flock_steers, memory)
                    });
                }
                run.each(|body, memory, intent| {
                    fetch_next(memory, intent);
                    goal::decide(world, found, body, memory, intent);
                });
                if !world.airspace.is_empty() {
                    run.each(|body, _, intent| fly_round(world, body, intent));
                }
            });
        });
    }
}
