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
use nonmax::NonMaxU32;

#[derive(Debug, Default)]
pub(crate) struct State {
    pub roster: Roster,
    /// These two are by agent.
    pub poses: Vec<Pose>,
    pub memories: Vec<Memory>,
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
    memories,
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

    fn set_len(&mut self, count: usize) {
        let if_kept = |is_empty: bool| if is_empty { 0 } else { count };
        let [routed, seated] =
            [self.corridors.is_empty(), self.assignments.is_empty()].map(if_kept);
        set_len(&mut self.poses, count, Pose::default());
        set_len(&mut self.memories, count, Memory::default());
        set_len(&mut self.intents, count, Intent::default());
        set_len(&mut self.corridors, routed, Corridor::default());
        set_len(&mut self.assignments, seated, Assignment::default());
    }

    pub(super) fn swap_records(&mut self, a: usize, b: usize) {
        self.poses.swap(a, b);
        self.memories.swap(a, b);
        self.intents.swap(a, b);
        if !self.corridors.is_empty() {
            self.corridors.swap(a, b);
        }
        if !self.assignments.is_empty() {
            self.assignments.swap(a, b);
        }
    }

    /// Blanks all of an agent's records. Which newcomer gets them is chance, so nothing may be left.
    pub fn forget(&mut self, agent: usize) {
        (self.poses[agent], self.memories[agent], self.intents[agent]) = Default::default();
        if let Some(assignment) = self.assignments.get_mut(agent) {
            *assignment = Assignment::default();
        }
        if let Some(corridor) = self.corridors.get_mut(agent) {
            *corridor = Corridor::default();
        }
    }
}
