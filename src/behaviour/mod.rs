//! Steering behaviours as pure functions, for use alone or through
//! [`Agent::move_at`](crate::Agent::move_at).
//!
//! [`separation`], [`chase_target`], [`cohesion_centroid`], [`alignment`] and [`cohesion`] are the
//! basic rules of hordes, herds and flocks. A step computes the same sums with SIMD, and its goals
//! build on them: a chaser heads exactly for [`chase_target`] only with
//! [`classic`](crate::SteeringParams::classic) tuning, and otherwise also leads its target and
//! takes a slot round it. The rest of the repertoire is:
//!
//! | To | Use |
//! |---|---|
//! | Go to a point, or away from one | [`seek`], [`arrive`], [`flee`] |
//! | Catch, escape or escort something that moves | [`pursue`], [`evade`], [`offset_pursuit`] |
//! | Get between two things, or behind one | [`interpose`], [`hide`] |
//! | Roam, and stay in bounds | [`wander`], [`contain`] |
//! | Follow a route | [`follow_path`], [`follow_loop`], [`follow_flow_field`], [`follow_wall`] |
//! | Wait in turn | [`queue`] |
//! | Change velocity or facing gradually | [`match_velocity`], [`face`] |
//! | Do several at once | [`blend_weighted`], [`blend_by_priority`] |
//!
//! The functions in this table share their conventions:
//!
//! - Each returns a *preferred velocity* (Reynolds's desired velocity), not a force; [`face`] returns a facing.
//! - The agent's own state comes first, then what it reacts to, then tuning, then its speed. Those
//!   that come to a stop take a [`Pace`] in place of a speed.
//! - They work in 2D and 3D, on every axis. For a walker in 3D, pass ground coordinates.
//! - Lengths are in any one unit, times in seconds and angles in radians.
//! - They never panic, and the result is finite. An argument that is NaN or beyond ±1e15, or a
//!   negative length, speed or time, gives zero. In a collection, only the bad item is left out.
//! - The same arguments give the same bits on every machine.
//!
//! ```
//! use drove::behaviour::{blend_by_priority, contain, wander};
//! use glam::Vec2;
//!
//! let (id, speed, dt) = (7, 1.5, 1.0 / 60.0);
//! let (low, high) = (Vec2::splat(-5.0), Vec2::splat(5.0));
//! let mut hen = Vec2::ZERO;
//! for frame in 0..3600 {
//!     let stay_in = contain(hen, low, high, 1.0, speed);
//!     let roam = wander(id, f64::from(frame) / 60.0, 2.0, speed);
//!     hen += blend_by_priority([stay_in, roam], speed) * dt;
//!     assert!(hen.abs().max_element() < 5.0);
//! }
//! ```

mod approach;
mod blend;
mod checked;
mod cohesion;
mod cover;
mod easing;
mod flocking;
mod pace;
mod path;
pub(crate) mod pursuit;
mod queueing;
mod separation;
mod terrain;
pub(crate) mod wandering;

pub use approach::{arrive, flee, seek};
pub use blend::{blend_by_priority, blend_weighted};
pub(crate) use cohesion::Totals;
pub use cohesion::cohesion_centroid;
pub use cover::{hide, interpose};
pub use easing::{face, match_velocity};
pub(crate) use flocking::{FlockKernel, FlockSteer};
pub use flocking::{alignment, cohesion};
pub use pace::Pace;
pub use path::{PathProgress, follow_loop, follow_path};
pub use pursuit::{evade, offset_pursuit, pursue};
pub use queueing::queue;
pub(crate) use separation::{Sums, SumsKernel};
pub use separation::{chase_target, separation};
pub use terrain::{contain, follow_flow_field, follow_wall};
pub use wandering::wander;
