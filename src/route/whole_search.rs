//! Searches made on the spot for a game's own questions, with no budget.

use super::astar::{GREED, PathRequest, SlicedAStar};
use super::class::{Class, planning_radius};
use super::costs::Costs;
use super::edit_log::EditLog;
use super::path::Path;
use super::string_pull::{SteerTarget, TOLERANCE, Walker, Waypoint};
use super::tighten::tighten;
use super::tile_cache::{Pinned, TileCache, Work};
use crate::level::plane::{length, magnitude, usable, usable_length};
use crate::level::{Level, net_edits};
use crate::math::{max, min};
use alloc::vec::Vec;
use glam::Vec2;

/// A level keeps the tiles of this many classes for its queries.
const MOST_CLASSES: usize = 8;

/// For a body of next to no size, the grain is this share of the level's width, or of
/// `NEIGHBOURHOOD` times the distance if that is less. Cells as small as the body would be countless.
const DETAIL: f32 = 1.0 / 2048.0;
const NEIGHBOURHOOD: f32 = 8.0;

/// A body this many times finer than that grain has next to no size, and is planned for as that size.
const NEGLIGIBLE: f32 = 64.0;

/// A question about the route between two points, with both moved out of the walls.
pub(super) struct WholeSearch<'a> {
    pub walker: Walker<'a>,
    pub goal: Vec2,
    class: Class,
}

impl<'a> WholeSearch<'a> {
    /// `None` for a bad number, or a body that fits nowhere.
    pub fn new(
        level: &'a Level,
        costs: &'a Costs,
        from: Vec2,
        to: Vec2,
        radius: f32,
    ) -> Option<Self> {
        (usable(from) && usable(to) && usable_length(radius)).then_some(())?;
        let view = costs.solids(level);
        let exit = view.buries(from).then(|| view.way_out(from, radius, &[])).flatten();
        let (at, goal) = (exit.unwrap_or(from), view.nearest_free(to, radius)?);
        let width = view.store.extent().map_or(0.0, |extent| magnitude(extent.high - extent.low));
        let detail = DETAIL * min(width, NEIGHBOURHOOD * length(goal - at));
        let detail = f32::from_bits(detail.to_bits() & 0x7f80_0000);
        let detail = if NEGLIGIBLE * radius < detail { detail } else { 0.0 };
        let planned = planning_radius(max(radius, detail / NEGLIGIBLE), at, goal);
        let class = Class::new(level, *costs, planned, detail);
        Some(Self { walker: Walker::new(level, costs, at, radius, planned), goal, class })
    }

    /// Runs `query` with the tiles that the level keeps.
    fn with_tiles<R>(&self, level: &Level, query: impl FnOnce(&mut Work) -> R) -> R {
        level.caches().with(|cache: &mut TileCache| {
            cache.update(level);
            // The least lately used comes first.
            let index = cache.index_of(&self.class, 0.0);
            cache.classes[index..].rotate_left(1);
            cache.classes.drain(..cache.classes.len().saturating_sub(MOST_CLASSES));
            query(&mut Work::new(cache, i64::MAX, 0.0))
        })
    }

    /// The straight line if it is clear, and whether it is certain that nothing beats it.
    fn straight(&self, work: &mut Work) -> Option<(SteerTarget, bool)> {
        let Self { walker, goal, .. } = *self;
        let straight = walker.sees(goal, work).then(|| walker.straight_to(goal, false, work))?;
        let least = walker.costs.lower_bound(walker.level, walker.at, goal);
        Some((straight, (1.0 - TOLERANCE) * straight.cost <= least))
    }

    /// With no route, the path that ends nearest to the goal if that is `wanted_anyway`.
    fn path(
        &self,
        pinned: Pinned,
        greed: f32,
        wanted_anyway: bool,
        work: &mut Work,
    ) -> Option<Path> {
        let Self { walker, goal, class } = *self;
        let request =
            PathRequest { from: walker.at, goal, away: None, class, radius: walker.radius, greed };
        let mut search = SlicedAStar::new(pinned, request, work);
        while wanted_anyway || !search.is_shut_out() {
            if let Some(path) = search.advance(work) {
                return (wanted_anyway || !path.cut_off).then_some(path);
            }
        }
        None
    }

    /// The points of the cheapest route, from start to end.
    pub fn route(&self) -> Option<Vec<Waypoint>> {
        let walker = &self.walker;
        self.with_tiles(walker.level, |work| {
            let straight = self.straight(work);
            let is_best = straight.is_some_and(|(_, is_best)| is_best);
            let path =
                (!is_best).then(|| self.path(work.cache.pin(walker.level), 1.0, false, work));
            let route = path.flatten().map(|path| tighten(walker, &path.points));
            let straight = straight.map(|(SteerTarget { cost, .. }, _)| {
                let start = Waypoint {
                    at: walker.at,
                    cost,
                    length: length(self.goal - walker.at),
                    link: None,
                };
                [start, Waypoint::end(self.goal)].into()
            });
            straight
                .into_iter()
                .chain(route)
                .min_by(|a: &Vec<_>, b| a[0].cost.total_cmp(&b[0].cost))
        })
    }

    /// Where to head. With no route, towards the nearest place to the goal if that is `wanted_anyway`.
    pub fn steer(&self, wanted_anyway: bool) -> Option<SteerTarget> {
        let walker = &self.walker;
        self.with_tiles(walker.level, |work| {
            let straight = match self.straight(work) {
                Some((straight, true)) => return Some(straight),
                other => other.map(|(straight, _)| straight),
            };
            let pinned = work.cache.pin(walker.level);
            let path = self.path(pinned, GREED, wanted_anyway && straight.is_none(), work);
            let route = path.and_then(|mut path| path.steer(walker, &self.class, work));
            straight.into_iter().chain(route).min_by(|a, b| a.cost.total_cmp(&b.cost))
        })
    }

    /// Whether there is a route. The search's level is a copy of `original` with a few edits, and
    /// borrows the tiles that they spare.
    pub fn connects_after_edits(&self, original: &Level) -> bool {
        self.with_tiles(original, |work| {
            let level = self.walker.level;
            let mut trial = EditLog { version: work.cache.log.version + 1, changes: Vec::new() };
            let pinned = Pinned { level: level.clone(), version: trial.version };
            trial.record(&net_edits(work.cache.edits_to(level)));
            let log = core::mem::replace(&mut work.cache.log, trial);
            let connects =
                self.straight(work).is_some() || self.path(pinned, 2.0, false, work).is_some();
            work.cache.log.changes = log.changes;
            connects
        })
    }
}
