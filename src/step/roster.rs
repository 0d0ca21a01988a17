//! Who is present, and where each one's records are.
//!
//! An agent has two indices. Its *input* is its place in the list that the game gave. Its own index,
//! which all phases go by, is that of its records. No result depends on either, so records can stay
//! put as the list changes, and [be kept](super::locality) near those of the agent's neighbours.

use crate::math::clone_by_field;
use crate::types::NOBODY;
use alloc::sync::Arc;
use alloc::vec::Vec;
use hashbrown::{HashTable, hash_table::Entry};

#[derive(Debug, Default)]
pub(crate) struct Roster {
    /// By agent. Shared with the neighbour index.
    pub ids: Arc<Vec<u64>>,
    /// The input of each agent, and the agent of each input.
    pub inputs: Vec<u32>,
    pub agents: Vec<u32>,
    /// The inputs, by id.
    table: HashTable<u32>,
}
clone_by_field!(Roster { ids, inputs, agents, table });

#[inline(always)]
fn hash(id: u64) -> u64 {
    // Engines keep a generation in the high half of an id, so both halves must reach every bit.
    let spread = (id ^ id >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    spread ^ spread >> 32
}

impl Roster {
    /// One in which each agent's index is its input. The error is an id that appears twice.
    pub fn new(ids: Vec<u64>) -> Result<Self, u64> {
        let (mut table, rehash) =
            (HashTable::with_capacity(ids.len()), |&i: &u32| hash(ids[i as usize]));
        for (input, &id) in (0..).zip(&ids) {
            match table.entry(hash(id), |&other| ids[other as usize] == id, rehash) {
                Entry::Vacant(vacant) => vacant.insert(input),
                Entry::Occupied(_) => return Err(id),
            };
        }
        let agents: Vec<u32> = (0..ids.len() as u32).collect();
        Ok(Self { ids: Arc::new(ids), inputs: agents.clone(), agents, table })
    }

    #[inline]
    pub fn input_of(&self, id: u64) -> Option<usize> {
        let is_it = |&input: &u32| self.ids[self.agents[input as usize] as usize] == id;
        self.table.find(hash(id), is_it).map(|&input| input as usize)
    }

    #[inline]
    pub fn index_of(&self, id: u64) -> Option<usize> {
        Some(self.agents[self.input_of(id)?] as usize)
    }

    /// For a [new](Self::new) roster: gives each agent the index that it had in the `old` one, if that
    /// is still in range. Returns the input that each old agent has now, or [`NOBODY`].
    pub fn follow(&mut self, old: &Self) -> Vec<u32> {
        let input_of = |&id: &u64| self.input_of(id).map_or(NOBODY, |input| input as u32);
        let successors: Vec<u32> = old.ids.iter().map(input_of).collect();
        let Self { ids, inputs, agents, .. } = self;
        inputs.fill(NOBODY);
        agents.fill(NOBODY);
        for (agent, (own, &input)) in (0..).zip(inputs.iter_mut().zip(&successors)) {
            if input != NOBODY {
                (*own, agents[input as usize]) = (input, agent);
            }
        }
        let vacant = (0..).zip(&mut *inputs).filter(|(_, input)| **input == NOBODY);
        let homeless = (0..).zip(agents).filter(|(_, agent)| **agent == NOBODY);
        for ((agent, its_input), (input, its_agent)) in vacant.zip(homeless) {
            (*its_input, *its_agent) = (input, agent);
        }
        *ids = Arc::new(inputs.iter().map(|&input| ids[input as usize]).collect());
        successors
    }

    /// Has two agents trade indices.
    pub fn swap(&mut self, a: usize, b: usize) {
        Arc::make_mut(&mut self.ids).swap(a, b);
        self.inputs.swap(a, b);
        self.agents.swap(self.inputs[a] as usize, self.inputs[b] as usize);
    }
}
