//! Estimates of the cost still to come, which draw a search towards where it is needed.

use super::costs::Costs;
use crate::level::Level;
use crate::level::plane::{Rect, length};
use crate::math::{max, min};
use glam::Vec2;

/// Which way a search runs. Links can be taken one way only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    FromStart,
    FromGoal,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Heuristic {
    /// The least cost to reach `area`: on foot, or on foot to the box round the shortcuts and then
    /// at least the cost beside it.
    Towards { area: Rect, weight: f32, shortcuts: Option<(Rect, f32)> },
    /// The least cost to get `distance` from `threat`. Nodes nearer than `near` cost extra.
    Away { threat: Vec2, distance: f32, near: f32, weight: f32 },
}

impl Heuristic {
    /// A `greed` above 1 makes the search quicker, and its route dearer by at most that factor.
    pub fn towards(level: &Level, costs: &Costs, area: Rect, way: Direction, greed: f32) -> Self {
        let weight = greed * costs.least_weight(level);
        let shortcuts = costs.shortcuts(level).map(|(link, cost)| {
            let forwards = way == Direction::FromStart;
            let (near, far) = if forwards { (link.from, link.to) } else { (link.to, link.from) };
            (Rect::around(near, 0.0), cost + weight * area.distance(far))
        });
        let shortcuts = shortcuts.reduce(|a, b| (a.0.union(b.0), min(a.1, b.1)));
        Self::Towards { area, weight, shortcuts }
    }

    #[inline]
    pub fn at(&self, point: Vec2) -> f32 {
        match *self {
            Self::Towards { area, weight, shortcuts: None } => weight * area.distance(point),
            Self::Towards { area, weight, shortcuts: Some((entrances, onward)) } => {
                min(weight * area.distance(point), weight * entrances.distance(point) + onward)
            }
            Self::Away { threat, distance, weight, .. } => {
                weight * max(distance - length(point - threat), 0.0)
            }
        }
    }

    /// What a leg costs beyond the ground that it covers.
    #[inline]
    pub fn penalty(&self, from: Vec2, to: Vec2) -> f32 {
        /// Each unit of length by which a leg comes nearer to a threat counts as this many.
        const DREAD: f32 = 4.0;
        let Self::Away { threat, near, weight, .. } = *self else {
            return 0.0;
        };
        let closest = crate::level::Wall::segment(from, to).away(threat).1;
        DREAD * weight * max(min(near, length(from - threat)) - closest, 0.0)
    }
}
