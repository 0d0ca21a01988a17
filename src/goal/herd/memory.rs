//! What a herd animal remembers.

use glam::Vec3;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(Rust, packed(4))]
pub(crate) struct HerdMemory {
    pub group_key: u64,
    pub centroid: Vec3,
    /// The patrol point that it is walking to, or grazing at.
    pub point: Vec3,
    /// Seconds left to graze.
    pub pause: f32,
    /// The number of animals in its herd at the last scan.
    pub count: u32,
    pub walking: bool,
    /// Whether its last search for a reachable patrol point failed.
    pub stuck: bool,
}

impl HerdMemory {
    pub fn new(group_key: u64) -> Self {
        Self {
            group_key,
            centroid: Vec3::ZERO,
            point: Vec3::ZERO,
            pause: 0.0,
            count: 1,
            walking: false,
            stuck: false,
        }
    }

    /// Moves the origin to `offset`.
    pub fn shift(&mut self, offset: Vec3) {
        for point in [&mut self.centroid, &mut self.point] {
            *point = crate::math::shifted(*point, offset);
        }
    }
}
