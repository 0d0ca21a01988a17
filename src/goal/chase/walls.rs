//! The questions that chasing asks about walls, of the level and of a lent navigator together.

use crate::goal::World;
use crate::math::flat;
use crate::route::Ground;
use crate::types::Body;
use glam::Vec3;

/// A navigator's rounding is taken to be less than this share of a radius.
const EXACT: f32 = 1e-3;

impl World<'_> {
    /// Whether neither a lent navigator nor the level has a wall across the line.
    #[inline]
    pub(super) fn is_in_sight(&self, from: Vec3, to: Vec3) -> bool {
        let lent = matches!(self.ground, Ground::Lent(_));
        self.ground.is_clear(from, to, 0.0)
            && self
                .level
                .filter(|_| lent)
                .is_none_or(|level| Ground::Level(level.view()).is_clear(from, to, 0.0))
    }

    /// Whether no wall stops a blow by `body`, from `from`, at the `centre` of an agent. A kind that does
    /// not surround knows no buildings, and strikes an agent in a wall from wherever it sees that wall.
    #[inline]
    pub(super) fn can_strike(&self, body: &Body, target: &Body, from: Vec3, centre: Vec3) -> bool {
        let ground = self.ground_for(body);
        ground.is_open()
            || target.flies
            || self.is_in_sight(from, centre)
            || !self.params(body).chase.surround
                && ground.shows_building(from, centre, target.radius)
    }

    /// The nearest point at which `body` could stand if it had this `radius`.
    pub(super) fn nearest_fit(&self, body: &Body, point: Vec3, radius: f32) -> Option<Vec3> {
        match self.ground_for(body) {
            Ground::Open => Some(point),
            Ground::Level(level) => {
                Some(level.nearest_free(point.truncate(), radius)?.extend(point.z))
            }
            Ground::Lent(navigator) => navigator.nearest_walkable(point, radius),
        }
    }

    /// Whether `body` could stand at `point` if it had this `radius`.
    pub(super) fn fits(&self, body: &Body, point: Vec3, radius: f32) -> bool {
        match self.ground_for(body) {
            Ground::Level(level) => level.is_free(point.truncate(), radius),
            _ => self
                .nearest_fit(body, point, radius)
                .is_some_and(|fit| flat(fit - point).length() <= EXACT * radius),
        }
    }

    /// Whether `body` is sure to meet no wall within `distance` of `point`.
    pub(super) fn is_far_from_walls(&self, body: &Body, point: Vec3, distance: f32) -> bool {
        !matches!(self.ground_for(body), Ground::Lent(_)) && self.fits(body, point, distance)
    }

    /// How far `point` is inside something solid, up to `most`; zero outside.
    pub(super) fn depth_in_wall(&self, point: Vec3, most: f32) -> f32 {
        match (
            self.level.map(|level| level.view()).filter(|level| level.covers(point.truncate())),
            self.ground,
        ) {
            (Some(level), _) => level.clearance(point.truncate(), most).abs(),
            (None, Ground::Lent(navigator)) => navigator
                .nearest_walkable(point, 0.0)
                .map_or(0.0, |edge| flat(edge - point).length()),
            (None, _) => 0.0,
        }
    }
}
