//! The up axis, and the change to and from ground coordinates (u, v, height).

use super::{Vector, narrow, widen};
use glam::Vec3;

/// Which axis points up in a 3D game. It has no effect in 2D.
///
/// The other two axes, in the order given below, are the *ground plan*. See
/// [`Steering::to_ground`](crate::Steering::to_ground).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Up {
    /// The ground plan is (y, z).
    X,
    /// The ground plan is (x, z), as in Bevy, Godot and Unity.
    #[default]
    Y,
    /// The ground plan is (x, y), as in Blender and Unreal.
    Z,
}

impl Up {
    /// 1 if the ground plan runs anticlockwise seen from above in a right-handed game, else -1.
    #[inline(always)]
    pub(crate) fn handedness(self) -> f32 {
        if matches!(self, Self::Y) { -1.0 } else { 1.0 }
    }

    #[inline(always)]
    pub(crate) fn inward<V: Vector<N>, const N: usize>(self, vector: V) -> Vec3 {
        let Vec3 { x, y, z } = widen(vector);
        match self {
            Self::X if N == 3 => Vec3 { x: y, y: z, z: x },
            Self::Y if N == 3 => Vec3 { x, y: z, z: y },
            _ => Vec3 { x, y, z },
        }
    }

    #[inline(always)]
    pub(crate) fn outward<V: Vector<N>, const N: usize>(self, Vec3 { x, y, z }: Vec3) -> V {
        narrow(match self {
            Self::X if N == 3 => Vec3 { x: z, y: x, z: y },
            Self::Y if N == 3 => Vec3 { x, y: z, z: y },
            _ => Vec3 { x, y, z },
        })
    }
}
