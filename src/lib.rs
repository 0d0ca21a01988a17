//! Steering and flocking for games: hordes that surround, crowds that come to rest, herds that roam
//! and flocks that wheel.
//!
//! A game hands [`Steering::step`] this frame's [`Agent`]s and gets back a [`Move`] for each. The
//! crate owns no entities, no clock, no threads by default and no engine types.
//!
//! ```
//! use drove::{Agent, Steering, SteeringParams};
//! use glam::Vec2;
//!
//! const PLAYER: u64 = 0;
//! // Body radius and top speed, in your own unit of length.
//! let mut steering = Steering::new(SteeringParams::new(0.4, 4.0))?;
//! let (player, mut enemy, dt) = (Vec2::ZERO, Vec2::new(20.0, 5.0), 1.0 / 60.0);
//!
//! // Every frame:
//! let agents = [Agent::new(1, enemy).chase(PLAYER), Agent::new(PLAYER, player).scripted()];
//! let step = steering.step(agents, dt)?[0];
//! enemy += step.velocity * dt; // or hand step.destination to your own pathfinder
//! if step.attack { /* swing */ }
//! # Ok::<(), drove::Error>(())
//! ```
//!
//! In order, it aims to be safe to apply whatever the input, the same to the bit on every machine,
//! believable with no tuning, and fast.
//!
//! | For | See |
//! |---|---|
//! | Goals: chase, move to, herd, flock, follow and the rest | [`Agent`] |
//! | Tuning, and kinds of agent | [`SteeringParams`], [`Steering::add_kind`] |
//! | Walls, terrain, links and routes, or your own navmesh | [`Level`], [`Navigator`] |
//! | Steering rules as pure functions | [`behaviour`] |
//! | Who is near whom, and whom a shot hits | [`NeighbourIndex`], [`Steering::cast_bodies`] |
//! | Why an agent did that | [`Steering::watch`] |
//! | Rollback and saved games | [`Steering::snapshot`], and `Clone` |
//!
//! # Features
//!
//! - `std` (default): picks AVX2 at run time. Without it the crate is `no_std` + `alloc`.
//! - `serde`: tuning files and snapshots.
//! - `parallel`: spreads a step over the caller's rayon pool, with the same result. The step waits
//!   for that pool, so keep long jobs, such as loading assets, in another.

#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]
#![deny(missing_docs)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

extern crate alloc;

pub mod behaviour;
mod crowd;
mod goal;
mod index;
mod level;
mod math;
mod neighbours;
mod params;
mod route;
mod saved;
mod steering;
mod step;
mod types;

pub use level::{Hit, Level, PieceId, Tile, Tiles};
pub use neighbours::{NeighbourIndex, Neighbourhood};
pub use params::{
    ChaseParams, CrowdParams, FearParams, FlightParams, FlockParams, FollowParams, HerdParams,
    MotionParams, RouteParams, SteeringParams, WanderParams,
};
pub use route::{Navigator, Route};
pub use saved::Snapshot;
/// The list that the queries of a [`NeighbourIndex`] return.
#[doc(no_inline)]
pub use smallvec::SmallVec;
pub use steering::{BodyHit, Steering};
pub use types::{
    Agent, BadField, BorrowPoint, Counters, Error, Explanation, FormationId, FormationShape,
    GoalsId, Kind, LevelError, MAX_AGENTS, Move, Neighbour, ObstacleId, PathId, Phase, Status,
    Stroke, Subject, Term, Up, Vector, Wait,
};

/// Compiles and runs the code in the README and the manual.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../docs/action-games.md")]
    mod action_games {}
    #[doc = include_str!("../docs/behaviours.md")]
    mod behaviours {}
    #[doc = include_str!("../docs/chasing.md")]
    mod chasing {}
    #[doc = include_str!("../docs/crowds.md")]
    mod crowds {}
    #[doc = include_str!("../docs/determinism.md")]
    mod determinism {}
    #[doc = include_str!("../docs/engines.md")]
    mod engines {}
    #[doc = include_str!("../docs/flocks.md")]
    mod flocks {}
    #[doc = include_str!("../docs/herds.md")]
    mod herds {}
    #[doc = include_str!("../docs/levels.md")]
    mod levels {}
    #[cfg(feature = "serde")]
    #[doc = include_str!("../docs/saving.md")]
    mod saving {}
    #[doc = include_str!("../docs/strategy-games.md")]
    mod strategy_games {}
}
