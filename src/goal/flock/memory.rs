//! What a flocking agent decided at its last scan.

use glam::Vec3;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FlockMemory {
    pub heading: Vec3,
    /// From -1, for the agent's minimum speed, to 1, for its top speed.
    pub throttle: f32,
    /// How far walls and bounds have turned `heading`, as the squared distance between the two unit
    /// vectors.
    pub deflection: f32,
}
