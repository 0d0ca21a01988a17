//! What an agent is told to do.

use super::{FormationId, PathId};
use core::mem::discriminant;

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

    /// `==`, with no call.
    #[inline(always)]
    pub(super) fn matches(&self, other: &Self) -> bool {
        use Goal::{Chase, Flee, Follow, FollowPath, InFormation};
        match (*self, *other) {
            (Chase(a), Chase(b)) | (Flee(a), Flee(b)) | (Follow(a), Follow(b)) => a == b,
            (FollowPath(a, from), FollowPath(b, same)) => (a, from) == (b, same),
            (InFormation(a, shape), InFormation(b, same)) => (a, shape) == (b, same),
            _ => discriminant(self) == discriminant(other),
        }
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
