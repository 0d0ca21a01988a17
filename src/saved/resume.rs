//! The resume section of a snapshot: all the state that a bit-identical future needs.
//!
//! It holds the step's own types, so only the [`REVISION`] that wrote it can read it. Any other
//! revision drops the section, and agents work its contents out again.

use super::durable::is_sound;
use crate::goal::{Memory, chase::Breaches};
use crate::level::Level;
use crate::route::{Corridor, SavedRoutes};
use crate::step::State;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// A hash of the moves and the saved bytes of the golden run. A test keeps it current, so it
/// changes whenever the simulation or a type in this section does.
pub(super) const REVISION: &[u8; 16] = include_bytes!("revision.txt");

/// Agents are in the order of the durable section.
#[derive(Serialize, Deserialize)]
pub(super) struct Resume {
    memories: Vec<Memory>,
    corridors: Vec<Corridor>,
    routes: SavedRoutes,
    breaches: Breaches,
    widest: f32,
}

impl Resume {
    pub fn of(state: &State, level: &Level, order: &[usize]) -> Self {
        // The pattern has no `..`, so a new field does not compile until it is saved or ignored
        // here.
        let State {
            memories,
            corridors,
            routes,
            breaches,
            widest,
            roster: _,
            leaders: _,
            tick: _,
            clock: _,
            last_dt: _,
        } = state;
        Self {
            memories: order.iter().map(|&agent| memories[agent]).collect(),
            corridors: order.iter().filter_map(|&agent| corridors.get(agent).copied()).collect(),
            routes: SavedRoutes::of(routes, level),
            breaches: breaches.clone(),
            widest: *widest,
        }
    }

    /// Adds this section to a state read from the durable one, unless the two do not match.
    pub fn apply(self, state: &mut State, level: &Level) {
        let count = state.memories.len();
        if self.memories.len() == count
            && [0, count].contains(&self.corridors.len())
            && self.memories.iter().all(is_sound)
            && self.corridors.iter().all(Corridor::is_sound)
            && let Some(routes) = self.routes.load(level)
        {
            (state.memories, state.corridors) = (self.memories, self.corridors);
            (state.routes, state.breaches, state.widest) = (routes, self.breaches, self.widest);
        }
    }
}
