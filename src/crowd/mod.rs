//! From preferred velocities to ones that keep bodies apart. Everything here is indexed by ordinal.
//!
//! When limits clash the earlier wins: walls, top speed, overlap, acceleration, the goal.

mod avoidance;
mod blocks;
mod broad_phase;
mod claim;
mod colouring;
mod contact;
mod course;
mod discs;
mod districts;
mod giving_way;
mod limits;
mod manners;
mod motion;
mod mover;
mod narrow_phase;
mod negotiation;
mod orca;
mod outcome;
mod pass;
mod progress;
mod progress_lanes;
mod right_of_way;
mod sleep;
mod solids;
mod solver;
mod spacing;
mod touch;
mod walls;

pub(crate) use avoidance::OrcaKernel;
pub(crate) use broad_phase::{ContactKernel, Found, extent};
pub(crate) use claim::Packed;
pub(crate) use course::Course;
pub(crate) use discs::{Disc, Discs, Member};
pub(crate) use districts::Contacts;
pub(crate) use giving_way::PROBE;
pub(crate) use limits::{limit_changes, limit_plain};
pub(crate) use manners::{Dodge, Findings, Memories};
pub(crate) use motion::{braking_speed, limit_change, manoeuvre};
pub(crate) use mover::{Headway, Mover, Role};
pub(crate) use narrow_phase::{FEEL, Felt, NarrowPhase};
pub(crate) use outcome::Outcome;
pub(crate) use progress::{Joining, Progress, Sleep, Station};
pub(crate) use progress_lanes::ProgressLanes;
pub(crate) use right_of_way::Cast;
pub(crate) use sleep::{Approach, ArrivalMode};
pub(crate) use solids::SolidPlane;
pub(crate) use solver::{Barriers, solve};
pub(crate) use touch::Touch;
pub(crate) use walls::{Walls, nearest_within};
