//! Asks each agent's goal what it wants.

use super::batch::{Batch, Run, fetch_next};
use super::census::Census;
use super::report::resolve;
use super::route::{self, Guide, Router};
use super::state::State;
use crate::goal::companies::Companies;
use crate::goal::fear::take_fright;
use crate::goal::formation::Muster;
use crate::goal::gathering::{self, Gatherings};
use crate::goal::rings::Rings;
use crate::goal::surroundings::fly_round;
use crate::goal::travel::travel;
use crate::goal::turns::Queue;
use crate::goal::{self, Briefing, Intent, Slate, World};
use crate::index::{Sorter, Tree};
use crate::math::threads::{self, BATCH};
use crate::math::{fetch_ahead, set_len};
use crate::types::NOBODY;
use alloc::vec::Vec;
use glam::Vec3;

/// What is shared out among agents before any sets off.
#[derive(Default)]
pub(super) struct Tables {
    queue: Queue,
    rings: Rings,
    muster: Muster,
    companies: Companies,
    gatherings: Gatherings,
    router: Router,
    /// Routes depend on everybody's goal, so among walls all are asked first. Empty in the open.
    routed: Vec<Intent>,
}

/// Agents by slot, and the slot of each, or [`NOBODY`]. Sums over agents go in this order, never the input's.
#[derive(Clone, Copy)]
pub(super) struct Order<'a> {
    pub agents: &'a [u32],
    pub slots: &'a [u32],
}

impl<'a> Order<'a> {
    /// Slots are worked out only if they are `needed`.
    pub fn new(tree: &'a Tree, slots: &'a mut Vec<u32>, count: usize, needed: bool) -> Self {
        let agents = &tree.packets.sources;
        slots.clear();
        if needed {
            set_len(slots, count, NOBODY);
            (0..).zip(agents).for_each(|(slot, &agent)| slots[agent as usize] = slot);
        }
        Self { agents, slots }
    }
}

impl Tables {
    pub fn draw_up<'a>(
        &'a mut self,
        (world, census, alarms): (&World<'_>, &Census, &'a [Vec3]),
        order: Order<'_>,
        state: &mut State,
        slates: &mut [Slate],
        sorter: &mut Sorter,
    ) -> Asker<'a> {
        let State { memories, guides, routes, leaders, .. } = state;
        if census.capped_attackers {
            self.queue.deal(world, memories);
        }
        if census.surrounders {
            self.rings.assign(world, memories, [order.agents, order.slots], sorter, slates);
        }
        if census.formations {
            self.muster.call(world, memories, order.agents);
        }
        self.companies.clear();
        if census.leaders || census.herds && !alarms.is_empty() {
            self.companies.gather(world, memories, alarms, leaders);
        } else {
            leaders.clear();
        }
        let briefing = Briefing { companies: &self.companies, alarms, flockers: census.flockers };

        let (routed, count) =
            (&mut self.routed, if world.ground.is_open() { 0 } else { memories.len() });
        set_len(routed, count, Intent::default());
        set_len(guides, count, Guide::None);
        if world.ground.is_open() {
            routes.forget_all();
        } else {
            let jobs = Batch::all(memories, slates).zip(routed.chunks_mut(BATCH));
            threads::run_all(jobs, |(batch, intents)| {
                batch.for_each_run(world, &mut |run, place| {
                    fetch_ahead(&intents[place.clone()], 1);
                    ask(world, &briefing, run, &mut intents[place]);
                });
            });
            self.router.plan(world, routes, world.route_budget, routed, guides);
            route::follow(world, routed, guides, memories);
        }
        self.gatherings.clear();
        if census.gatherers {
            self.gatherings.count(world, order.agents, |body| {
                gathering::as_member(world, body, &memories[body.agent], routed.get(body.agent))
            });
        }
        Asker { briefing, gatherings: &self.gatherings, routed }
    }
}

/// Works out what any agent wants.
pub(super) struct Asker<'a> {
    briefing: Briefing<'a>,
    gatherings: &'a Gatherings,
    routed: &'a [Intent],
}

impl Asker<'_> {
    /// Sets the intents of a run, and leaves a resolve on each slate.
    pub fn settle(&self, world: &World<'_>, run: &mut Run<'_>, intents: &mut [Intent]) {
        match self.routed.get(run.first..run.first + intents.len()) {
            Some(routed) => {
                intents.copy_from_slice(routed);
                fetch_ahead(routed, 1);
            }
            None => ask(world, &self.briefing, run, intents),
        }
        run.each_with(intents, |body, memory, slate, intent| {
            if !self.routed.is_empty() {
                fetch_next(memory, slate);
            }
            // A flocker neither arrives nor detours, and steers from its last heading.
            if !body.goal.flocks() {
                travel(world, self.gatherings, body, memory, intent);
            }
        });
        if !self.briefing.alarms.is_empty() {
            run.each_with(intents, |body, _, _, intent| {
                // A herd takes fright together, in a way of its own.
                if !body.goal.herds() {
                    take_fright(world, body, self.briefing.alarms[body.agent], intent);
                }
            });
        }
        run.each_with(intents, |body, memory, slate, intent| {
            *slate = Slate::Resolved(resolve(world, body, intent, memory));
        });
    }
}

#[inline(never)]
fn ask(world: &World<'_>, briefing: &Briefing<'_>, run: &mut Run<'_>, intents: &mut [Intent]) {
    if briefing.flockers {
        run.each(|body, memory, slate| goal::flock::take_in(world, body, slate, memory));
    }
    run.each_with(intents, |body, memory, slate, intent| {
        fetch_next(memory, slate);
        goal::intend(world, briefing, body, slate, intent, memory);
    });
    if !world.airspace.is_empty() {
        run.each_with(intents, |body, _, _, intent| fly_round(world, body, intent));
    }
}
