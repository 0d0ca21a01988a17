//! What an agent learns from the bodies next to it.

use super::contact::Side;
use super::mover::{Mover, Role};
use glam::Vec3;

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

    /// Takes in that `own`, on its `side` of a contact, touches `other`, which lies along `normal`.
    #[inline(always)]
    pub(super) fn feel(&mut self, own: &Mover, side: Side, other: &Mover, normal: Vec3) {
        let (same_goal, covered) = (side.has(Side::SAME_GOAL), side.has(Side::COVERED));
        let sleeper = same_goal & other.role.has(Role::ASLEEP);
        let ahead = normal.dot(own.preferred);
        let ahead = (ahead > 0.0)
            & (ahead * ahead > AHEAD * AHEAD * own.preferred.length_squared())
            & !covered
            & (own.target != other.agent);
        // Only one of two can be stuck behind the other, or they would keep each other so.
        let leads = match same_goal {
            true => other.goal_distance < own.goal_distance,
            false => normal.dot(own.preferred + other.preferred) > 0.0,
        };
        // A walker with avoidance learns this as it negotiates.
        let stuck = other.role.has(Role::STUCK)
            & (own.role.has(Role::FLIES) | !own.role.has(Role::AVOIDS))
            & leads
            & (own.preferred.dot(other.preferred) > -AHEAD * own.speed_limit * other.speed_limit);
        let immovable = ahead & (other.is_planted() | side.has(Side::OPPOSED));
        // A sleeper of a lower rank makes way if it can, and if it cannot, is rested against.
        let holds = sleeper & (own.role.rank() <= other.role.rank());
        // Without avoidance, going round is its only way past anybody.
        let barred = immovable | ahead & (holds | !same_goal & !own.role.has(Role::AVOIDS));
        let on_its_right = own.preferred.truncate().perp_dot(normal.truncate()) < 0.0;
        self.add_if(same_goal, Self::SEES_GROUP);
        self.add_if(sleeper | covered, Self::AMONG_SLEEPERS);
        self.add_if(sleeper & (other.goal_distance < own.goal_distance) | covered, Self::SUPPORTED);
        self.add_if(barred, Self::BARRED);
        self.add_if(barred & on_its_right, Self::OPEN_LEFT);
        // One that is stuck has already looked for a way round.
        self.add_if(immovable | ahead & stuck, Self::WALLED_IN);
        self.add_if(!same_goal & other.role.has(Role::DRIVEN), Self::JOSTLED);
    }
}
