//! Bodies among bodies: avoidance, contacts, right of way and coming to rest.

#[path = "../game/mod.rs"]
pub mod game;

mod arrival;
mod caps;
mod dormancy;
mod errands;
mod flow;
mod mazes;
mod motion;
mod overlap;
mod real_games;
mod right_of_way;
mod scenes;
mod stuck;
mod taking_turns;
mod teams;
mod time_slicing;
mod walking_in_3d;
