//! What the library remembers from step to step.

use crate::goal::{
    Intent, Memory, Pose,
    chase::{Assignment, Breaches},
};
use crate::math::clone_by_field;
use crate::route::Corridor;
use crate::route::Routes;
use alloc::sync::Arc;
use alloc::vec::Vec;
use hashbrown::HashTable;

#[derive(Debug, Default)]
pub(crate) struct State {
    pub roster: Roster,
    /// These two are in the order of the roster.
    pub poses: Vec<Pose>,
    pub memories: Vec<Memory>,
    /// In the same order. `decide` writes them, and `route` and `steer` refine them. They last for
    /// as long as an agent coasts.
    pub intents: Vec<Intent>,
    /// In the same order. Empty when there is no level or navigator.
    pub corridors: Vec<Corridor>,
    /// In the same order. Empty when no chaser takes slots.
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
    hand
});

impl State {
    pub fn forget(&mut self, agent: usize) {
        (self.poses[agent], self.memories[agent]) = Default::default();
        if let Some(corridor) = self.corridors.get_mut(agent) {
            *corridor = Corridor::default();
        }
    }
}

/// Ids in the order given, and a table from each to its index.
#[derive(Debug, Default)]
pub(crate) struct Roster {
    /// Shared with the neighbour index.
    pub ids: Arc<Vec<u64>>,
    table: HashTable<u32>,
}
clone_by_field!(Roster { ids, table });

#[inline(always)]
fn hash(id: u64) -> u64 {
    // Engines keep a generation in the high half of an id, so both halves must reach every bit.
    let spread = (id ^ id >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    spread ^ spread >> 32
}

impl Roster {
    #[inline]
    pub fn index_of(&self, id: u64) -> Option<usize> {
        self.table
            .find(hash(id), |&index| self.ids[index as usize] == id)
            .map(|&index| index as usize)
    }

    /// Takes `ids`, and returns those that it had. The error is an id that appears twice, and then
    /// nothing changes.
    pub fn replace(&mut self, ids: &[u64]) -> Result<Arc<Vec<u64>>, u64> {
        let old = core::mem::replace(&mut self.ids, Arc::new(ids.to_vec()));
        if let Err(twice) = self.fill_table() {
            self.ids = old;
            return self.fill_table().and(Err(twice));
        }
        Ok(old)
    }

    fn fill_table(&mut self) -> Result<(), u64> {
        let Self { ids, table } = self;
        let rehash = |&index: &u32| hash(ids[index as usize]);
        table.clear();
        table.reserve(ids.len(), rehash);
        for (index, &id) in ids.iter().enumerate() {
            match table.entry(hash(id), |&other| ids[other as usize] == id, rehash) {
                hashbrown::hash_table::Entry::Vacant(vacant) => vacant.insert(index as u32),
                hashbrown::hash_table::Entry::Occupied(_) => return Err(id),
            };
        }
        Ok(())
    }
}
