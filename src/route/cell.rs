//! The squares of an endless quadtree, small where walls are many and large where they are few.

use super::class::Class;
use crate::level::Level;
use crate::level::plane::{Rect, floor};
use glam::Vec2;

/// The tier of the four largest cells. They reach far beyond where an `f32` can place the body.
pub(super) const TOP: u8 = 28;

/// Cells at or near a corner are at most this tier, 64 grains across. Portals are spaced by
/// the size of their cell, so this bounds the detour that they cause.
pub(super) const FINE: u8 = 4;

/// A cell splits if it and its surroundings hold more walls than this. Joining its nodes costs the square.
const MOST_WALLS: usize = 96;

/// Discs and slanting walls make more corner nodes than square ones, so they count as this many.
const DISC_WEIGHT: usize = 6;
const SLANT_WEIGHT: usize = 2;

/// A cell wider than this many tiles splits unread, which saves scanning whole grids.
const MOST_TILES: f32 = 24.0;

/// The surroundings reach this share of a cell's side beyond it. That is just enough to keep
/// neighbours within two tiers of each other, which bounds the portals on a side.
const SURROUNDINGS: f32 = 0.375;

/// Walls further than this many radii from a cell put no corner in it and block no way through.
const MARGIN: f32 = 3.0;

/// A cell as wide as this share of a circle's radius sees its rim as a corner, not as a line.
const CURVED: f32 = 0.125;

/// The edge of an area is followed by at most about this many cells, however long it is.
const CELLS_AN_EDGE: f32 = 256.0;

/// A square of the quadtree for one class. Tier 0 is four grains across.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Cell {
    pub tier: u8,
    pub x: i32,
    pub y: i32,
}

impl Cell {
    pub const ROOTS: [Self; 4] = Self { tier: TOP + 1, x: 0, y: 0 }.quarters(-1);

    pub fn at(point: Vec2, tier: u8, class: &Class) -> Self {
        let smallest = point / Self { tier: 0, x: 0, y: 0 }.side(class);
        let index = |x: f32| floor(x).clamp(-(1 << TOP), (1 << TOP) - 1) >> tier;
        Self { tier, x: index(smallest.x), y: index(smallest.y) }
    }

    pub fn side(self, class: &Class) -> f32 {
        4.0 * class.grain * (1i32 << self.tier) as f32
    }

    pub fn area(self, class: &Class) -> Rect {
        let corner = |x: i32, y: i32| Vec2::new(x as f32, y as f32) * self.side(class);
        Rect { low: corner(self.x, self.y), high: corner(self.x + 1, self.y + 1) }
    }

    /// The ground on which walls matter to it.
    pub fn catchment(self, class: &Class) -> Rect {
        self.area(class).grown(MARGIN * class.radius)
    }

    /// The ground on which an edit can change its graph: link ends are moved out of walls further off.
    pub fn influence(self, class: &Class) -> Rect {
        self.area(class).grown(2.0 * MARGIN * class.radius)
    }

    /// The ground on which an edit can change whether it [splits](Self::splits).
    pub fn surroundings(self, class: &Class) -> Rect {
        self.influence(class).grown(SURROUNDINGS * self.side(class))
    }

    /// The least and greatest cells of `tier` whose [surroundings](Self::surroundings) may meet `area`.
    pub fn span(area: Rect, tier: u8, class: &Class) -> [Self; 2] {
        let origin = Self { tier, x: 0, y: 0 };
        let area = area.grown(-2.0 * origin.surroundings(class).low.x);
        [area.low, area.high].map(|corner| Self::at(corner, tier, class))
    }

    #[cfg(feature = "serde")]
    pub fn is_sound(&self) -> bool {
        let half = 1 << TOP.saturating_sub(self.tier);
        self.tier <= TOP && [self.x, self.y].iter().all(|index| (-half..half).contains(index))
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
    /// less would leave a vast cell beside small ones, with no portal anywhere near them.
    pub fn splits(self, level: &Level, class: &Class) -> bool {
        if self.tier == 0 {
            return false;
        }
        let (side, view) = (self.side(class), class.costs.solids(level));
        let area = self.catchment(class).grown(SURROUNDINGS * side);
        let readable = view.store.grids(area, |_, grid| {
            side <= MOST_TILES * grid.layout.size || !grid.bounds().meets(area)
        });
        let minds_terrain = !class.costs.even || class.costs.barred != 0;
        let has_detail = || {
            (minds_terrain && view.store.terrain.has_detail_in(area, CELLS_AN_EDGE * side))
                || view.store.has_link_in(area)
        };
        let tolls = || class.costs.tolls(level).into_iter().flat_map(|tolls| tolls.meeting(area));
        let mut count = DISC_WEIGHT * tolls().filter(|toll| toll.is_body).take(MOST_WALLS).count();
        !readable
            || count > MOST_WALLS
            || (self.tier > FINE && (has_detail() || tolls().next().is_some()))
            || !view.walls(area, |wall| {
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
