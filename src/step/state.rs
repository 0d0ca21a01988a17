//! What the library remembers from step to step.

use super::roster::Roster;
use crate::goal::{
    Intent, Memory, Pose,
    chase::{Assignment, Breaches},
};
use crate::math::{clone_by_field, set_len};
use crate::route::Corridor;
use crate::route::Routes;
use crate::types::NOBODY;
use alloc::vec::Vec;
use glam::Vec3;
use nonmax::NonMaxU32;

#[derive(Debug, Default)]
pub(crate) struct State {
    pub roster: Roster,
    /// These three are by agent.
    pub poses: Vec<Pose>,
    /// Those last returned. Within a step, those with which it began.
    pub velocities: Vec<Vec3>,
    pub memories: Vec<Memory>,
    /// See [`World::carried`](crate::goal::World::carried).
    pub carried: Vec<Vec3>,
    /// By agent. `decide` writes them, and `route` and `steer` refine them. They last for
    /// as long as an agent coasts.
    pub intents: Vec<Intent>,
    /// By agent. Empty when there is no level or navigator.
    pub corridors: Vec<Corridor>,
    /// By agent. Empty when no chaser takes slots.
    pub assignments: Vec<Assignment>,
    pub routes: Routes,
    pub breaches: Breaches,
    /// The sorted `(group key, leader id)` of each herd that has a leader.
    pub leaders: Vec<(u64, u64)>,
    /// Steps taken.
    pub tick: u64,
    /// Seconds gone by.
    pub clock: f64,
    pub last_dt: f32,
    /// The seconds of that for which solid agents did not move, because it was a lag frame.
    pub lost: f32,
    /// The largest radius in the last step.
    pub widest: f32,
    /// How far the sweep of thinking has got, from 0 to 1.
    pub hand: f32,
    /// The same for [`tidy`](super::locality::tidy), as an ordinal. It changes no result.
    pub tidied: usize,
}
clone_by_field!(State {
    roster,
    poses,
    velocities,
    memories,
    carried,
    intents,
    corridors,
    assignments,
    routes,
    breaches,
    leaders,
    tick,
    clock,
    last_dt,
    lost,
    widest,
    hand,
    tidied
});

impl State {
    /// Takes on a [new](Roster::new) roster, and returns the old one. Those who are in both keep
    /// their records.
    pub fn enrol(&mut self, mut roster: Roster) -> Roster {
        let successors = roster.follow(&self.roster);
        let (count, old) = (roster.ids.len(), core::mem::replace(&mut self.roster, roster));
        self.set_len(count.max(successors.len()));
        for (intent, pose) in self.intents.iter_mut().zip(&mut self.poses) {
            if let Some(target) = intent.target {
                intent.target =
                    NonMaxU32::new(successors[old.agents[target.get() as usize] as usize]);
                if intent.target.is_none() {
                    pose.thought.next_in = 0.0;
                }
            }
        }
        for (agent, &input) in successors.iter().enumerate() {
            if input == NOBODY {
                self.forget(agent);
            } else if agent >= count {
                self.swap_records(agent, self.roster.agents[input as usize] as usize);
            }
        }
        self.set_len(count);
        old
    }

    /// Visits each list that is by agent and in use.
    #[inline(always)]
    fn each_list(&mut self, visit: impl Fn(&mut dyn ByAgent)) {
        // With no `..`, a new field does not compile until it is listed.
        let Self {
            poses,
            velocities,
            memories,
            intents,
            carried,
            corridors,
            assignments,
            roster: _,
            routes: _,
            breaches: _,
            leaders: _,
            tick: _,
            clock: _,
            last_dt: _,
            lost: _,
            widest: _,
            hand: _,
            tidied: _,
        } = self;
        let always: [&mut dyn ByAgent; _] = [poses, velocities, memories, intents];
        let at_need: [&mut dyn ByAgent; _] = [carried, corridors, assignments];
        always.into_iter().for_each(&visit);
        at_need.into_iter().filter(|list| !list.is_empty()).for_each(&visit);
    }

    fn set_len(&mut self, count: usize) {
        self.each_list(|list| list.set_len(count));
    }

    pub(super) fn swap_records(&mut self, a: usize, b: usize) {
        self.each_list(|list| list.swap(a, b));
    }

    /// Blanks all of an agent's records. Which newcomer gets them is chance, so nothing may be left.
    pub fn forget(&mut self, agent: usize) {
        self.each_list(|list| list.blank(agent));
    }
}

/// A list with one record for each agent.
trait ByAgent {
    fn is_empty(&self) -> bool;
    fn set_len(&mut self, count: usize);
    fn swap(&mut self, a: usize, b: usize);
    fn blank(&mut self, agent: usize);
}

impl<T: Clone + Default> ByAgent for Vec<T> {
    fn is_empty(&self) -> bool {
        self[..].is_empty()
    }

    fn set_len(&mut self, count: usize) {
        set_len(self, count, T::default());
    }

    fn swap(&mut self, a: usize, b: usize) {
        self[..].swap(a, b);
    }

    fn blank(&mut self, agent: usize) {
        self[agent] = T::default();
    }
}
