//! Walls and tiles: their geometry, and queries about it.

mod airspace;
mod body;
pub(crate) mod digest;

mod navigator;
mod nearest;
mod outline;
mod piece;
pub(crate) mod plane;
mod query;

#[cfg(feature = "serde")]
mod saved;
mod shape;
mod shift;
pub(crate) mod store;
#[cfg(test)]
mod tests;
mod tiles;
pub(crate) mod wall;
mod wander;

pub(crate) use airspace::{Airspace, Solid};
pub(crate) use body::Fence;

pub use navigator::Navigator;
pub(crate) use navigator::{CORNERS, Ground, Lent};

pub(crate) use piece::PieceKey;
#[cfg(feature = "serde")]
pub(crate) use saved::{SavedLevel, SavedShape};
pub use tiles::Tiles;

pub use crate::types::PieceId;

use crate::{BorrowPoint, LevelError, Vector};
use alloc::sync::Arc;
use core::fmt;
use glam::Vec2;
use shape::Shape;
use store::Store;
use tiles::Grid;

/// A ground plan of solid things that walkers cannot enter and find their way round.
///
/// Pieces may overlap, and may come and go between any two steps. Behaviour depends only on what
/// is in the level, not on the order it came in. A clone costs the same however large the level;
/// the first edit after it copies what the two share.
///
/// ```
/// use drove::Level;
///
/// let mut level = Level::new();
/// level.add_bounds([-20.0, -20.0], [20.0, 20.0])?;
/// let gate = level.add_segment([0.0, -20.0], [0.0, 20.0])?;
/// assert_eq!(level.next_waypoint([-5.0, 0.0], [5.0, 0.0], 0.4), None);
///
/// level.remove(gate);
/// assert_eq!(level.next_waypoint([-5.0, 0.0], [5.0, 0.0], 0.4), Some([5.0, 0.0]));
/// # Ok::<(), drove::LevelError>(())
/// ```
#[derive(Clone, Default)]
pub struct Level {
    pub(crate) store: Arc<Store>,
}

fn point(given: impl Vector<2>) -> Vec2 {
    Vec2::from_array(given.into())
}

impl Level {
    /// The most columns, and the most rows, in one tile grid.
    pub const MAX_TILES: usize = crate::types::MAX_TILES;

    /// The most corners in one polygon.
    pub const MAX_CORNERS: usize = 65_536;

