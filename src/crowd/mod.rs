//! From preferred velocities to ones that keep bodies apart. Everything here is indexed by ordinal.
//!
//! When limits clash the earlier wins: walls, top speed, overlap, acceleration, the goal.

mod avoidance;
mod broad_phase;
mod contact;
mod districts;
mod motion;
mod mover;
mod orca;
mod outcome;
mod right_of_way;
mod solids;
mod solver;
mod touch;
mod walls;

pub(crate) use avoidance::OrcaKernel;
pub(crate) use broad_phase::{ContactKernel, FEEL, extent};
pub(crate) use contact::Contact;
pub(crate) use districts::Contacts;
pub(crate) use motion::{braking_speed, limit_change, manoeuvre};
pub(crate) use mover::{Mover, Role};
pub(crate) use outcome::Outcome;
pub(crate) use right_of_way::Cast;
pub(crate) use solids::SolidPlane;
pub(crate) use solver::{Barriers, solve};
pub(crate) use touch::Touch;
