//! Joins a point to the graph of a class whose bodies may not fit there.

use crate::level::LevelView;
use glam::Vec2;

/// A point is moved by at most this many radii: enough to get out of a corner of 60 degrees.
const REACH: f32 = 2.0;

/// Operations to move a point out of a wall.
pub(super) const ANCHOR_PRICE: u32 = 80;

/// `point`, or a place close by where a disc of `radius` fits, with no wall between the two.
pub(super) fn anchor(view: LevelView, point: Vec2, radius: f32) -> Option<Vec2> {
    let is_beside = |place: Vec2| view.is_clear(point, place, 0.0) || view.buries(point);
    view.nearest_free_where(point, radius, REACH * radius, &is_beside)
}
