//! Axis-aligned boxes.

use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

/// The axes along which a set of points is worth ordering and dividing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Flat(usize, usize),
    Solid,
}

impl Shape {
    /// The ground plan: height is ignored.
    pub const GROUND: Self = Self::Flat(0, 1);
}

impl Bounds {
    /// Contains nothing, and is out of reach of everything.
    pub const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    #[inline(always)]
    pub fn at(point: Vec3) -> Self {
        Self { low: point, high: point }
    }

    #[inline(always)]
    pub fn round(points: impl Iterator<Item = Vec3>) -> Self {
        points.fold(Self::EMPTY, |bounds, point| bounds.union(&Self::at(point)))
    }

    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        (self.low.cmple(other.low) & self.high.cmpge(other.high)).all()
    }

    #[inline(always)]
    pub fn size(&self) -> Vec3 {
        self.high - self.low
    }

    #[inline(always)]
    pub fn shifted(&self, by: Vec3) -> Self {
        Self { low: self.low + by, high: self.high + by }
    }

    /// Flat if `packets` packets, spread through this box, would form a sheet thinner than a packet
    /// is wide.
    pub fn shape(&self, packets: f32) -> Shape {
        let size = self.size();
        let (thin, u, v) = if size.z <= size.x && size.z <= size.y {
            (2, 0, 1)
        } else if size.y <= size.x {
            (1, 0, 2)
        } else {
            (0, 1, 2)
        };

        if size[thin] * size[thin] * packets <= size[u] * size[v] {
            Shape::Flat(u, v)
        } else {
            Shape::Solid
        }
    }
}
