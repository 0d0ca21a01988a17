//! Goals. Each turns what an agent senses and remembers into an [`Intent`].

pub(crate) mod any_goal;
pub(crate) mod chase;
mod decide;
pub(crate) mod escape;
pub(crate) mod fear;
mod flee;
pub(crate) mod flight;
pub(crate) mod flock;
mod follow;
pub(crate) mod formation;
mod gathering;
pub(crate) mod herd;
mod intent;
mod memory;
pub(crate) mod path;
mod plans;
mod pose;
mod script;
mod surroundings;
mod thought;
mod timer;
mod wander;
mod world;

pub(crate) use crate::crowd::ArrivalMode;
pub(crate) use any_goal::set::{GoalSet, MOST_GOALS};
pub(crate) use decide::{Findings, decide};
pub(crate) use intent::{Aim, Intent, Routing, Terms, TermsOrCourse};
pub(crate) use memory::{GoalMemory, Memory, TELEPORT};
pub(crate) use plans::{Plans, Waypoints, check_path, check_shape};
pub(crate) use pose::Pose;
pub(crate) use thought::Thought;
pub(crate) use world::{Luck, World};
