//! What a lockstep or rollback game relies on: the same bits, saves that load, and no panics.

mod drivers;
mod extremes;
#[cfg(feature = "serde")]
mod format_1;
mod golden;
mod origin;
mod rollback;
mod saga;
#[cfg(feature = "serde")]
mod saves;
#[cfg(feature = "serde")]
mod tuning;

use std::path::{Path, PathBuf};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}
