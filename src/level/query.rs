//! The questions about its geometry that a game can ask of a level.

use super::{Level, PieceId, point};
use crate::types::{LevelError, Vector};

/// What one tile of a grid is, from [`Level::tile`].
///
/// See [`Level::tile`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tile {
    /// Whether it is a wall.
    pub solid: bool,
    /// Its own terrain, from 0 to 15. An area may lie over it.
    pub terrain: u8,
}

impl Level {
    /// Whether a body of `radius` can go straight from `from` to `to`. Radius 0 is a sight line.
    /// It is `false` from inside a solid, and for a NaN or a negative radius.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_circle([0.0, 1.2], 1.0)?;
    /// assert!(level.line_of_sight([-5.0, 0.0], [5.0, 0.0], 0.0));
    /// assert!(!level.line_of_sight([-5.0, 0.0], [5.0, 0.0], 0.4));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    #[must_use]
    pub fn line_of_sight<P: Vector<2>>(&self, from: P, to: P, radius: f32) -> bool {
        self.view().free_run(point(from), point(to), radius) >= 1.0
    }

    /// `place` if a body of `radius` can stand there, else the nearest point where it can.
    /// It is `None` if there is no such point among the nearest 16,384 walls.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_circle([0.0, 0.0], 2.0)?;
    /// let [x, y] = level.nearest_walkable([1.0, 0.0], 0.5).unwrap();
    /// assert!((x - 2.5).abs() < 0.01 && y == 0.0);
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    #[must_use]
    pub fn nearest_walkable<P: Vector<2>>(&self, place: P, radius: f32) -> Option<P> {
        self.view().nearest_free(point(place), radius).map(|found| P::from(found.to_array()))
    }

    /// One tile of a grid.
    ///
    /// ```
    /// use drove::{Level, Tiles};
    ///
    /// let mut level = Level::new();
    /// let hall = level.add_tiles(Tiles::new(3, 1, 1.0), |column, _| column == 1)?;
    /// assert!(level.tile(hall, 1, 0)?.solid && level.tile(hall, 2, 0)?.terrain == 0);
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// If the piece is not a tile grid of this level, or the tile is outside it.
    #[doc(alias = "get_tile", alias = "is_solid")]
    pub fn tile(&self, piece: PieceId, column: usize, row: usize) -> Result<Tile, LevelError> {
        let shape = self.store.pieces.get(&piece).ok_or(LevelError::NoSuchPiece)?;
        let grid = shape.grid().ok_or(LevelError::NotTiles)?;
        if column >= grid.layout.columns || row >= grid.layout.rows {
            return Err(LevelError::NoSuchTile { column, row });
        }
        let (column, row) = (column as i32, row as i32);
        Ok(Tile { solid: grid.is_solid(column, row), terrain: grid.terrain(column, row) })
    }

    /// Where a link starts and ends, or `None` if `piece` is no link of this level.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// let teleporter = level.add_link([0.0, 0.0], [90.0, 0.0], 1.0, 0)?;
    /// assert_eq!(level.link_ends(teleporter), Some([[0.0, 0.0], [90.0, 0.0]]));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    #[must_use]
    pub fn link_ends<P: Vector<2>>(&self, piece: PieceId) -> Option<[P; 2]> {
        let link = self.store.links.get(&piece)?;
        Some([link.from, link.to].map(|end| P::from(end.to_array())))
    }

    /// The terrain under `place`: that of the latest area there, or else of the tile, or else 0.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_area([[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]], 3)?;
    /// assert_eq!([level.terrain_at([1.0, 1.0]), level.terrain_at([9.0, 9.0])], [3, 0]);
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    #[must_use]
    pub fn terrain_at(&self, place: impl Vector<2>) -> u8 {
        self.store.terrain.at(point(place))
    }
}
