//! Names for things that a `Steering` stores once.

/// A kind of agent: the name of one [`SteeringParams`](crate::SteeringParams) in a
/// [`Steering`](crate::Steering). See [`Steering::add_kind`](crate::Steering::add_kind).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Kind(pub(crate) u16);

impl Kind {
    /// The kind given to [`Steering::new`](crate::Steering::new).
    pub const DEFAULT: Self = Self(0);

    /// What a herd or flock has in common.
    #[inline(always)]
    pub(crate) fn company(self, group: u32) -> u64 {
        u64::from(self.0) << 32 | u64::from(group)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A path stored by [`Steering::add_path`](crate::Steering::add_path). No two are ever the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PathId(pub(crate) u32);

/// A shape stored by [`Steering::add_formation`](crate::Steering::add_formation).
/// No two are ever the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FormationId(pub(crate) u32);

/// A [sphere](crate::Steering::add_sphere) or [box](crate::Steering::add_box) in the way of fliers.
/// No two are ever the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ObstacleId(pub(crate) u32);
