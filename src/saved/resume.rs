//! The resume section of a snapshot: all the state that a bit-identical future needs.
//!
//! It holds the step's own types, so only the [`REVISION`] that wrote it can read it. Any other
//! revision drops the section, and agents work its contents out again.

use super::durable::are_sound;
use crate::goal::{
    Intent, Memory, Pose,
    chase::{Assignment, Breaches},
};
use crate::level::Level;
use crate::route::{Corridor, SavedRoutes};
use crate::step::State;
use alloc::vec::Vec;
use nonmax::NonMaxU32;
use serde::{Deserialize, Serialize};

/// A hash of the moves and the saved bytes of the golden run. A test keeps it current, so it
/// changes whenever the simulation or a type in this section does.
pub(super) const REVISION: &[u8; 16] = include_bytes!("revision.txt");

/// Agents are in the order of the durable section.
#[derive(Serialize, Deserialize)]
pub(super) struct Resume {
    poses: Vec<Pose>,
    memories: Vec<Memory>,
    /// Of each agent that may coast, in order, with the id of its target.
    intents: Vec<(Intent, Option<u64>)>,
    corridors: Vec<Corridor>,
    assignments: Vec<Assignment>,
    routes: SavedRoutes,
    breaches: Breaches,
    widest: f32,
    hand: f32,
    lost: f32,
}

impl Resume {
    pub fn of(state: &State, level: &Level, order: &[usize]) -> Self {
        // The pattern has no `..`, so a new field does not compile until it is saved or ignored
        // here.
        let State {
            poses,
            memories,
            intents,
            corridors,
            assignments,
            routes,
            breaches,
            widest,
            hand,
            lost,
            roster,
            velocities: _,
            carried: _,
            leaders: _,
            tidied: _,
            tick: _,
            clock: _,
            last_dt: _,
        } = state;
        let coasters = order.iter().filter(|&&agent| may_coast(&poses[agent]));
        let with_target = |intent: Intent| {
            (
                intent,
                intent
                    .target
                    .map(|target| roster.ids[roster.agents[target.get() as usize] as usize]),
            )
        };
        Self {
            intents: coasters.map(|&agent| with_target(intents[agent])).collect(),
            poses: order.iter().map(|&agent| poses[agent]).collect(),
            memories: order.iter().map(|&agent| memories[agent]).collect(),
            corridors: order.iter().filter_map(|&agent| corridors.get(agent).copied()).collect(),
            assignments: order
                .iter()
                .filter_map(|&agent| assignments.get(agent).copied())
                .collect(),
            routes: SavedRoutes::of(routes, level),
            breaches: breaches.clone(),
            widest: *widest,
            hand: *hand,
            lost: *lost,
        }
    }

    /// Adds this section to a state read from the durable one, unless the two do not match.
    pub fn apply(self, state: &mut State, level: &Level) {
        let count = state.memories.len();
        if self.memories.len() == count
            && [0, count].contains(&self.corridors.len())
            && [0, count].contains(&self.assignments.len())
            && self.poses.len() == count
            && are_sound(&self.poses)
            && self.poses.iter().filter(|pose| may_coast(pose)).count() == self.intents.len()
            && (0.0..=state.last_dt).contains(&self.lost)
            && self.corridors.iter().all(Corridor::is_sound)
            && let Some(routes) = self.routes.load(level)
        {
            state.assignments = self.assignments;
            let coasters = (0..count).filter(|&agent| may_coast(&self.poses[agent]));
            for (agent, (intent, target)) in coasters.zip(self.intents) {
                let target =
                    target.and_then(|id| NonMaxU32::new(state.roster.input_of(id)? as u32));
                state.intents[agent] = Intent { target, ..intent };
            }
            state.poses = self.poses;
            (state.memories, state.corridors, state.hand, state.lost) =
                (self.memories, self.corridors, self.hand, self.lost);
            (state.routes, state.breaches, state.widest) = (routes, self.breaches, self.widest);
        }
    }
}

fn may_coast(pose: &Pose) -> bool {
    pose.thought.next_in > 0.0
}
