//! What must change no move: order, threads, copies, pauses, units and the origin.

#[path = "../game/mod.rs"]
pub mod game;

mod flocks;
mod golden;
mod great_crowds;
mod levels;
mod open_ground;
mod origin;
