//! What avoidance and contacts know about one agent.

use glam::{Vec2, Vec3};

/// A set of flags, below a rank.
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
    /// It has come to rest at its goal.
    pub const RESTS: Self = Self(1 << 4);
    /// It has a meeting point.
    pub const MEETS: Self = Self(1 << 5);
    pub const FLIES: Self = Self(1 << 6);
    /// Its acceleration limit is all that stands between its wish and its velocity.
    pub const PLAIN: Self = Self(1 << 7);
    /// It does not look ahead in this step.
    pub const COASTS: Self = Self(1 << 8);
    /// It makes for a place by another agent, which a body that cannot move may have taken.
    pub const PLACED: Self = Self(1 << 9);

    /// It thinks seldom and does so now, so it may turn by as much as it could have since it last did.
    pub const CATCHES_UP: Self = Self(1 << 10);
    pub(super) const FLAG_BITS: u32 = 11;

    /// A goal's favour, from -1 to 1, counts for more than insisting; together they are less than a
    /// whole priority.
    #[inline(always)]
    pub fn ranked(priority: i16, priority_bias: i8, insists: bool) -> Self {
        Self(
            (8 * i32::from(priority) + 2 * i32::from(priority_bias) + i32::from(insists))
                << Self::FLAG_BITS,
        )
    }

    /// A lower one gives way altogether.
    #[inline(always)]
    pub fn rank(self) -> i32 {
        self.0 >> Self::FLAG_BITS
    }

    #[inline(always)]
    pub fn has(self, role: Self) -> bool {
        self.0 & role.0 != 0
    }

    #[inline(always)]
    pub fn and_if(self, condition: bool, role: Self) -> Self {
        Self(self.0 | (role.0 * i32::from(condition)))
    }
}

/// One cache line. Kernels read it four words at a time, so their order matters.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Mover {
    /// Its velocity as the step begins.
    pub velocity: Vec3,
    pub radius: f32,
    /// How hard it is to shift, on the scale of a length. Shares go by its square.
    pub heft: f32,
    pub role: Role,
    pub meeting: Vec2,
    /// How far it has to go to the meeting point.
    pub depth: f32,
    pub speed_limit: f32,
    /// Seconds ahead that it heeds a collision.
    pub horizon: f32,
    pub frustration: f32,
    pub wanted: Vec3,
    /// The index of its profile.
    pub profile: u32,
}

impl Mover {
    /// Whether it stands, and nothing can move it.
    #[inline(always)]
    pub fn is_planted(&self) -> bool {
        self.role.has(Role::FIXED) & !self.role.has(Role::DRIVEN)
    }
}
