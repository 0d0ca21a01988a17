//! What an agent is told to do.

use super::{FormationId, GoalsId, PathId};

/// A goal's point or velocity is kept apart from it, with the agent's other vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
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

    /// A number for the variant, and its fields.
    #[inline(always)]
    pub(super) fn as_numbers(&self) -> (u8, u64, u32) {
        match *self {
            Self::Idle => (0, 0, 0),
            Self::Scripted => (1, 0, 0),
            Self::Chase(id) => (2, id, 0),
            Self::ChaseNearest(layers) => (3, 0, layers),
            Self::ChasePiece(serial, check) => (4, serial, check),
            Self::Herd => (5, 0, 0),
            Self::HerdAround => (6, 0, 0),
            Self::Flock => (7, 0, 0),
            Self::FlockTo => (8, 0, 0),
            Self::Flee(id) => (9, id, 0),
            Self::Wander => (10, 0, 0),
            Self::Follow(id) => (11, id, 0),
            Self::FollowPath(path, waypoint) => (12, path.0.into(), waypoint),
            Self::InFormation(id, formation) => (13, id, formation.0),
            Self::MoveTo => (14, 0, 0),
            Self::MoveToAny(set) => (15, 0, set.0),
            Self::MoveAt => (16, 0, 0),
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
