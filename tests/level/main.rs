//! Walls, and levels that change under a crowd.

#[path = "../game/mod.rs"]
pub mod game;

mod destinations;
mod doors;
mod hills;
mod lag;
mod queries;
mod scenes;
mod walls;
