//! Where an agent is, and what is special about it in this step.

use glam::Vec3;

/// Phases that go through agents out of order read only this, so it is small.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Location {
    pub position: Vec3,
    pub tag: Tag,
}

impl Location {
    #[inline(always)]
    pub const fn new(position: Vec3, profile: u32) -> Self {
        Self { position, tag: Tag(profile) }
    }

    /// Its position, and a fourth number that is quick to load with that.
    #[inline(always)]
    pub fn as_row(&self) -> [f32; 4] {
        self.position.extend(f32::from_bits(self.tag.0)).into()
    }

    #[inline(always)]
    pub fn profile(&self) -> u32 {
        self.tag.profile()
    }
}

/// The index of an agent's profile in the low bits, and a set of flags above.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tag(u32);

// Terrain can give each agent a second profile.
const _: () = assert!(2 * super::MAX_AGENTS <= Tag::RESTLESS.0 as usize);

impl Tag {
    /// It was teleported since the last step.
    pub const JUMPED: Self = Self(1 << 31);
    /// It scans its neighbours in this step.
    pub const SCAN_DUE: Self = Self(1 << 30);
    /// It keeps its last intent and course in this step, and does not think.
    pub const COASTS: Self = Self(1 << 29);
    /// This is its first step.
    pub const UNSEEN: Self = Self(1 << 28);
    /// It thinks by turns, and a wall stood between it and its goal when it last did.
    pub const FOLLOWS_ROUTE: Self = Self(1 << 27);
    /// Part of its velocity came from a push.
    pub const WAS_PUSHED: Self = Self(1 << 26);
    /// It thinks, and the velocity of its last move was zero.
    pub const STOOD: Self = Self(1 << 25);
    /// It is dormant, and has been reported so.
    pub const DORMANT: Self = Self(1 << 24);
    /// It is not where it was in the last step, or its settings or its order are new.
    pub const RESTLESS: Self = Self(1 << 23);
    /// It has just been spawned or teleported.
    pub const NEW: Self = Self(Self::UNSEEN.0 | Self::JUMPED.0);

    #[inline(always)]
    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    #[inline(always)]
    pub fn add_if(&mut self, condition: bool, flag: Self) {
        self.0 |= u32::from(condition) * flag.0;
    }

    /// As kernels hold it.
    #[inline(always)]
    pub fn bits(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub fn add_bits(&mut self, flags: i32) {
        self.0 |= flags as u32;
    }

    /// Whether a chaser sums its separation in this step. A route has no use for that.
    #[inline(always)]
    pub fn separates(self) -> bool {
        self.0 & (Self::SCAN_DUE.0 | Self::FOLLOWS_ROUTE.0) == Self::SCAN_DUE.0
    }

    #[inline(always)]
    pub fn profile(self) -> u32 {
        self.0 & (Self::RESTLESS.0 - 1)
    }

    #[inline(always)]
    pub fn set_profile(&mut self, profile: u32) {
        self.0 = self.0 - self.profile() + profile;
    }
}
