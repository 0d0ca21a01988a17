//! Bots play the sample games of `examples/games`, which the playground puts on screen.

#[path = "../../examples/games/skirmish.rs"]
pub mod skirmish;
#[path = "../../examples/games/survivors.rs"]
pub mod survivors;

mod skirmish_bot;
mod survivors_bot;

/// The seeds that each game is played with, and its frame rate with each.
const RUNS: [(u64, f32); 3] = [(1, 60.0), (2, 30.0), (3, 20.0)];
