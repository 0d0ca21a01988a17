//! What the examples, tests and benchmarks share. Each uses a part of it.

pub mod film;
pub mod measure;
pub mod play;
pub mod scene;
