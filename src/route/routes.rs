//! One step of planning for a whole crowd.

use super::adviser::Adviser;
use super::congestion::{Congestion, Sighting};
use super::corridor::{Corridor, Way};
use super::costs::CostTable;
use super::edit_log::Change;
use super::exits::Exits;
use super::goal_cache::GoalCache;
use super::replan::Replanner;
use super::request::Request;
use super::searches::Searches;
use super::tile_cache::{TileCache, Work};
use crate::level::plane::Rect;
use crate::level::{Edit, Effect, Level, Toll, Tolls};
use crate::math::{clamp, fetch_ahead, max};
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;

/// The budget is for a step of up to this many seconds. A longer one gets more in proportion, up to
/// `MOST_BUDGETS` times as much, so that routes come as soon at any frame rate.
const BUDGET_STEP: f32 = 1.0 / 60.0;
const MOST_BUDGETS: f32 = 6.0;

/// Operations that each agent adds to the budget for replans, so that they keep up with any crowd.
const ALLOWANCE: i64 = 2;

/// Seconds between sweeps for what is no longer used.
const SWEEP_INTERVAL: f64 = 1.0;

/// Seconds for which a class's tiles are kept after its last search.
const CLASS_KEPT_FOR: f64 = 60.0;

/// Past this many changes in one step, agents are checked against the box round them all.
const FEW_CHANGES: usize = 8;

/// All that one crowd knows of its routes. A clone shares all that is large.
#[derive(Clone, Debug, Default)]
pub(crate) struct Routes {
    /// Seconds planned.
    pub(super) now: f64,
    pub(super) searches: Searches,
    pub(super) cache: TileCache,
    pub exits: Exits,
    pub(super) congestion: Congestion,
    /// What has changed in the level since the last step.
    changes: Vec<Change>,
}

/// An agent that is to replan: those with no plan first, then the longest overdue, then by id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Due {
    rank: u32,
    id: u64,
    agent: u32,
}

impl Routes {
    /// Operations a step, each some 30 ns. Replans may use a quarter, and searches the rest.
    pub const DEFAULT_BUDGET: u32 = 100_000;

    /// Lets go of everything, once there is no level left.
    pub fn forget_all(&mut self) {
        if self.cache.log.version != 0 {
            *self = Self::default();
        }
    }

    /// Takes in the edits to `level`. Call it once a step, before anything else. Returns the boxes of
    /// the new walls, if there were any edits.
    pub fn update(&mut self, level: &Level) -> Option<Vec<Rect>> {
        let (edits, version) = (self.cache.update(level), self.cache.log.version);
        let changes =
            edits.iter().map(|edit| Change { version, area: edit.area, effect: edit.effect });
        self.changes.clear();
        match edits.len() {
            0 => return None,
            1..=FEW_CHANGES => self.changes.extend(changes),
            _ => self.changes.extend(changes.reduce(Change::merged)),
        }
        let walls = edits.iter().filter(|edit| edit.effect == Effect::Blocks);
        Some(walls.map(|edit| edit.area).collect())
    }

    /// Brings the tolls up to date, if that is due. Call it after [`update`](Self::update).
    pub fn survey(&mut self, sightings: impl Iterator<Item = Sighting>) {
        if self.now < self.congestion.due {
            return;
        }
        let new = self.congestion.survey(self.now, sightings);
        let old = self.congestion.tolls.clone().unwrap_or_default();
        let only_in = |these: &Tolls, those: &Tolls| -> Vec<Edit> {
            let edit = |toll: &Toll| {
                let effect = if toll.is_body { Effect::Reprices } else { Effect::Congests };
                Edit { item: 0, added: true, area: toll.bounds(), effect }
            };
            these.list().iter().filter(|toll| !those.contains(toll)).map(edit).collect()
        };
        let edits = [only_in(&new, &old), only_in(&old, &new)].concat();
        if edits.is_empty() {
            return;
        }
        self.congestion.tolls = (!new.list().is_empty()).then(|| Arc::new(new));
        self.cache.take_in(&edits, |class| class.costs.minds_crowd);
        let (version, bodies) =
            (self.cache.log.version, edits.iter().filter(|edit| edit.effect != Effect::Congests));
        let changes = bodies.map(|edit| Change { version, area: edit.area, effect: edit.effect });
        self.changes.extend(changes.reduce(Change::merged));
    }

    /// `level` with the tolls on it. That is the level to plan in.
    pub fn tolled(&self, level: &Level) -> Level {
        level.with_tolls(self.congestion.tolls.clone())
    }

    /// Whether the level has changed at `point` since the last step.
    #[inline]
    pub fn is_edited_at(&self, point: Vec2) -> bool {
        self.changes.iter().any(|change| change.area.holds(point))
    }

