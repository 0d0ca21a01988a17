//! Paths, formations and sets of goals, which are stored once and named by handles.

use super::any_goal::set::GoalSet;
use crate::params::Rule;
use crate::types::{Error, FormationShape, Layout};
use alloc::collections::BTreeMap;
use alloc::{sync::Arc, vec::Vec};
use glam::Vec3;

/// Waypoints, on the game's own axes.
#[derive(Clone, Debug)]
pub(crate) struct Waypoints {
    pub points: Vec<Vec3>,
    pub looped: bool,
}

/// Paths, formation shapes and goal sets, by the serial number in their handle.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plans {
    pub paths: BTreeMap<u32, Arc<Waypoints>>,
    pub formations: BTreeMap<u32, FormationShape>,
    pub goals: BTreeMap<u32, Arc<GoalSet>>,
}

const AT_LEAST_ONE: Rule = Rule::Between(1.0, f32::MAX, "at least 1");

pub(crate) fn check_path(path: &Waypoints) -> Result<(), Error> {
    AT_LEAST_ONE.check("the number of waypoints", path.points.len() as f32)?;
    path.points.iter().try_for_each(|&point| Rule::check_point("waypoint", point))
}

pub(crate) fn check_shape(shape: &FormationShape) -> Result<(), Error> {
    match &shape.0 {
        Layout::Line(spacing)
        | Layout::Column(spacing)
        | Layout::Wedge(spacing)
        | Layout::Ring(spacing) => Rule::Size.check("formation spacing", *spacing),
        Layout::Custom(offsets) => {
            AT_LEAST_ONE.check("the number of formation offsets", offsets.len() as f32)?;
            offsets
                .iter()
                .try_for_each(|offset| Rule::check_point("formation offset", offset.extend(0.0)))
        }
    }
}
