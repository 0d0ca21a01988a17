//! Chasing: attacks, fights, places to attack from, attack tokens and prey.

#[path = "../game/mod.rs"]
pub mod game;

mod attack_tokens;
mod attacks;
mod buildings;
mod fights;
mod free_places;
mod great_hordes;
mod hills;
mod places;
mod prey;
mod scenes;
mod stage;
mod surround;
