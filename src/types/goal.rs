//! What an agent is told to do.

use super::{FormationId, PathId};
use core::mem::{Discriminant, discriminant};

/// A goal's point or velocity is kept apart from it, with the agent's other vectors.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) enum Goal {
    Idle,
    Scripted,
    Chase(u64),
    Herd,
    HerdAround,
    Flock,
    FlockTo,
    Flee(u64),
    Wander,
    Follow(u64),
    /// With the waypoint to start at.
    FollowPath(PathId, u32),
    InFormation(u64, FormationId),
    MoveTo,
    MoveAt,
}

impl Goal {
    /// The other agent that the goal names.
    #[inline(always)]
    pub fn target(&self) -> Option<u64> {
        match *self {
            Self::Chase(id) | Self::Flee(id) | Self::Follow(id) | Self::InFormation(id, _) => {
                Some(id)
            }
            _ => None,
        }
    }

    /// All that it holds, in a form that is quick to compare.
    #[inline(always)]
    pub(super) fn words(&self) -> (Discriminant<Self>, u64, u32) {
        let (long, short) = match *self {
            Self::FollowPath(path, first) => (first.into(), path.0),
            Self::InFormation(leader, formation) => (leader, formation.0),
            _ => (self.target().unwrap_or(0), 0),
        };
        (discriminant(self), long, short)
    }

    #[inline(always)]
    pub fn herds(&self) -> bool {
        matches!(self, Self::Herd | Self::HerdAround)
    }

    #[inline(always)]
    pub fn flocks(&self) -> bool {
        matches!(self, Self::Flock | Self::FlockTo)
    }
}
