//! Any calls, with any numbers, give safe moves or a clear refusal.

#[path = "../game/mod.rs"]
pub mod game;

mod any_calls;
pub mod drivers;
mod found;
mod patience;
