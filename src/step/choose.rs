//! The first part of the decide phase: settles what each agent goes after, where that takes a
//! choice. Goals may ask the routes for that, so the level's edits are taken in first.

use super::census::Census;
use super::decide::Decisions;
use super::index::Index;
use super::roster::Roster;
use super::route::Router;
use crate::goal::chase::{Breaches, Lookout};
use crate::goal::{Memory, World, any_goal};
use crate::index::Sorter;
use crate::route::{Corridor, Routes};

/// The parts of the state that choosing reads or changes.
pub(super) struct Choosing<'a> {
    pub roster: &'a Roster,
    pub memories: &'a mut [Memory],
    pub corridors: &'a mut [Corridor],
    pub routes: &'a mut Routes,
    pub breaches: &'a mut Breaches,
}

impl Choosing<'_> {
    pub fn run(
        self,
        world: &World<'_>,
        census: &Census,
        index: Index<'_>,
        sorter: &mut Sorter,
        router: &mut Router,
        decisions: &mut Decisions,
    ) {
        let Self { roster, memories, corridors, routes, breaches } = self;
        router.begin(world, routes, corridors, memories, |mut adviser, corridors, memories| {
            let index_of = &|id| roster.index_of(id);
            if census.goal_sets {
                any_goal::choose(world, index.agents, adviser.as_deref_mut(), memories);
            }
            breaches.update(
                world,
                index.agents,
                index_of,
                adviser.as_deref_mut(),
                corridors,
                memories,
            );
            let lookout = Lookout { tree: index.tree, sorter, index_of, adviser, breaches };
            decisions.find_targets(world, census, lookout, memories);
        });
    }
}
