//! Flocks, flight, turn limits, bounds and wrapping.

#[path = "../game/mod.rs"]
pub mod game;

mod bounds;
mod default_tuning;
mod flight;
mod published;
mod rules;
mod solids;
mod turning;
mod wrapping;
