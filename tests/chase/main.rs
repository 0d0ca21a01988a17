//! Chasing: attacks, attack slots round a target, and attack tokens.

#[path = "../game/mod.rs"]
pub mod game;

mod attack_tokens;
mod attacks;
mod buildings;
mod scenes;
mod surround;
