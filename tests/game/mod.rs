//! What the tests of every area share: one game loop, and the set-ups and measures round it.
//!
//! Each binary declares it as `pub mod game`, so that the parts it leaves unused are no warning.

// The scenes of `examples/scene.rs`, which tests build in code and judge by the same measures.
#[path = "../../examples/support/measure.rs"]
pub mod measure;
#[path = "../../examples/support/play.rs"]
pub mod play;
#[path = "../../examples/support/scene.rs"]
pub mod scene;

mod checks;
mod flock;
mod game_loop;
pub mod golden_scene;
mod point;
mod setups;
mod verdict;
mod walls;

pub use crate::{assert_in, assert_near};
pub use measure::Run;
pub use play::Game as ScenePlayer;
pub use scene::{block, ring};
pub use {checks::*, flock::*, game_loop::*, point::*, setups::*, verdict::*, walls::*};

use std::path::{Path, PathBuf};

/// The path of a file in `tests/fixtures`.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}
