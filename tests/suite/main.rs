//! The tests of the public API, as one binary so that they are compiled and linked once.

#[path = "../../examples/support/mod.rs"]
mod support;

mod verdict;
mod world;

mod api;
mod arrival;
mod bad_input;
mod behaviours;
mod caps;
mod chase;
mod crowd_scenes;
mod destinations;
mod explanations;
mod ground;
mod herd;
mod horde_scenes;
mod index;
mod invariance;
mod motion;
mod oracles;
mod overlap;
mod real_games;
mod right_of_way;
mod scans;
mod scene_files;
mod surround;
mod turns;
mod vectors;
