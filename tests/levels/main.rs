//! Levels, as a game meets them: through `Steering::step`.

#[path = "../../examples/support/mod.rs"]
mod support;

mod buildings;
mod destinations;
mod doors;
mod lent;
mod patrols;
mod random;
mod routes;
mod sameness;
mod scenes;
mod sparse;
mod walls;
mod yard;
