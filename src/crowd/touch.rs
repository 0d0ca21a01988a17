//! What an agent learns from the bodies next to it.

use super::mover::{Mover, Role};
use glam::Vec3;

/// A body bars the way if it lies within the angle of this cosine of the preferred velocity.
const AHEAD: f32 = 0.25;
/// A body that leaves more than this share of a contact to the other will not budge.
const STUBBORN: f32 = 0.8;

/// A set of flags.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Touch(u8);

impl Touch {
    /// It touches a mate that rests, or a body that cannot be moved and may have its place.
    pub const BESIDE_MATE: Self = Self(1);
    /// It touches one that rests nearer to their meeting point, or one that stands on it.
    pub const BEHIND_MATE: Self = Self(1 << 1);
    /// A body in its way stands, and will not budge.
    pub const BARRED: Self = Self(1 << 2);
    /// Such a body stands to its right.
    pub const OPEN_LEFT: Self = Self(1 << 3);
    /// It touches a stranger that is going somewhere.
    pub const JOSTLED: Self = Self(1 << 5);
    /// A stranger is in its way.
    pub const HINDERED: Self = Self(1 << 6);
    /// It touches any body at all.
    pub const ANYTHING: Self = Self(1 << 7);
    /// It touches a mate, or has one among its nearest neighbours.
    pub const SEES_MATE: Self = Self(1 << 4);

    #[inline(always)]
    pub fn has(self, touch: Self) -> bool {
        self.0 & touch.0 != 0
    }

    #[inline(always)]
    fn add_if(&mut self, condition: bool, touch: Self) {
        self.0 |= u8::from(condition) * touch.0;
    }

    /// Takes in that `own` touches `other`, which lies along `normal`, and must take `share` of it.
    #[inline(always)]
    pub(super) fn feel(
        &mut self,
        own: &Mover,
        other: &Mover,
        normal: Vec3,
        (mates, covered): (bool, bool),
        share: f32,
    ) {
        let (resting, driven) = (
            mates & other.role.has(Role::ASLEEP) & !own.role.outranks(other.role),
            other.role.has(Role::DRIVEN),
        );
        let ahead = normal.dot(own.preferred);
        let ahead =
            (ahead > 0.0) & (ahead * ahead > AHEAD * AHEAD * own.preferred.length_squared());
        let barred = ahead & !driven & !covered & (share > STUBBORN);
        self.add_if(true, Self::ANYTHING);
        self.add_if(mates, Self::SEES_MATE);
        self.add_if(
            resting | covered | own.role.has(Role::HAS_SLOT) & other.is_planted(),
            Self::BESIDE_MATE,
        );
        self.add_if(
            resting & (other.goal_distance < own.goal_distance) | covered,
            Self::BEHIND_MATE,
        );
        self.add_if(barred, Self::BARRED);
        self.add_if(
            barred & (own.preferred.truncate().perp_dot(normal.truncate()) < 0.0),
            Self::OPEN_LEFT,
        );
        self.add_if(!mates & driven, Self::JOSTLED);
        self.add_if(!mates & ahead, Self::HINDERED);
    }
}
