//! Herds, formations, paths, following, fleeing and wandering.

#[path = "../game/mod.rs"]
pub mod game;

mod following;
mod formations;
mod herd_patrols;
mod herds;
mod roaming;
mod together;
