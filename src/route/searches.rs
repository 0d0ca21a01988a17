//! The searches of one crowd, finished and under way, and how they share a budget.

use super::corridor::Corridor;
use super::flow_field::Reading;
use super::path::Path;
use super::path_queue::PathQueue;
use super::priority::Priority;
use super::request::Request;
use super::search::Terminal;
use super::shared_field::SharedField;
use super::tile_cache::Work;
use crate::level::Level;
use crate::level::digest::Map;
use crate::level::plane::{Rect, length};
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;

/// Goals that can have flow fields at once. Any more are served by paths.
pub(super) const MOST_FIELDS: usize = 64;

/// Nodes in all flow fields together, at 16 bytes each.
pub(super) const MOST_FIELD_NODES: usize = 1 << 22;

/// Seconds for which a field or a path may lie unused.
const KEPT_FOR: f64 = 8.0;

/// How many agents have lately begun a search that a field could have answered.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Demand {
    pub count: u32,
    /// The id of the last, which is not counted twice in a row.
    pub last: u64,
    pub area: Rect,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Searches {
    pub fields: Vec<SharedField>,
    /// By the agent's id.
    pub paths: Arc<Map<u64, Path>>,
    pub queue: PathQueue,
    /// Since the last sweep, by a hash of what the searches have in common.
    pub demand: Map<u64, Demand>,
    /// Counts the calls of [`run`](Self::run), so that searches can take turns to go first.
    pub turn: u32,
}

impl Searches {
    pub fn path_mut(&mut self, id: u64) -> Option<&mut Path> {
        self.paths.contains_key(&id).then(|| Arc::make_mut(&mut self.paths).get_mut(&id))?
    }

    /// Drops an agent's own path, found or sought.
    pub fn forget(&mut self, id: u64) {
        self.queue.cancel(id);
        if self.paths.contains_key(&id) {
            Arc::make_mut(&mut self.paths).remove(&id);
        }
    }

    /// Whether the fields may grow.
    pub fn has_room(&self) -> bool {
        self.fields.iter().map(SharedField::nodes).sum::<usize>() < MOST_FIELD_NODES
    }

    /// The rest of the route that the agent follows, if it follows one. Nothing is changed.
    pub fn route_ahead(
        &self,
        level: &Level,
        request: &Request,
        corridor: &Corridor,
        work: &mut Work,
    ) -> Option<Vec<Vec2>> {
        if let Some(path) = self.paths.get(&request.id) {
            return Some(
                path.points.iter().skip(path.cursor as usize + 1).map(|point| point.at).collect(),
            );
        }
        let fits = |shared: &&SharedField| {
            shared.key.is_one_goal()
                && shared.class.costs.key == request.costs.key
                && shared.class.radius >= request.radius
        };
        let remoteness = |shared: &&SharedField| {
            let goal = shared.generations.last().map(|newest| newest.goal());
            let apart = goal.map_or(f32::INFINITY, |goal| length(goal - corridor.end));
            (shared.key != request.key(), apart.to_bits(), shared.class.radius.to_bits())
        };
        let shared = self.fields.iter().filter(fits).min_by_key(remoteness)?;
        let at = corridor.waypoint();
        let from = Terminal { at, fit: request.costs.obstacles(level).fit(at, request.radius) };
        shared.generations.iter().rev().find_map(|generation| match generation.read(from, work) {
            Reading::Joins(joint) => {
                Some(generation.waypoints(&joint).map(|point| point.at).collect())
            }
            Reading::Shut | Reading::Beyond => None,
        })
    }

    /// Drops what is no longer used.
    pub fn sweep(&mut self, now: f64) {
        let is_live = |used: f64| now - used < KEPT_FOR;
        self.fields.retain(|field| is_live(field.used));
        for field in &mut self.fields {
            field.readers = [None, field.readers[0].or(field.readers[1])];
        }
        if !self.paths.values().all(|path| is_live(path.used)) {
            Arc::make_mut(&mut self.paths).retain(|_, path| is_live(path.used));
        }
        self.demand.clear();
    }

    /// Spends what `work` has left. Searches that only freshen a route take a small share of it, and
    /// take it first, so that no urgent one starves them.
    pub fn run(&mut self, level: &Level, work: &mut Work) {
        let budget = work.left;
        self.turn = self.turn.wrapping_add(1);
        for priority in [Priority::Aged, Priority::Outdated, Priority::Urgent] {
            let floor = (work.left - priority.share_of(budget)).max(0);
            self.run_all(level, priority, floor, work);
        }
        self.fields.iter_mut().for_each(SharedField::prune);
        if !self.has_room() {
            // Or old generations would keep out new ones for as long as anybody read them.
            let layered = self.fields.iter_mut().filter(|field| field.generations.len() > 1);
            if let Some(largest) = layered.max_by_key(|field| field.nodes()) {
                largest.generations.remove(0);
            }
        }
    }

    /// Shares the budget above `floor` evenly; what one search leaves, the next may use.
    fn run_all(&mut self, level: &Level, priority: Priority, floor: i64, work: &mut Work) {
        let has_paths = |queue: &PathQueue| queue.priority() == Some(priority);
        let generations = self.fields.iter_mut().flat_map(|field| &mut field.generations);
        let mut growing: Vec<_> =
            generations.filter(|one| one.priority() == Some(priority)).collect();
        // Whoever is last may find the budget spent, so they take it in turns to be first.
        let first = self.turn as usize % growing.len().max(1);
        growing.rotate_left(first);
        let count = growing.len() + usize::from(has_paths(&self.queue));
        for (turn, generation) in growing.into_iter().enumerate() {
            if turn == 0 || work.left > floor {
                generation.grow(work.left - (work.left - floor) / (count - turn) as i64, work);
            }
        }
        while has_paths(&self.queue)
            && let Some((id, path)) = self.queue.run(level, floor, work)
        {
            Arc::make_mut(&mut self.paths).insert(id, path);
            if work.left <= floor {
                break;
            }
        }
    }
}
