//! Names for things that a `Steering` stores once.

use nonmax::NonMaxU64;

/// A kind of agent: the name of one [`SteeringParams`](crate::SteeringParams) in a
/// [`Steering`](crate::Steering). See [`Steering::add_kind`](crate::Steering::add_kind).
///
/// Kinds are numbered in turn, so that of another steering may name a different tuning in this one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Kind(pub(crate) u16);

impl Kind {
    /// The kind given to [`Steering::new`](crate::Steering::new).
    pub const DEFAULT: Self = Self(0);

    /// The kind and the group in one number. Agents with equal keys form one herd or flock.
    #[inline(always)]
    pub(crate) fn group_key(self, group: u32) -> u64 {
        u64::from(self.0) << 32 | u64::from(group)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A path stored by [`Steering::add_path`](crate::Steering::add_path).
///
/// A steering numbers its handles in turn, and does not reuse that of something removed. But the
/// handle of another steering may name something else in this one, and
/// [`restore`](crate::Steering::restore) and `clone_from` wind the count back: drop the handles
/// made after the state that you go back to, since they will be given out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PathId(pub(crate) u32);

/// A shape stored by [`Steering::add_formation`](crate::Steering::add_formation).
///
/// It is unique only as a [`PathId`] is: within one steering, and not across a restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FormationId(pub(crate) u32);

/// A set of points stored by [`Steering::add_goals`](crate::Steering::add_goals).
///
/// It is unique only as a [`PathId`] is: within one steering, and not across a restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GoalsId(pub(crate) u32);

/// A [sphere](crate::Steering::add_sphere) or [box](crate::Steering::add_box) in the way of fliers.
///
/// It is unique only as a [`PathId`] is: within one steering, and not across a restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ObstacleId(pub(crate) u32);

/// Names one piece of a [`Level`](crate::Level), which does not reuse the handle once the piece is removed.
///
/// Two levels give the same handle to the same shape added in the same turn. So does one level
/// before and after a [`restore`](crate::Steering::restore).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PieceId {
    /// Its spare value keeps an optional handle, and so a `Move`, eight bytes smaller.
    #[cfg_attr(feature = "serde", serde(with = "super::signed_in_text"))]
    serial: NonMaxU64,
    /// A hash of the piece as added, which tells apart the handles of two levels.
    #[cfg_attr(feature = "serde", serde(with = "super::signed_in_text"))]
    pub(crate) check: u64,
}

impl PieceId {
    /// The serial number of the handles that name no piece of a level.
    const FOREIGN: NonMaxU64 = NonMaxU64::MAX;

    pub(crate) fn new(serial: u64, check: u64) -> Self {
        Self { serial: NonMaxU64::new(serial).unwrap_or(Self::FOREIGN), check }
    }

    #[inline(always)]
    pub(crate) fn serial(self) -> u64 {
        self.serial.get()
    }

    /// A handle for a link of a game's own [`Navigator`](crate::Navigator). It names no piece of
    /// any level.
    ///
    /// ```
    /// assert_eq!(drove::PieceId::from_number(7).number(), Some(7));
    /// ```
    #[must_use]
    pub const fn from_number(number: u64) -> Self {
        Self { serial: Self::FOREIGN, check: number }
    }

    /// The number that it was [made from](Self::from_number), or `None` for a piece of a level.
    #[must_use]
    pub const fn number(self) -> Option<u64> {
        if self.serial.get() == Self::FOREIGN.get() { Some(self.check) } else { None }
    }
}
