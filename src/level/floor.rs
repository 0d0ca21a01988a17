//! A quick test for open floor, for many bodies that stand near each other.

use super::body::SKIN;
use super::grid::Grid;
use super::plane::{Rect, blur};
use super::shape::Shape;
use super::store::Store;
use glam::Vec2;
use smallvec::SmallVec;

/// Neighbours that share one look at the level.
pub(crate) const RUN: usize = 32;

/// Among more obstacles than this, each body may as well ask the trees for itself.
const MOST_OBSTACLES: usize = 32;

/// All that is solid in one part of a level, barred terrain aside.
pub(crate) struct Floor<'a> {
    grid: Option<&'a Grid>,
    /// The boxes round all else.
    obstacles: SmallVec<[Rect; MOST_OBSTACLES]>,
}

impl<'a> Floor<'a> {
    /// A bit for each of up to [`RUN`] bodies that may have something solid within its `reach`.
    #[inline]
    pub fn shut(store: &'a Store, [x, y]: [&[f32]; 2], reach: &[f32]) -> u64 {
        // By side, so that these loops can take several bodies at once.
        let mut sides = [[0.0; RUN]; 4];
        for (i, ((&x, &y), &reach)) in (0..RUN).zip(x.iter().zip(y).zip(reach)) {
            let reach = reach + (SKIN + 1.0) * blur(Vec2::new(x, y));
            [sides[0][i], sides[1][i], sides[2][i], sides[3][i]] =
                [x - reach, y - reach, x + reach, y + reach];
        }
        let needed = |i: usize| Rect {
            low: Vec2::new(sides[0][i], sides[1][i]),
            high: Vec2::new(sides[2][i], sides[3][i]),
        };
        let floor = Self::new(store, (0..x.len()).map(needed));
        let mut shut = floor.grid.map_or(0, |grid| grid.shut(&sides)) & ((1 << x.len()) - 1);
        for obstacle in &floor.obstacles {
            shut |=
                (0..x.len()).rfold(0, |bits, i| bits << 1 | u64::from(obstacle.meets(needed(i))));
        }
        shut
    }

    /// The floor round the boxes that are `needed`.
    #[inline]
    fn new(store: &'a Store, needed: impl Iterator<Item = Rect> + Clone) -> Self {
        let mut floor = Self { grid: None, obstacles: SmallVec::new() };
        let mut area = None;
        let mut area = || {
            *area.get_or_insert_with(|| {
                needed.clone().reduce(Rect::union).unwrap_or(Rect::EVERYWHERE)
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
}
