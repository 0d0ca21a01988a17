//! Any calls, with any numbers, give safe moves or a clear refusal.

#[path = "../game/mod.rs"]
pub mod game;

mod drivers;
mod extremes;
