//! Off-mesh links: jumps, ladders and teleporters.

use super::digest::Digest;
use core::num::NonZeroU32;
use glam::Vec2;

/// A one-way connection, which routes count as `length` of `terrain`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    pub from: Vec2,
    pub to: Vec2,
    pub length: f32,
    pub terrain: u8,
}

impl Link {
    /// Names it in four bytes, by what it is and not by when it was added.
    pub fn tag(&self) -> NonZeroU32 {
        NonZeroU32::MIN | self.digest() as u32
    }

    pub fn digest(&self) -> u64 {
        Digest(7).point(self.from).point(self.to).number(self.length).word(self.terrain.into()).0
    }
}
