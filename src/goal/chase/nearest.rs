//! Chooses a target for each chaser whose goal is `chase_nearest`.

use crate::goal::{GoalMemory, Memory, World};
use crate::index::{Sorter, Subset, Tree};
use crate::math::set_len;
use crate::types::{Body, Goal, NOBODY};
use alloc::vec::Vec;

/// The nearest centres that are weighed. One may be the chaser's own, and a large body's surface
/// may be nearer than a small one's.
const CANDIDATES: usize = 3;
/// A chaser leaves its target only for one within this share of the distance, less [`LOYALTY`].
const MUCH_NEARER: f32 = 0.8;
/// In its own radii.
const LOYALTY: f32 = 0.5;

#[derive(Default)]
pub(super) struct Choices {
    /// By agent: the index of its target, or [`NOBODY`]. Current only for those that choose.
    pub chosen: Vec<u32>,
    /// The layers and the index of each chaser that looks round in this step.
    due: Vec<(u32, u32)>,
    subset: Subset,
}

impl Choices {
    /// A chaser looks round at each scan, and as soon as its target has gone. `index_of` finds an id.
    pub fn choose(
        &mut self,
        world: &World<'_>,
        everyone: &Tree,
        sorter: &mut Sorter,
        index_of: impl Fn(u64) -> Option<usize>,
        memories: &mut [Memory],
    ) {
        set_len(&mut self.chosen, memories.len(), NOBODY);
        self.due.clear();
        let present =
            world.bodies.profiles.iter().fold(0, |layers, profile| layers | profile.layers);
        for (body, memory) in world.bodies.iter_from(0).zip(&*memories) {
            let (Goal::ChaseNearest(layers), GoalMemory::Chase(chase)) = (body.goal, &memory.goal)
            else {
                continue;
            };
            let qualifies = |&agent: &usize| {
                world.body(agent).layers & layers != 0 && world.body(agent).fault.is_none()
            };
            let kept = chase.chosen().and_then(&index_of).filter(qualifies);
            self.chosen[body.agent] = kept.map_or(NOBODY, |agent| agent as u32);
            if body.scan_due || kept.is_none() {
                self.due.push((layers & present, body.agent as u32));
            }
        }
        self.due.sort_unstable();
        for chasers in self.due.chunk_by(|a, b| a.0 == b.0) {
            let layers = chasers[0].0;
            let tree = self.subset.tree_of(everyone, sorter, |agent| {
                (world.body(agent).layers & layers != 0).then_some(0)
            });
            for &(_, agent) in chasers {
                let (body, chosen) =
                    (&world.body(agent as usize), &mut self.chosen[agent as usize]);
                let found = tree.nearest(world.ids, body.position, CANDIDATES);
                let others = found
                    .iter()
                    .filter_map(|&(id, _)| index_of(id))
                    .filter(|&other| other != body.agent);
                let best =
                    others.min_by_key(|&other| crate::math::ordered(gap(world, body, other)));
                let is_better = |&best: &usize| {
                    *chosen == NOBODY
                        || gap(world, body, best)
                            < MUCH_NEARER * gap(world, body, *chosen as usize)
                                - LOYALTY * body.radius
                };
                if let (Some(best), GoalMemory::Chase(chase)) =
                    (best.filter(is_better), &mut memories[body.agent].goal)
                {
                    *chosen = best as u32;
                    chase.choose(world.ids[best]);
                }
            }
        }
    }
}

/// The distance between two surfaces.
fn gap(world: &World<'_>, body: &Body, other: usize) -> f32 {
    let other = world.body(other);
    crate::math::max(
        world.space.offset(body.position, other.position).length() - body.radius - other.radius,
        0.0,
    )
}
