//! What an agent is told to do.

use super::{FormationId, GoalsId, PathId};
use core::mem::discriminant;

/// A goal's point or velocity is kept apart from it, with the agent's other vectors.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) enum Goal {
    Idle,
    Scripted,
    Chase(u64),
    /// On any of these layers.
    ChaseNearest(u32),
    /// The piece's serial number and the low half of its check, which keeps a `Goal` to 16 bytes.
    ChasePiece(u64, u32),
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
    MoveToAny(GoalsId),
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
            Self::Idle
            | Self::Scripted
            | Self::Herd
            | Self::HerdAround
            | Self::Flock
            | Self::FlockTo
            | Self::Wander
            | Self::FollowPath(..)
            | Self::MoveTo
            | Self::MoveToAny(_)
            | Self::MoveAt
            | Self::ChaseNearest(_)
            | Self::ChasePiece(..) => None,
        }
    }

    /// The same as `==`, but always inlined.
    #[inline(always)]
    pub(super) fn matches(&self, other: &Self) -> bool {
        discriminant(self) == discriminant(other) && self.payload() == other.payload()
    }

    /// The variant's fields, as integers.
    #[inline(always)]
    fn payload(&self) -> (u64, u32) {
        match *self {
            Self::Chase(id) | Self::Flee(id) | Self::Follow(id) => (id, 0),
            Self::ChaseNearest(layers) => (0, layers),
            Self::ChasePiece(serial, check) => (serial, check),
            Self::FollowPath(path, waypoint) => (path.0.into(), waypoint),
            Self::InFormation(id, formation) => (id, formation.0),
            Self::MoveToAny(set) => (0, set.0),
            Self::Idle
            | Self::Scripted
            | Self::Herd
            | Self::HerdAround
            | Self::Flock
            | Self::FlockTo
            | Self::Wander
            | Self::MoveTo
            | Self::MoveAt => (0, 0),
        }
    }

    #[inline(always)]
    pub fn chases(&self) -> bool {
        matches!(self, Self::Chase(_) | Self::ChaseNearest(_) | Self::ChasePiece(..))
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
