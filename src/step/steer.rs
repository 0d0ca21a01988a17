//! The steer phase: turns each intent into a preferred velocity, by arrival, sleep and fear.

use super::batch::{Batch, fetch_next};
use super::census::Census;
use super::index::Index;
use crate::goal::escape::{Alarm, Escape};
use crate::goal::fear::take_fright;
use crate::goal::gathering::Gatherings;
use crate::goal::travel::travel;
use crate::goal::{Intent, Memory, World};
use crate::math::threads;

#[derive(Default)]
pub(super) struct Steerer {
    gatherings: Gatherings,
}

impl Steerer {
    pub fn run(
        &mut self,
        world: &World<'_>,
        census: &Census,
        index: Index<'_>,
        alarms: &[Alarm],
        memories: &mut [Memory],
        intents: &mut [Intent],
    ) {
        self.gatherings.clear();
        if census.gatherers {
            self.gatherings.count(world, index.agents, memories, intents);
        }
        // The passes before and after this one go forward, so both ends are still in the cache.
        threads::run_all(Batch::all(memories, intents).rev(), |batch| {
            batch.for_each_run(world, &mut |run, _| {
                run.each(|body, memory, intent| {
                    // A flocker neither arrives nor detours, and steers from its last heading.
                    if !body.goal.flocks() {
                        fetch_next(memory, intent);
                        travel(world, &self.gatherings, body, memory, intent);
                    }
                });
                if !alarms.is_empty() {
                    run.each(|body, memory, intent| {
                        memory.escape = Escape::of(&alarms[body.agent]);
                        // A herd takes fright together, in its stampede.
                        if !body.goal.herds() {
                            take_fright(world, body, alarms[body.agent].away, intent);
                        }
                    });
                }
            });
        });
    }
}
