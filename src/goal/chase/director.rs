//! All that is settled for chasers together, before each decides.

use super::assignment::Assignment;
use super::claims::Crowd;
use super::memory::ChaseMemory;
use super::nearest::{Choices, Lookout};
use super::posts;
use super::slots::{AttackSlots, Field};
use super::target::{Targets, may_be_buildings};
use super::tokens::AttackTokens;
use super::vacancies::{self, Vacancies};
use crate::goal::{GoalMemory, Memory, World};
use crate::index::Sorter;
use crate::math::{LEAD, clear_and_trim, fetch_at, set_len, threads};
use alloc::vec::Vec;

/// Agents in one job of reviewing posts, which few of them need in any one step.
const JOB: usize = 4096;

/// Which parts of the work a step has any use for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Chasers {
    pub any: bool,
    pub surround: bool,
    pub take_turns: bool,
    pub choose: bool,
    pub attack_pieces: bool,
}

#[derive(Default)]
pub(crate) struct Director {
    pub(super) targets: Targets,
    pub(super) slots: AttackSlots,
    choices: Choices,
    tokens: AttackTokens,
    vacancies: Vacancies,
    reviewed: Vec<(usize, ChaseMemory)>,
    /// The same for the job that each thread is on.
    jobs: Vec<Vec<(usize, ChaseMemory)>>,
}

impl Director {
    /// Settles each chaser's target.
    pub fn find_targets(
        &mut self,
        world: &World<'_>,
        chasers: Chasers,
        lookout: Lookout,
        memories: &mut [Memory],
    ) {
        let breaches = lookout.breaches;
        self.targets.clear();
        if chasers.choose {
            self.choices.choose(world, lookout, memories);
        }
        let attack_pieces = chasers.attack_pieces || !breaches.is_empty();
        if chasers.choose || attack_pieces || chasers.surround && may_be_buildings(world) {
            self.targets.resolve(world, breaches, |agent| self.choices.chosen[agent]);
        }
    }

    /// Gives out attack tokens, posts and attack slots.
    pub fn assign(
        &mut self,
        field: Field<'_>,
        chasers: Chasers,
        sorter: &mut Sorter,
        memories: &mut [Memory],
        assignments: &mut Vec<Assignment>,
    ) {
        let (targets, Field { world, tree, .. }) = (&self.targets, field);
        if chasers.take_turns {
            self.tokens.assign(world, targets, memories);
        }
        if !chasers.surround {
            return assignments.clear();
        }
        set_len(assignments, memories.len(), Assignment::default());
        // Each reads the others as they were, so the order of the input changes nothing.
        let (crowd, mut neediest) = (Crowd { world, tree, targets, memories, assignments }, None);
        let review = |first: usize, reviewed: &mut Vec<_>| {
            let (thinkers, mut neediest) = (world.bodies.thinkers_among(first..first + JOB), None);
            let thinkers = thinkers.inspect(|body| fetch_at(memories, body.agent + LEAD));
            for body in thinkers.filter(|body| body.scan_due() && body.goal.chases()) {
                if !world.ground.is_open()
                    || memories[body.agent].chase().is_some_and(ChaseMemory::seeks_vacancy)
                {
                    reviewed.extend(posts::review(crowd, &body).map(|chase| (body.agent, chase)));
                }
                let need = vacancies::need(crowd, &body);
                neediest = neediest.max(need.map(|need| (need, world.ids[body.agent], body.agent)));
            }
            neediest
        };
        threads::relay(
            (0..memories.len()).step_by(JOB),
            &mut self.jobs,
            review,
            |need, reviewed| {
                neediest = neediest.max(need);
                self.reviewed.append(reviewed);
            },
        );
        remember(&mut self.reviewed, memories);
        if let Some((.., agent)) = neediest {
            let crowd = Crowd { world, tree, targets, memories, assignments };
            self.vacancies.search(crowd, &world.body(agent), |agent, chase| {
                self.reviewed.push((agent, chase))
            });
            remember(&mut self.reviewed, memories);
        }
        self.slots.assign(field, targets, sorter, memories, assignments);
    }
}

fn remember(changed: &mut Vec<(usize, ChaseMemory)>, memories: &mut [Memory]) {
    for &(agent, chase) in &*changed {
        memories[agent].goal = GoalMemory::Chase(chase);
    }
    clear_and_trim(changed);
}
