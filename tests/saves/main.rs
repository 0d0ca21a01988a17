//! Snapshots, the saves of earlier releases, rollback and tuning files.

#[path = "../game/mod.rs"]
pub mod game;

#[cfg(feature = "serde")]
mod format_1;
#[cfg(feature = "serde")]
mod game_files;
#[cfg(feature = "serde")]
mod revision;
mod rollback;
#[cfg(feature = "serde")]
mod snapshots;
#[cfg(feature = "serde")]
mod tuning;
