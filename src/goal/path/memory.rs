//! How far an agent has got along a path.

use crate::types::PathId;
use glam::Vec3;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PathMemory {
    pub path: PathId,
    pub next: u32,
    /// Where the leg to the next waypoint began.
    pub from: Vec3,
}

impl PathMemory {
    pub fn new(path: PathId, next: u32, from: Vec3) -> Self {
        Self { path, next, from }
    }
}
