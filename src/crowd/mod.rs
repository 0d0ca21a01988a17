//! From wanted velocities to ones that keep bodies apart. Everything here is indexed by ordinal.
//!
//! When limits clash the earlier wins: walls, top speed, overlap, acceleration, the goal.

mod anticipate;
mod contact;
mod contacts;
mod districts;
mod half_spaces;
mod motion;
mod mover;
mod right_of_way;
mod solids;
mod solver;
mod touch;
mod walls;

pub(crate) use anticipate::AnticipateKernel;
pub(crate) use contact::Contact;
pub(crate) use contacts::{ContactKernel, FEEL, extent};
pub(crate) use districts::Contacts;
pub(crate) use motion::{braking_speed, limit_change, manoeuvre};
pub(crate) use mover::{Mover, Role};
pub(crate) use solids::Shell;
pub(crate) use solver::{Barriers, Outcome, solve};
pub(crate) use touch::Touch;
