//! What an agent learns from the bodies next to it.

use super::mover::Role;
use super::right_of_way::MoverLanes;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide};
use fearless_simd::{i32x8, prelude::*};

/// A body bars the way if it lies within the angle of this cosine of the preferred velocity.
const AHEAD: f32 = 0.25;

/// A set of flags.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Touch(u8);

impl Touch {
    /// It touches an agent with the same goal, or has one among its nearest neighbours.
    pub const SEES_GROUP: Self = Self(1);
    /// It touches a sleeper with the same goal, or a body that holds the goal.
    pub const AMONG_SLEEPERS: Self = Self(1 << 1);
    /// It touches such a sleeper that is nearer to their goal, or a body that holds the goal.
    pub const SUPPORTED: Self = Self(1 << 2);
    /// A body in its way will not make way, so it has to go round.
    pub const BARRED: Self = Self(1 << 3);
    /// Such a body stands to its right.
    pub const OPEN_LEFT: Self = Self(1 << 4);
    /// A body in its way cannot be asked to move: it is fixed, an opponent, or stuck itself.
    pub const WALLED_IN: Self = Self(1 << 5);
    /// It made way for a body with another goal that is going somewhere.
    pub const JOSTLED: Self = Self(1 << 6);
    /// A wall changed its velocity.
    pub const WALL: Self = Self(1 << 7);

    #[inline(always)]
    pub fn has(self, touch: Self) -> bool {
        self.0 & touch.0 != 0
    }

    #[inline(always)]
    pub(super) fn add_if(&mut self, condition: bool, touch: Self) {
        self.0 |= u8::from(condition) * touch.0;
    }

    #[inline(always)]
    pub(super) fn add(&mut self, touch: Self) {
        self.0 |= touch.0;
    }
}

impl core::ops::BitOr for Touch {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Eight agents, each of which touches another.
pub(super) struct Touching<'a, S: Simd, const IS_3D: bool> {
    pub own: &'a MoverLanes<S>,
    pub other: &'a MoverLanes<S>,
    /// The preferred velocities of the two.
    pub preferred: [Wide<S, IS_3D>; 2],
    /// Towards the other.
    pub normal: Wide<S, IS_3D>,
    pub same_goal: Mask<S>,
    /// Whether the two are opponents, and both can move.
    pub opposed: Mask<S>,
    /// Whether the agent's shared goal is under the other, which stands and cannot be moved.
    pub covered: Mask<S>,
}

impl<S: Simd, const IS_3D: bool> Touching<'_, S, IS_3D> {
    /// What the agents learn from it, in the lanes that `feel`.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn feel(self, feel: Mask<S>) -> [Touch; LANES] {
        let Self { own, other, preferred: [wish, their_wish], normal, same_goal, opposed, covered } =
            self;
        let (sleeper, ahead) = (same_goal & other.has(Role::ASLEEP), normal.dot(wish));
        let ahead = ahead.is_gt(0.0)
            & (ahead * ahead).is_gt(wish.dot(wish) * (AHEAD * AHEAD))
            & !covered
            & !own.chases(other);
        // Only one of two can be stuck behind the other, or they would keep each other so.
        let nearer = other.goal_distance.is_lt(own.goal_distance);
        let leads = same_goal & nearer | !same_goal & normal.dot(wish + their_wish).is_gt(0.0);
        // A walker with avoidance learns this as it negotiates.
        let stuck = other.has(Role::STUCK)
            & (own.has(Role::FLIES) | !own.has(Role::AVOIDS))
            & leads
            & wish.dot(their_wish).is_gt(own.speed_limit * -AHEAD * other.speed_limit);
        let immovable = ahead & (other.is_planted() | opposed);
        // A sleeper of a lower rank makes way if it can, and if it cannot, is rested against.
        let holds = sleeper & own.rank().is_le(other.rank());
        // Without avoidance, going round is its only way past anybody.
        let barred = immovable | ahead & (holds | !same_goal & !own.has(Role::AVOIDS));
        let mut flags = i32x8::splat(normal.x.simd, 0);
        for (lanes, touch) in [
            (same_goal, Touch::SEES_GROUP),
            (sleeper | covered, Touch::AMONG_SLEEPERS),
            (sleeper & nearer | covered, Touch::SUPPORTED),
            (barred, Touch::BARRED),
            (barred & wish.cross(normal).is_lt(0.0), Touch::OPEN_LEFT),
            // One that is stuck has already looked for a way round.
            (immovable | ahead & stuck, Touch::WALLED_IN),
            (!same_goal & other.has(Role::DRIVEN), Touch::JOSTLED),
        ] {
            flags |= lanes.to_vector() & i32::from(touch.0);
        }
        (flags & feel.to_vector()).to_array().map(|flags| Touch(flags as u8))
    }
}
