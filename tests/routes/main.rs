//! Finding the way round walls, by a level or by a game's own navigator.

#[path = "../game/mod.rs"]
pub mod game;

mod detours;
mod lent;
mod patrols;
mod random;
mod referee;
mod sparse;
