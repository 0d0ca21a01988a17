//! The plain data that goes into a step and comes out of it.

mod agent;
mod body;
mod counters;
mod error;
mod explanation;
mod goal;
mod handles;
mod level_error;
mod location;
mod moves;
mod phase;
mod settings;
mod shape;
#[cfg(feature = "serde")]
mod signed_in_text;
mod status;
mod stroke;
mod up;
mod vector;

pub use agent::Agent;
pub(crate) use body::{Bodies, Body, NOBODY, Profile};
pub use counters::Counters;
pub use error::Error;
pub use explanation::{Explanation, Neighbour, Subject, Term};
pub(crate) use goal::Goal;
pub use handles::{FormationId, GoalsId, Kind, ObstacleId, PathId, PieceId};
pub use level_error::LevelError;
pub(crate) use level_error::{MAX_CORNERS, MAX_TILES, TERRAINS};
pub(crate) use location::{Location, Tag};
pub use moves::Move;
pub use phase::Phase;
pub(crate) use settings::Settings;
pub use shape::FormationShape;
pub(crate) use shape::Layout;
pub use status::{BadField, Status, Wait};
pub use stroke::Stroke;
pub use up::Up;
pub use vector::{BorrowPoint, Vector};
pub(crate) use vector::{narrow, widen};

/// The most agents in one step, or points in one [`NeighbourIndex`](crate::NeighbourIndex).
pub const MAX_AGENTS: usize = 1 << 22;