    /// For goals to ask, before [`plan`](Self::plan). `largest_below` gives the largest radius below
    /// a limit, among the agents whose costs have a key.
    pub fn adviser<'a>(
        &'a mut self,
        level: &'a Level,
        costs: &'a CostTable,
        largest_below: &'a dyn Fn(u64, f32) -> Option<f32>,
    ) -> Adviser<'a> {
        let level_changed = !self.changes.is_empty();
        Adviser { planner: self.replanner(level, 0, largest_below), costs, level_changed }
    }

    fn replanner<'a>(
        &'a mut self,
        level: &'a Level,
        budget: i64,
        largest_below: &'a dyn Fn(u64, f32) -> Option<f32>,
    ) -> Replanner<'a> {
        Replanner {
            level,
            searches: &mut self.searches,
            exits: &self.exits,
            // A new one, since what it holds decides what replans are charged.
            goals: GoalCache::new(level),
            work: Work::new(&mut self.cache, budget, self.now),
            largest_below,
        }
    }

    /// Brings the corridors up to date, as far as `budget` goes. `request` gives what the agent with
    /// each corridor needs, and `elapsed` the seconds since it last thought, unless it coasts.
    ///
    /// The order of the agents changes nothing. Any budget, even 0, makes progress. A paused step
    /// searches for nothing.
    pub fn plan<'a>(
        &mut self,
        level: &Level,
        budget: u32,
        dt: f32,
        request: impl Fn(usize) -> Option<Request<'a>>,
        elapsed: impl Fn(usize) -> Option<f32>,
        corridors: &mut [Corridor],
    ) {
        let mut goals = GoalCache::new(level);
        let mut due = self.tick(level, &request, elapsed, corridors, &mut goals);
        if dt == 0.0 {
            return;
        }
        self.advance_clock(dt);
        due.sort_unstable();
        let count = corridors.len();
        let largest_below = |costs: u64, limit: f32| {
            let peers = (0..count).filter_map(&request).filter(|peer| peer.costs.key == costs);
            peers.map(|peer| peer.radius).filter(|&radius| radius < limit).reduce(max)
        };
        let budget = (budget as f32 * clamp(dt / BUDGET_STEP, 1.0, MOST_BUDGETS)) as i64;
        let mut planner =
            self.replanner(level, budget / 4 + ALLOWANCE * count as i64, &largest_below);
        let mut replan_all = |planner: &mut Replanner, due: &mut Vec<Due>| {
            let mut is_first = true;
            due.retain(|&Due { agent, .. }| {
                let corridor = &mut corridors[agent as usize];
                if (core::mem::take(&mut is_first) || planner.work.left > 0)
                    && let Some(request) = request(agent as usize)
                {
                    planner.replan(&request, corridor);
                }
                corridor.is_pending()
            });
        };
        replan_all(&mut planner, &mut due);
        planner.work.left = planner.work.left.clamp(-budget / 2, budget / 4) + budget - budget / 4;
        planner.searches.run(level, &mut planner.work);
        // With work to spare every search has ended, and nobody need wait for the next step.
        if planner.work.left > 0 {
            planner.work.left = planner.work.left.min(budget / 4);
            replan_all(&mut planner, &mut due);
        }
    }

    /// Does for every agent what cannot wait, and lists those that are to replan.
    fn tick<'a>(
        &self,
        level: &Level,
        request: &impl Fn(usize) -> Option<Request<'a>>,
        elapsed: impl Fn(usize) -> Option<f32>,
        corridors: &mut [Corridor],
        goals: &mut GoalCache,
    ) -> Vec<Due> {
        let (mut due, store) = (Vec::new(), level.view().store);
        for (agent, corridor) in corridors.iter_mut().enumerate() {
            fetch_ahead(corridor, 16);
            let elapsed = elapsed(agent);
            if elapsed.is_none() && self.changes.is_empty() {
                continue;
            }
            let Some(mut request) = request(agent).filter(Request::is_usable) else {
                *corridor = Corridor::default();
                continue;
            };
            if !self.changes.is_empty() {
                if elapsed.is_none() {
                    request.goal = corridor.goal;
                }
                let is_plain = request.costs.is_even_in(level) && store.links.is_empty();
                let stretch = if is_plain { 1.0 } else { f32::INFINITY };
                corridor.take_in(&request, &self.changes, stretch, goals);
            }
            let Some(elapsed) = elapsed else { continue };
            if corridor.tick(&request, elapsed) {
                let overdue = !(-corridor.wait).abs().to_bits();
                let rank = if corridor.way == Way::Unplanned { overdue >> 1 } else { overdue };
                due.push(Due { rank, id: request.id, agent: agent as u32 });
            }
            corridor.track_goal(&request, goals);
        }
        due
    }

    fn advance_clock(&mut self, dt: f32) {
        let (before, now) = (self.now, self.now + f64::from(dt));
        if libm::floor(now / SWEEP_INTERVAL) > libm::floor(before / SWEEP_INTERVAL) {
            // By the time before the step, or one very long step would drop what is in use.
            self.searches.sweep(before);
            self.cache.classes.retain(|tiles| before - tiles.used < CLASS_KEPT_FOR);
        }
        self.now = now;
    }

    /// The points of an agent's route that come after its waypoint.
    pub fn route_ahead(&self, level: &Level, request: &Request, corridor: &Corridor) -> Vec<Vec2> {
        if corridor.way == Way::Direct || corridor.is_pending() {
            return Vec::new();
        }
        let mut unused = TileCache::default();
        let work = &mut Work::new(&mut unused, 0, self.now);
        self.searches.route_ahead(level, request, corridor, work).unwrap_or_default()
    }
}
