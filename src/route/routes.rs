//! One step of planning for a whole crowd.

use super::adviser::Adviser;
use super::budget::Budget;
use super::class_choice::LargestBelow;
use super::congestion::{Congestion, Sighting, edits_between};
use super::corridor::{Corridor, Way};
use super::costs::CostTable;
use super::edit_log::Change;
use super::exits::Exits;
use super::goal_cache::GoalCache;
use super::replan::Replanner;
use super::request::Request;
use super::searches::Searches;
use super::ticker::{Due, Ticker};
use super::tile_cache::{TileCache, Work};
use crate::level::plane::Rect;
use crate::level::{Effect, Level};
use crate::math::max;
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;

/// Operations to count a body in a survey, and to drop the tiles of one class that a toll touches.
const SIGHTING_PRICE: i64 = 2;
const EDIT_PRICE: i64 = 100;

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

    /// Brings the tolls up to date, if that is due, and returns the operations that took. Call it
    /// after [`update`](Self::update).
    pub fn survey(&mut self, sightings: impl Iterator<Item = Sighting>) -> i64 {
        if self.now < self.congestion.due {
            return 0;
        }
        let mut spent = 0;
        let new = self.congestion.survey(self.now, sightings.inspect(|_| spent += SIGHTING_PRICE));
        let old = self.congestion.tolls.clone().unwrap_or_default();
        let edits = edits_between(&old, &new);
        if edits.is_empty() {
            return spent;
        }
        self.congestion.tolls = (!new.list().is_empty()).then(|| Arc::new(new));
        self.cache.take_in(&edits, |class| class.costs.minds_crowd);
        let (version, bodies) =
            (self.cache.log.version, edits.iter().filter(|edit| edit.effect != Effect::Congests));
        let changes = bodies.map(|edit| Change { version, area: edit.area, effect: edit.effect });
        self.changes.extend(changes.reduce(Change::merged));
        spent + EDIT_PRICE * (edits.len() * self.cache.classes.len()) as i64
    }

    /// `level` with the tolls on it. That is the level to plan in.
    pub fn tolled(&self, level: &Level) -> Level {
        level.with_tolls(self.congestion.tolls.clone())
    }

    /// Whether the level or its tolls have changed since the last step.
    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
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
        budget: Budget,
        costs: &'a CostTable,
        largest_below: LargestBelow<'a>,
    ) -> Adviser<'a> {
        let level_changed = self.has_changes();
        Adviser {
            planner: self.replanner(level, budget.quarter(), largest_below),
            costs,
            level_changed,
        }
    }

    fn replanner<'a>(
        &'a mut self,
        level: &'a Level,
        budget: i64,
        largest_below: LargestBelow<'a>,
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

    /// For each agent's corridor to be brought up to date by, before [`plan`](Self::plan).
    pub fn ticker<'a>(&'a self, level: &'a Level) -> Ticker<'a> {
        Ticker::new(level, &self.changes)
    }

    /// Replans for those who are `due`, and searches, as far as `budget` goes. `request` gives what
    /// the agent with each corridor needs.
    ///
    /// The order of the agents changes nothing. Any budget, even 0, makes progress. A paused step
    /// searches for nothing.
    pub fn plan<'a>(
        &mut self,
        level: &Level,
        budget: Budget,
        dt: f32,
        due: &mut [Due],
        request: impl Fn(usize) -> Option<Request<'a>>,
        corridors: &mut [Corridor],
    ) {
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
        let mut planner = self.replanner(level, budget.for_replans(), &largest_below);
        let mut replan_all = |planner: &mut Replanner, pending_only: bool| {
            for agent in due.iter().map(Due::agent) {
                if (!pending_only || corridors[agent].is_pending())
                    && let Some(request) = request(agent)
                {
                    planner.replan(&request, &mut corridors[agent]);
                    if planner.work.left <= 0 {
                        break;
                    }
                }
            }
        };
        replan_all(&mut planner, false);
        planner.work.left = budget.for_searches(planner.work.left);
        planner.searches.run(level, &mut planner.work);
        // With work to spare every search has ended, and nobody need wait for the next step.
        if planner.work.left > 0 {
            planner.work.left = planner.work.left.min(budget.quarter());
            replan_all(&mut planner, true);
        }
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