    /// Open ground without end.
    ///
    /// ```
    /// # use drove::{Level, Steering, SteeringParams};
    /// # let mut steering = Steering::<[f32; 2]>::new(SteeringParams::default())?;
    /// let mut next_floor = Level::new();
    /// next_floor.add_bounds([0.0, 0.0], [40.0, 30.0])?;
    /// *steering.level_mut() = next_floor;
    /// assert!(!steering.level().is_empty());
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it has no pieces.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.store.pieces.is_empty()
    }

    /// Adds a wall of no thickness, solid from both sides.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_segment([0.0, -1.0], [0.0, 1.0])?;
    /// assert!(!level.line_of_sight([-1.0, 0.0], [1.0, 0.0], 0.0));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If a coordinate is NaN or beyond ±1e15.
    pub fn add_segment(
        &mut self,
        a: impl Vector<2>,
        b: impl Vector<2>,
    ) -> Result<PieceId, LevelError> {
        Ok(self.add(Shape::segment(point(a), point(b))?))
    }

    /// Adds a solid polygon, convex or not, in either winding. The first corner may be repeated
    /// at the end. Where a polygon crosses itself, the even-odd rule says what is solid.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_polygon([[0.0, 0.0], [4.0, 0.0], [0.0, 4.0]])?;
    /// assert!(!level.line_of_sight([-1.0, 1.0], [5.0, 1.0], 0.0));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If a coordinate is NaN or beyond ±1e15, or there are fewer than three distinct corners or
    /// more than [`MAX_CORNERS`](Self::MAX_CORNERS).
    pub fn add_polygon<P: Vector<2>>(
        &mut self,
        corners: impl IntoIterator<Item = impl BorrowPoint<P>>,
    ) -> Result<PieceId, LevelError> {
        Ok(self
            .add(Shape::polygon(&mut corners.into_iter().map(|corner| point(*corner.borrow())))?))
    }

    /// Adds a solid circle.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_circle([0.0, 0.0], 2.0)?;
    /// assert!(!level.line_of_sight([-5.0, 2.2], [5.0, 2.2], 0.4));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If a number is NaN or beyond ±1e15, or the radius is negative.
    pub fn add_circle(
        &mut self,
        centre: impl Vector<2>,
        radius: f32,
    ) -> Result<PieceId, LevelError> {
        Ok(self.add(Shape::circle(point(centre), radius)?))
    }

    /// Adds a tile grid, asking `solid(column, row)` once about each tile. It takes a bit a tile.
    ///
    /// ```
    /// use drove::{Level, Tiles};
    ///
    /// let map = [b"..#..", b"..#..", b"....."];
    /// let mut level = Level::new();
    /// level.add_tiles(Tiles::new(5, 3, 1.0), |column, row| map[row][column] == b'#')?;
    /// assert!(level.next_waypoint([0.5, 0.5], [4.5, 0.5], 0.4).is_some());
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If a side is 0 or more than [`MAX_TILES`](Self::MAX_TILES), the tile size is not positive,
    /// or the grid reaches beyond ±1e15. Then `solid` is never called.
    pub fn add_tiles(
        &mut self,
        tiles: Tiles,
        mut solid: impl FnMut(usize, usize) -> bool,
    ) -> Result<PieceId, LevelError> {
        let grid = Grid::fill(Shape::check_tiles(tiles)?, &mut solid);
        Ok(self.add(Shape::Tiles(Arc::new(grid))))
    }

    /// Makes everything outside a rectangle solid.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_bounds([0.0, 0.0], [10.0, 10.0])?;
    /// let [x, _] = level.nearest_walkable([50.0, 5.0], 1.0).unwrap();
    /// assert!((x - 9.0).abs() < 0.01);
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If a coordinate is NaN or beyond ±1e15, or `max` is not above `min` on both axes.
    pub fn add_bounds(
        &mut self,
        min: impl Vector<2>,
        max: impl Vector<2>,
    ) -> Result<PieceId, LevelError> {
        Ok(self.add(Shape::bounds(point(min), point(max))?))
    }

    /// Makes one tile of a grid solid or open.
    ///
    /// ```
    /// use drove::{Level, Tiles};
    ///
    /// let mut level = Level::new();
    /// let hall = level.add_tiles(Tiles::new(3, 1, 1.0), |column, _| column == 1)?;
    /// level.set_tile(hall, 1, 0, false)?;
    /// assert!(level.line_of_sight([0.5, 0.5], [2.5, 0.5], 0.4));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If the piece is not a tile grid of this level, or the tile is outside it.
    pub fn set_tile(
        &mut self,
        piece: PieceId,
        column: usize,
        row: usize,
        solid: bool,
    ) -> Result<(), LevelError> {
        let Shape::Tiles(grid) = self.store.pieces.get(&piece).ok_or(LevelError::NoSuchPiece)?
        else {
            return Err(LevelError::NotTiles);
        };
        if column >= grid.layout.columns || row >= grid.layout.rows {
            return Err(LevelError::NoSuchTile { column, row });
        }
        if grid.is_solid(column as i32, row as i32) != solid {
            Arc::make_mut(&mut self.store).flip_tile(piece, column, row);
        }
        Ok(())
    }

    /// Takes a piece out, leaving the level as if it had never been there. Returns whether it
    /// was there.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// let rock = level.add_circle([0.0, 0.0], 2.0)?;
    /// assert!(level.remove(rock));
    /// assert!(level.is_empty() && !level.remove(rock));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    pub fn remove(&mut self, piece: PieceId) -> bool {
        // Asked first, so that a stale handle does not copy a level that a clone shares.
        self.store.pieces.contains_key(&piece)
            && Arc::make_mut(&mut self.store).remove(piece).is_some()
    }

    fn add(&mut self, shape: Shape) -> PieceId {
        let store = Arc::make_mut(&mut self.store);
        let piece = PieceId { serial: store.serial, check: shape.digest() };
        store.serial += 1;
        store.insert(piece, shape);
        piece
    }

    /// A hash of what is in the level.
    pub(crate) fn digest(&self) -> u64 {
        self.store.digest
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level").field("pieces", &self.store.pieces.len()).finish_non_exhaustive()
    }
}
