//! Chooses a target for each chaser whose goal is `chase_nearest`: the nearest by route.

use super::breach::Breaches;
use crate::goal::{GoalMemory, Memory, World};
use crate::index::{Sorter, Subset, Tree};
use crate::math::{ordered, set_len};
use crate::route::{Adviser, Candidate, Choice, Chooser, GoalKey, Ground};
use crate::types::{Body, Goal, NOBODY};
use alloc::vec::Vec;

/// The nearest centres that are weighed. One may be the chaser's own, and a large body's surface
/// may be nearer than a small one's.
const CANDIDATES: usize = 3;
/// A chaser leaves its target only for one within this share of the distance, less [`LOYALTY`].
const MUCH_NEARER: f32 = 0.8;
/// In its own radii.
const LOYALTY: f32 = 0.5;

/// A navigator is asked about this many of the nearest centres, and a turret looks at as many.
const MOST_ASKED: usize = 8;

/// What chasers find their targets with.
pub(crate) struct Lookout<'a, 'b> {
    pub tree: &'a Tree,
    pub sorter: &'a mut Sorter,
    /// Finds an id.
    pub index_of: &'a dyn Fn(u64) -> Option<usize>,
    pub adviser: Option<&'a mut Adviser<'b>>,
    pub breaches: &'a Breaches,
}

#[derive(Default)]
pub(super) struct Choices {
    /// By agent: the index of its target, or [`NOBODY`]. Current only for those that choose.
    pub chosen: Vec<u32>,
    /// The layers, the id and the index of each chaser that looks round in this step.
    due: Vec<(u32, u64, u32)>,
    subset: Subset,
}

impl Choices {
    /// A chaser looks round at each scan, and as soon as its target has gone.
    pub fn choose(&mut self, world: &World<'_>, lookout: Lookout, memories: &mut [Memory]) {
        let Lookout { tree: everyone, sorter, index_of, mut adviser, .. } = lookout;
        set_len(&mut self.chosen, memories.len(), NOBODY);
        self.due.clear();
        let present =
            world.bodies.profiles.iter().fold(0, |layers, profile| layers | profile.layers);
        for (body, memory) in world.bodies.iter().zip(&*memories) {
            let (Goal::ChaseNearest(layers), GoalMemory::Chase(chase)) = (body.goal, &memory.goal)
            else {
                continue;
            };
            let qualifies = |&agent: &usize| is_on(world, agent, layers);
            let kept = chase.chosen().and_then(index_of).filter(qualifies);
            self.chosen[body.agent] = kept.map_or(NOBODY, |agent| agent as u32);
            if body.scan_due() || kept.is_none() {
                self.due.push((layers & present, world.ids[body.agent], body.agent as u32));
            }
        }
        self.due.sort_unstable();
        for chasers in self.due.chunk_by(|a, b| a.0 == b.0) {
            let layers = chasers[0].0;
            let tree = self.subset.tree_of(everyone, sorter, |agent| {
                (world.body(agent).layers & layers != 0).then_some(0)
            });
            for &(_, _, agent) in chasers {
                let (body, chosen) =
                    (&world.body(agent as usize), &mut self.chosen[agent as usize]);
                let ground = world.ground_for(body);
                let is_turret = body.max_speed == 0.0 && !body.stunned;
                let asks = is_turret || matches!(ground, Ground::Lent(_));
                let count = if asks { MOST_ASKED } else { CANDIDATES };
                let found = tree.nearest(world.ids, body.position, count);
                let others = found
                    .iter()
                    .filter_map(|&(id, _)| index_of(id))
                    .filter(|&other| other != body.agent);
                if is_turret {
                    if let Some(best) = nearest_in_sight(world, body, *chosen, others)
                        && best as u32 != *chosen
                        && let GoalMemory::Chase(chase) = &mut memories[body.agent].goal
                    {
                        *chosen = best as u32;
                        chase.choose(world.ids[best]);
                    }
                    continue;
                }
                let Some(nearest) =
                    others.clone().min_by_key(|&other| ordered(gap(world, body, other)))
                else {
                    continue;
                };
                let choice = match (ground, adviser.as_deref_mut()) {
                    (Ground::Level(_), Some(adviser)) => {
                        by_route(world, body, layers, nearest, adviser)
                    }
                    _ => {
                        let named =
                            others.map(|other| (world.ids[other], world.body(other).position));
                        ground.choose(body.position, body.radius, named)
                    }
                };
                let (best, length) = match choice {
                    Choice::Straight => (nearest, gap(world, body, nearest)),
                    Choice::ByRoute { name, length, .. } => {
                        // The field may have been flooded from an agent that has gone since.
                        let found = index_of(name)
                            .filter(|&other| other != body.agent && is_on(world, other, layers));
                        (found.unwrap_or(nearest), length)
                    }
                    // A guess is not remembered, so it looks round again in the next step.
                    Choice::Pending => {
                        *chosen = if *chosen == NOBODY { nearest as u32 } else { *chosen };
                        continue;
                    }
                };
                let stays = *chosen == best as u32
                    || *chosen != NOBODY
                        && is_nearly_as_near(world, body, *chosen as usize, best, length);
                if !stays && let GoalMemory::Chase(chase) = &mut memories[body.agent].goal {
                    *chosen = best as u32;
                    chase.choose(world.ids[best]);
                }
            }
        }
    }
}

