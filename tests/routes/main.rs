//! Finding the way round walls, by a level or by a game's own navigator.

#[path = "../game/mod.rs"]
pub mod game;

mod breakable;
mod congestion;
mod detours;
mod lent;
mod links;
mod nearest;
mod patrols;
mod promptness;
mod random;
mod referee;
mod sizes;
mod sparse;
mod terrain;
mod ways_out;
