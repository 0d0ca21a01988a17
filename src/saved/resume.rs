//! The resume section of a snapshot: all the state that a bit-identical future needs.
//!
//! It holds the step's own types, so only the [`REVISION`] that wrote it reads it. Any other drops
//! it, which loses nothing that agents cannot work out again.

use super::durable::is_sound;
use crate::goal::Memory;
use crate::route::Routes;
use crate::step::{Guide, State};
use alloc::{borrow::Cow, vec::Vec};
use serde::{Deserialize, Serialize};

/// A hash of the moves and the saved bytes of the golden run. A test keeps it current, so it
/// changes whenever the simulation or a type in this section does.
pub(super) const REVISION: &[u8; 16] = include_bytes!("revision.txt");

/// Agents are in the order of the durable section.
#[derive(Serialize, Deserialize)]
pub(super) struct Resume<'a> {
    memories: Vec<Memory>,
    guides: Vec<Guide>,
    routes: Cow<'a, Routes>,
}

impl<'a> Resume<'a> {
    pub fn of(state: &'a State, order: &[usize]) -> Self {
        // Taken apart in full, so that a new field cannot be left out unnoticed.
        let State {
            memories,
            guides,
            routes,
            roster: _,
            leaders: _,
            tick: _,
            clock: _,
            last_dt: _,
        } = state;
        Self {
            memories: order.iter().map(|&agent| memories[agent]).collect(),
            guides: order.iter().filter_map(|&agent| guides.get(agent).copied()).collect(),
            routes: Cow::Borrowed(routes),
        }
    }

    /// Completes a state from the durable section, unless this does not fit it.
    pub fn apply(self, state: &mut State) {
        let count = state.memories.len();
        if self.memories.len() == count
            && [0, count].contains(&self.guides.len())
            && self.memories.iter().all(is_sound)
            && self.guides.iter().all(Guide::is_sound)
        {
            (state.memories, state.guides) = (self.memories, self.guides);
            state.routes = self.routes.into_owned();
        }
    }
}
