//! What avoidance and contacts know about one agent.

use super::outcome::Outcome;
use glam::{Vec2, Vec3};

/// A set of flags in the low bits, and a rank in the high ones.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Role(pub i32);

impl Role {
    /// It has contacts.
    pub const SOLID: Self = Self(1);
    /// It has avoidance.
    pub const AVOIDS: Self = Self(1 << 1);
    /// Nothing moves it: it is scripted, or its top speed is zero.
    pub const FIXED: Self = Self(1 << 2);
    /// It moves on purpose, and not just to make room. Only these make standing agents step aside,
    /// or one step aside would ripple through a crowd.
    pub const DRIVEN: Self = Self(1 << 3);
    /// It has come to rest at its goal, or as near as it can get.
    pub const ASLEEP: Self = Self(1 << 4);
    /// Others may have the same goal: [`Mover::shared_goal`] is set.
    pub const SHARES_GOAL: Self = Self(1 << 5);
    pub const FLIES: Self = Self(1 << 6);
    /// It has no limit on turning or climbing, and no push.
    pub const PLAIN: Self = Self(1 << 7);
    /// It skips avoidance in this step, and holds its course.
    pub const COASTS: Self = Self(1 << 8);
    /// It makes for an attack slot or a formation slot, and sleepers let it by.
    pub const SEEKS_SLOT: Self = Self(1 << 9);
    /// It has a new order, and [`Headway::velocity`] is the one that it is about to take.
    pub const SETS_OFF: Self = Self(1 << 10);
    /// It stands against bodies that never budge. Its preferred velocity is only the way that it would go.
    pub const STUCK: Self = Self(1 << 11);
    /// Either of [`Self::DRIVEN`] and [`Self::STUCK`].
    pub const STIRS: Self = Self(Self::DRIVEN.0 | Self::STUCK.0);
    /// It holds a claim to the right of way, or gives way for one.
    pub const IN_CLAIM: Self = Self(1 << 12);
    /// It is jammed, and may be about to make one.
    pub const MAY_CLAIM: Self = Self(1 << 13);
    /// Either of those two.
    pub const CLAIMS: Self = Self(Self::IN_CLAIM.0 | Self::MAY_CLAIM.0);
    pub(super) const FLAG_BITS: u32 = 14;

    #[inline(always)]
    pub fn ranked(rank: i32) -> Self {
        Self(rank << Self::FLAG_BITS)
    }

    #[inline(always)]
    pub fn rank(self) -> i32 {
        self.0 >> Self::FLAG_BITS
    }

    #[inline(always)]
    pub fn has(self, role: Self) -> bool {
        self.0 & role.0 != 0
    }

    /// Every flag that any of the `roles` has, but [`Self::COASTS`] only if all do.
    #[inline(always)]
    pub fn of_all(roles: impl Iterator<Item = Self>) -> Self {
        Self(roles.fold(0, |all, role| all | role.0 ^ Self::COASTS.0) ^ Self::COASTS.0)
    }

    #[inline(always)]
    pub fn and_if(self, condition: bool, role: Self) -> Self {
        Self(self.0 | (role.0 * i32::from(condition)))
    }
}

impl core::ops::BitOr for Role {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Kernels read it four words at a time, so the order of the fields matters.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Mover {
    pub radius: f32,
    /// How hard it is to shift, on the scale of its squared radius.
    pub mass: f32,
    pub role: Role,
    pub speed_limit: f32,
    pub shared_goal: Vec2,
    /// How far it has to go to the shared goal.
    pub goal_distance: f32,
    /// The ordinal of the agent that it chases.
    pub target: u32,
    /// The velocity that it would take if it were alone.
    pub preferred: Vec3,
    /// The index of its profile.
    pub profile: u32,
    /// Seconds ahead that it heeds a collision.
    pub time_horizon: f32,
}

/// How a mover is getting on as the step begins. Contacts have no use for it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub(crate) struct Headway {
    pub velocity: Vec3,
    pub frustration: f32,
}

impl Headway {
    #[inline(always)]
    pub(super) fn as_row(&self) -> [f32; 4] {
        self.velocity.extend(self.frustration).into()
    }
}

impl Mover {
    /// Its preferred velocity, and a fourth number that is quick to load with that.
    #[inline(always)]
    pub(super) fn preferred_row(&self) -> [f32; 4] {
        self.preferred.extend(f32::from_bits(self.profile)).into()
    }

    /// The velocity that it sets out to take.
    #[inline(always)]
    pub fn wish(&self) -> Vec3 {
        if self.role.has(Role::STUCK) { Vec3::ZERO } else { self.preferred }
    }

    /// The velocity that it has chosen, given its `outcome` from avoidance.
    pub fn choice(&self, outcome: &Outcome) -> Vec3 {
        if self.role.has(Role::COASTS) { self.wish() } else { outcome.velocity }
    }
}
