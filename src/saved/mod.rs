//! What outlives a run: tuning files and snapshots.

#[cfg(feature = "serde")]
mod durable;
#[cfg(feature = "serde")]
mod envelope;
#[cfg(feature = "serde")]
mod record;
#[cfg(feature = "serde")]
mod resume;
#[cfg(feature = "serde")]
mod settings;
mod snapshot;
#[cfg(feature = "serde")]
mod tuning;
#[cfg(feature = "serde")]
mod v1;
#[cfg(feature = "serde")]
mod v2;

pub use snapshot::Snapshot;
