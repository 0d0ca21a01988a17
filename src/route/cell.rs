//! The squares of an endless quadtree, small where walls are many and large where they are few.

use crate::level::plane::{Rect, TINY, floor, magnitude};
use crate::level::store::Store;
use crate::math::{clamp, max};
use glam::Vec2;

/// The tier of the four largest cells. They reach far beyond where an `f32` can place the body.
const TOP: u8 = 28;

/// Cells at or near a corner are at most this tier, 32 to 64 radii across. Gates are spaced by
/// the size of their cell, so this bounds the detour that they cause.
pub(super) const FINE: u8 = 4;

/// A cell splits if it and its surroundings hold more walls than this. Linking costs the square.
const MOST_WALLS: usize = 96;

/// Discs and slanting walls make more bends than square ones, so they count as this many.
const DISC_WEIGHT: usize = 6;
const SLANT_WEIGHT: usize = 2;

/// A cell wider than this many tiles splits unread, which saves scanning whole grids.
const MOST_TILES: f32 = 24.0;

/// The surroundings reach this share of a cell's side beyond it. That is just enough to keep
/// neighbours within two tiers of each other, which bounds the gates on a side.
const SURROUNDINGS: f32 = 0.375;

/// Walls further than this many radii from a cell put no corner in it and block no way through.
const MARGIN: f32 = 3.0;

/// A cell as wide as this share of a circle's radius sees its rim as a corner, not as a line.
const CURVED: f32 = 0.125;

/// The radius that routes are planned for. It is rounded up to five binary digits, by 6% at most,
/// so that similar bodies share their searches; and is well above the rounding error at both ends.
pub(crate) fn radius_class(radius: f32, from: Vec2, to: Vec2) -> f32 {
    const DROPPED: u32 = (1 << 19) - 1;
    const RESOLVABLE: f32 = 1.0 / (1 << 17) as f32;
    let least = power_of_two(max(magnitude(from), magnitude(to)) * RESOLVABLE);
    let radius = clamp(max(radius, least), TINY * 16.0, crate::math::MAX_LENGTH);
    f32::from_bits((radius.to_bits() + DROPPED) & !DROPPED)
}

/// The greatest power of two not above `x`.
fn power_of_two(x: f32) -> f32 {
    f32::from_bits(x.to_bits() & 0x7f80_0000)
}

/// A square of the quadtree for one radius class. Tier 0 is two to four radii across.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Cell {
    pub tier: u8,
    pub x: i32,
    pub y: i32,
}

impl Cell {
    pub const ROOTS: [Self; 4] = Self { tier: TOP + 1, x: 0, y: 0 }.quarters(-1);

    pub fn at(point: Vec2, tier: u8, radius: f32) -> Self {
        let smallest = point / Self { tier: 0, x: 0, y: 0 }.side(radius);
        let index = |x: f32| floor(x).clamp(-(1 << TOP), (1 << TOP) - 1) >> tier;
        Self { tier, x: index(smallest.x), y: index(smallest.y) }
    }

    pub fn side(self, radius: f32) -> f32 {
        4.0 * power_of_two(radius) * (1i32 << self.tier) as f32
    }

    pub fn area(self, radius: f32) -> Rect {
        let corner = |x: i32, y: i32| Vec2::new(x as f32, y as f32) * self.side(radius);
        Rect { low: corner(self.x, self.y), high: corner(self.x + 1, self.y + 1) }
    }

    /// The ground on which walls matter to it.
    pub fn catchment(self, radius: f32) -> Rect {
        self.area(radius).grown(MARGIN * radius)
    }

    pub fn parent(self) -> Option<Self> {
        (self.tier < TOP).then(|| Self { tier: self.tier + 1, x: self.x >> 1, y: self.y >> 1 })
    }

    pub fn children(self) -> [Self; 4] {
        self.quarters(0)
    }

    const fn quarters(self, shift: i32) -> [Self; 4] {
        let (tier, x, y) = (self.tier - 1, 2 * self.x + shift, 2 * self.y + shift);
        [
            Self { tier, x, y },
            Self { tier, x: x + 1, y },
            Self { tier, x, y: y + 1 },
            Self { tier, x: x + 1, y: y + 1 },
        ]
    }

    /// The cell of the same size next to it, unless that is off the edge of the tree.
    pub fn beside(self, (dx, dy): (i32, i32)) -> Option<Self> {
        let (x, y, half) = (self.x + dx, self.y + dy, 1 << (TOP - self.tier));
        ((-half..half).contains(&x) && (-half..half).contains(&y)).then_some(Self { x, y, ..self })
    }

    /// Whether it is divided. A cell that splits has a parent that splits.
    ///
    /// Every reason to split must be judged on the whole of the surroundings. One that looked at
    /// less would leave a vast cell beside small ones, with no gate anywhere near them.
    pub fn splits(self, store: &Store, radius: f32) -> bool {
        if self.tier == 0 {
            return false;
        }
        let side = self.side(radius);
        let area = self.catchment(radius).grown(SURROUNDINGS * side);
        let readable = store.grids(area, |grid| {
            side <= MOST_TILES * grid.layout.size || !grid.bounds().meets(area)
        });
        let mut count = 0;
        !readable
            || !store.walls(area, |wall| {
                if !wall.crosses(area) {
                    return true;
                }
                count += match wall {
                    _ if wall.bulge > 0.0 => DISC_WEIGHT,
                    _ if wall.along.x != 0.0 && wall.along.y != 0.0 => SLANT_WEIGHT,
                    _ => 1,
                };
                let corner = || match wall.bulge > 0.0 {
                    true => side > CURVED * wall.bulge,
                    false => area.surrounds(wall.a) || area.surrounds(wall.b),
                };
                count <= MOST_WALLS && !(self.tier > FINE && corner())
            })
    }
}
