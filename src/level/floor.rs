//! A quick test for open floor, for many bodies that stand near each other.

use super::body::SKIN;
use super::grid::Grid;
use super::plane::{Rect, blur};
use super::shape::Shape;
use super::store::Store;
use glam::Vec2;
use smallvec::SmallVec;

/// Among more obstacles than this, each body may as well ask the trees for itself.
const MOST_OBSTACLES: usize = 32;

/// All that is solid in one part of a level, barred terrain aside.
pub(crate) struct Floor<'a> {
    grid: Option<&'a Grid>,
    /// The boxes round all else.
    obstacles: SmallVec<[Rect; MOST_OBSTACLES]>,
}

impl<'a> Floor<'a> {
    /// The box that must be open for a body that can touch what is within `reach`.
    #[inline(always)]
    pub fn needed(centre: Vec2, reach: f32) -> Rect {
        Rect::around(centre, reach + (SKIN + 1.0) * blur(centre))
    }

    /// The floor round the boxes that are `needed`.
    #[inline]
    pub fn new(store: &'a Store, needed: &[Rect]) -> Self {
        let mut floor = Self { grid: None, obstacles: SmallVec::new() };
        let mut area = None;
        let mut area = || {
            *area.get_or_insert_with(|| {
                needed.iter().copied().reduce(Rect::union).unwrap_or(Rect::EVERYWHERE)
            })
        };
        let is_whole = store.enclosures.iter().all(|(_, shape)| match shape {
            Shape::Tiles(grid) => floor.grid.replace(grid).is_none(),
            // Otherwise a body outside the bounds, and far from their walls, would seem free.
            _ => shape.extent().holds(area().low) && shape.extent().holds(area().high),
        }) && (store.walls.is_empty() && store.solids.is_empty()
            || floor.gather(store, area()));
        if !is_whole {
            floor.obstacles = [Rect::EVERYWHERE][..].into();
        }
        floor
    }

    /// Returns whether there was room for all the pieces in `area`.
    fn gather(&mut self, store: &'a Store, area: Rect) -> bool {
        let Self { grid, obstacles } = self;
        let mut add = |bounds: Rect| {
            obstacles.push(bounds);
            obstacles.len() < MOST_OBSTACLES
        };
        // A disc is among the solids too.
        store
            .walls
            .visit(|bounds| bounds.meets(area), |wall| wall.item.bulge > 0.0 || add(wall.bounds))
            && store.solids.visit(
                |bounds| bounds.meets(area),
                |solid| match (store.open_grids > 0).then(|| &store.pieces[&solid.piece]) {
                    Some(Shape::Tiles(tiles)) if grid.is_none() => grid.replace(tiles).is_none(),
                    _ => add(solid.bounds),
                },
            )
    }

    /// Whether there is certainly nothing solid in one of the boxes that it was made for.
    #[inline(always)]
    pub fn is_open(&self, needed: Rect) -> bool {
        self.grid.is_none_or(|grid| grid.is_open(needed))
            & !self.obstacles.iter().fold(false, |any, obstacle| any | obstacle.meets(needed))
    }
}
