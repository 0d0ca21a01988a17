//! The shape of the API, bad input, the neighbour index and the pure behaviours.

#[path = "../game/mod.rs"]
pub mod game;

mod bad_input;
mod behaviours;
mod contract;
mod destinations;
mod explanations;
mod index;
mod oracles;
mod scans;
mod scene_files;
mod vectors;
