//! Boxes, lengths and tolerances on the ground plan.

use crate::math::{MAX_LENGTH, in_range, max, min, sqrt};
use core::cmp::Ordering;
use glam::Vec2;

/// The share of its radius by which a body may graze a wall and still count as clear of it.
/// Without it, a body that slides along a wall would lose sight of its way by rounding alone.
const GRAZE: f32 = 1.0 / 512.0;

/// Two units in the last place, as a share of a coordinate.
const ROUNDING: f32 = 2.0 * f32::EPSILON;

/// The least length whose square is still a normal number, with room to spare.
pub(crate) const TINY: f32 = 1.0 / (1u64 << 56) as f32;

/// How far rounding may have moved a point near `at`.
#[inline]
pub(crate) fn blur(at: Vec2) -> f32 {
    magnitude(at) * ROUNDING
}

/// How deep a body at `at` may graze a wall.
#[inline]
pub(crate) fn slack(at: Vec2, radius: f32) -> f32 {
    radius * GRAZE + blur(at)
}

#[inline]
pub(crate) fn magnitude(v: Vec2) -> f32 {
    max(v.x.abs(), v.y.abs())
}

#[inline]
pub(crate) fn length(v: Vec2) -> f32 {
    sqrt(v.length_squared())
}

/// The direction and length of `v`; +x and zero when it is too short to have a direction.
#[inline]
pub(crate) fn heading(v: Vec2) -> (Vec2, f32) {
    let length = length(v);
    if length >= TINY { (v / length, length) } else { (Vec2::X, 0.0) }
}

#[inline]
pub(crate) fn usable(v: Vec2) -> bool {
    in_range(v.x) & in_range(v.y)
}

#[inline]
pub(crate) fn usable_length(x: f32) -> bool {
    x >= 0.0 && in_range(x)
}

/// A total order on points, to break ties with.
#[inline]
pub(crate) fn order(a: Vec2, b: Vec2) -> Ordering {
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
}

/// The greatest integer not above `x`, saturating. `f32::floor` is a library call on SSE2.
#[inline]
pub(crate) fn floor(x: f32) -> i32 {
    let whole = x as i32;
    whole.saturating_sub(i32::from(whole as f32 > x))
}

/// An axis-aligned box, edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Rect {
    pub low: Vec2,
    pub high: Vec2,
}

impl Rect {
    /// All the ground that a route can cover, with room to spare.
    pub const EVERYWHERE: Self =
        Self { low: Vec2::splat(-256.0 * MAX_LENGTH), high: Vec2::splat(256.0 * MAX_LENGTH) };

    #[inline]
    pub fn spanning(a: Vec2, b: Vec2) -> Self {
        Self {
            low: Vec2::new(min(a.x, b.x), min(a.y, b.y)),
            high: Vec2::new(max(a.x, b.x), max(a.y, b.y)),
        }
    }

    #[inline]
    pub fn around(centre: Vec2, reach: f32) -> Self {
        Self { low: centre - reach, high: centre + reach }
    }

    #[inline]
    pub fn grown(self, by: f32) -> Self {
        Self { low: self.low - by, high: self.high + by }
    }

    pub fn union(self, other: Self) -> Self {
        self.including(other.low).including(other.high)
    }

    pub fn including(self, point: Vec2) -> Self {
        Self {
            low: Self::spanning(self.low, point).low,
            high: Self::spanning(self.high, point).high,
        }
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self.low.x <= other.high.x)
            & (other.low.x <= self.high.x)
            & (self.low.y <= other.high.y)
            & (other.low.y <= self.high.y)
    }

    #[inline]
    pub fn holds(self, point: Vec2) -> bool {
        self.meets(Self { low: point, high: point })
    }

    #[inline]
    pub fn surrounds(self, p: Vec2) -> bool {
        (self.low.x < p.x) & (p.x < self.high.x) & (self.low.y < p.y) & (p.y < self.high.y)
    }

    /// Whether the endless line through `on`, along the unit vector `along`, comes within `reach`.
    #[inline]
    pub fn near_line(self, on: Vec2, along: Vec2, reach: f32) -> bool {
        let (low, high) = (self.low - on, self.high - on);
        let across = Self::spanning(
            Vec2::new(along.x * low.y, along.y * low.x),
            Vec2::new(along.x * high.y, along.y * high.x),
        );
        (across.low.x - across.high.y <= reach) & (across.high.x - across.low.y >= -reach)
    }

    pub fn distance(self, point: Vec2) -> f32 {
        let (below, above) = (self.low - point, point - self.high);
        length(Vec2::new(max(max(below.x, above.x), 0.0), max(max(below.y, above.y), 0.0)))
    }

    /// The distance from `point` to the farthest corner.
    pub fn farthest(self, point: Vec2) -> f32 {
        length(Self::spanning((self.low - point).abs(), (self.high - point).abs()).high)
    }

    /// Anticlockwise from the lowest.
    pub fn corners(self) -> [Vec2; 4] {
        let Self { low, high } = self;
        [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)]
    }
}
