//! Why a call was refused.

use super::{Kind, LevelError};
use core::fmt;

/// Why a call was refused. A refused call changes nothing.
///
/// ```
/// # use drove::{Agent, Error, Steering, SteeringParams};
/// # let mut steering = Steering::new(SteeringParams::default())?;
/// let twins = [Agent::new(7, [0.0, 0.0]), Agent::new(7, [5.0, 0.0])];
/// let error = steering.step(twins, 0.016).unwrap_err();
/// assert!(matches!(error, Error::DuplicateId { id: 7, .. }));
/// assert_eq!(error.to_string(), "duplicate id: two agents have the id 7");
/// # Ok::<(), drove::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[non_exhaustive]
    InvalidParam {
        /// Its name, such as `"chase.attack_range"`.
        field: &'static str,
        /// What it was.
        value: f32,
        /// What it may be.
        expected: &'static str,
    },
    /// `dt` is negative or not finite.
    #[non_exhaustive]
    InvalidTimeStep {
        /// What it was.
        dt: f32,
    },
    /// Two agents in one step have the same id.
    #[non_exhaustive]
    DuplicateId {
        /// The id.
        id: u64,
    },
    /// A kind did not come from this `Steering`.
    #[non_exhaustive]
    UnknownKind {
        /// The kind.
        kind: Kind,
        /// The agent that has it, if it came with one.
        id: Option<u64>,
    },
    /// There are more than [`MAX_AGENTS`](crate::MAX_AGENTS) agents.
    #[non_exhaustive]
    TooManyAgents {
        /// The most that there may be.
        limit: usize,
    },
    /// A change to a [`Level`](crate::Level) was refused.
    Level(LevelError),
    /// A world that wraps cannot also have a [`Level`](crate::Level), spheres or boxes.
    WrapWithLevel,
    /// Every handle for a path, formation, goal set or obstacle has been used.
    OutOfHandles,
    /// A [`Snapshot`](crate::Snapshot) of a 2D steering was given to a 3D one, or the reverse.
    #[non_exhaustive]
    WrongDimensions {
        /// How many the snapshot has.
        snapshot: usize,
        /// How many the steering has.
        steering: usize,
    },
    /// There is no room for another kind.
    #[non_exhaustive]
    TooManyKinds {
        /// The most that there may be.
        limit: usize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidParam { field, value, expected } => {
                write!(f, "{field} is {value:?}, but must be {expected}")
            }
            Self::InvalidTimeStep { dt } => {
                write!(f, "dt is {dt:?}, but must be finite and not negative")
            }
            Self::DuplicateId { id } => write!(f, "duplicate id: two agents have the id {id}"),
            Self::UnknownKind { kind, id } => {
                if let Some(id) = id {
                    write!(f, "agent {id} has an ")?;
                }
                write!(f, "unknown kind: kind {} was not added to this Steering", kind.0)
            }
            Self::TooManyAgents { limit } => write!(f, "too many agents: the limit is {limit}"),
            Self::WrapWithLevel => {
                f.write_str("a world that wraps cannot also have a level, spheres or boxes")
            }
            Self::OutOfHandles => write!(f, "out of handles: the limit is {}", u32::MAX),
            Self::WrongDimensions { snapshot, steering } => {
                write!(f, "the snapshot is {snapshot}D, but this Steering is {steering}D")
            }
            Self::Level(error) => error.fmt(f),
            Self::TooManyKinds { limit } => write!(f, "too many kinds: the limit is {limit}"),
        }
    }
}

impl core::error::Error for Error {}

impl From<LevelError> for Error {
    fn from(error: LevelError) -> Self {
        Self::Level(error)
    }
}
