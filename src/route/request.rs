//! What an agent asks of the routes.

use super::costs::Costs;
use crate::level::digest::Digest;
use crate::level::plane::{usable, usable_length};
use glam::Vec2;

/// What those who can share a search have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum GoalKey {
    /// A hash of a point.
    Point(u64),
    /// The id of an agent.
    Agent(u64),
    /// The handle of a set of points.
    Goals(u32),
    /// The agents on some layers.
    Layers(u32),
}

impl GoalKey {
    pub(super) fn digest(self) -> u64 {
        match self {
            Self::Point(hash) => hash,
            Self::Agent(id) => Digest(1).word(id).0,
            Self::Goals(handle) => Digest(2).word(handle.into()).0,
            Self::Layers(layers) => Digest(3).word(layers.into()).0,
        }
    }

    /// Whether all routes of its field end at one place. A field of several goals only serves to
    /// choose among them: it cannot be followed to any one, or be renewed for one.
    pub(super) fn is_one_goal(self) -> bool {
        matches!(self, Self::Point(_) | Self::Agent(_))
    }

    #[inline]
    pub fn point(point: Vec2) -> Self {
        Self::Point(Digest(0).point(point).0)
    }
}

/// One agent's need of a route, in one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<'a> {
    /// No two requests of a step have the same.
    pub id: u64,
    pub position: Vec2,
    pub goal: Vec2,
    /// The id of the agent that is at `goal`, if the route is to that agent.
    pub target: Option<u64>,
    /// If it is set, the route leads to any place this far from `goal`.
    pub away: Option<f32>,
    pub radius: f32,
    /// The farthest that it can move in this step.
    pub travel: f32,
    pub costs: &'a Costs,
}

impl Request<'_> {
    pub(super) fn key(&self) -> GoalKey {
        self.target.map_or_else(|| GoalKey::point(self.goal), GoalKey::Agent)
    }

    pub(super) fn is_usable(&self) -> bool {
        usable(self.position) && usable(self.goal) && usable_length(self.radius)
    }
}