fn is_on(world: &World<'_>, agent: usize, layers: u32) -> bool {
    world.body(agent).layers & layers != 0 && world.body(agent).fault.is_none()
}

/// The choice of a turret, to which routes mean nothing. With none in sight, it is the nearest.
fn nearest_in_sight(
    world: &World<'_>,
    body: &Body,
    current: u32,
    others: impl Iterator<Item = usize>,
) -> Option<usize> {
    let (ground, current) =
        (world.ground_for(body), (current != NOBODY).then_some(current as usize));
    current.into_iter().chain(others).min_by_key(|&other| {
        let is_hidden = !ground.is_clear(body.position, world.body(other).position, 0.0);
        let favour = if Some(other) == current { MUCH_NEARER } else { 1.0 };
        (is_hidden, ordered(favour * gap(world, body, other)))
    })
}

fn by_route(
    world: &World<'_>,
    body: &Body,
    layers: u32,
    nearest: usize,
    adviser: &mut Adviser,
) -> Choice {
    let chooser = Chooser {
        position: body.position.truncate(),
        radius: body.radius,
        costs: adviser.costs(body, true),
        key: GoalKey::Layers(layers),
        nearest: world.body(nearest).position.truncate(),
    };
    adviser.choose(chooser, || {
        // To one that hunts its own layers the nearest would always be itself, so such hunters are
        // found only by straight line.
        let quarry = world.bodies.iter().filter(|other| {
            let hunts_these =
                matches!(other.goal, Goal::ChaseNearest(its) if its & layers == layers);
            is_on(world, other.agent, layers) && !hunts_these
        });
        let named = quarry
            .map(|other| Candidate { at: other.position.truncate(), name: world.ids[other.agent] });
        let mut candidates: Vec<_> = named.collect();
        candidates.sort_unstable_by_key(|candidate| candidate.name);
        candidates
    })
}

/// Whether the route to `current` is known to be little longer than the `length` to `best`: because
/// it is straight, or because it need only go on from there.
fn is_nearly_as_near(
    world: &World<'_>,
    body: &Body,
    current: usize,
    best: usize,
    length: f32,
) -> bool {
    let (ground, [at, best]) =
        (world.ground_for(body), [current, best].map(|agent| world.body(agent).position));
    let will_do = |own: f32| MUCH_NEARER * own - LOYALTY * body.radius <= length;
    (will_do(gap(world, body, current)) && ground.is_clear(body.position, at, body.radius))
        || (will_do(length + world.space.offset(best, at).length())
            && ground.is_clear(best, at, body.radius))
}

/// The distance between two surfaces.
fn gap(world: &World<'_>, body: &Body, other: usize) -> f32 {
    let other = world.body(other);
    crate::math::max(
        world.space.offset(body.position, other.position).length() - body.radius - other.radius,
        0.0,
    )
}
