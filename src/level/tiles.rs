//! The layout of a tile grid.

use crate::types::Vector;
use glam::Vec2;

/// Where a tile grid lies and how large it is, for [`Level::add_tiles`](crate::Level::add_tiles).
///
/// The tile in column `i` and row `j` covers x from `i` to `i + 1` and y from `j` to `j + 1`,
/// times the tile size, plus the origin. Everything outside the grid is solid, unless it is
/// [opened](Self::with_open_outside).
///
/// ```
/// use drove::{Level, Tiles};
///
/// let hut = Tiles::new(4, 4, 2.0).with_origin([10.0, 10.0]).with_open_outside();
/// let mut level = Level::new();
/// level.add_tiles(hut, |column, row| column == 0 || row == 0)?;
/// assert!(level.line_of_sight([0.0, 0.0], [30.0, 0.0], 0.5));
/// # Ok::<(), drove::LevelError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tiles {
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    pub(crate) size: f32,
    pub(crate) origin: Vec2,
    pub(crate) enclosed: bool,
}

impl Tiles {
    /// A grid of square tiles, each `size` across, with its least corner at (0, 0).
    ///
    /// ```
    /// # use drove::{Level, Tiles};
    /// let mut level = Level::new();
    /// level.add_tiles(Tiles::new(20, 15, 32.0), |_, _| false)?; // a room of 640 by 480 pixels
    /// assert!(level.line_of_sight([10.0, 10.0], [630.0, 470.0], 0.0));
    /// assert!(!level.line_of_sight([10.0, 10.0], [650.0, 470.0], 0.0));
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn new(columns: usize, rows: usize, size: f32) -> Self {
        Self { columns, rows, size, origin: Vec2::ZERO, enclosed: true }
    }

    /// Puts the grid's least corner at `origin`.
    ///
    /// See [`Tiles`] for an example.
    #[must_use]
    pub fn with_origin(self, origin: impl Vector<2>) -> Self {
        Self { origin: Vec2::from_array(origin.into()), ..self }
    }

    /// Leaves the ground outside the grid walkable, as a level made of several grids needs.
    ///
    /// See [`Tiles`] for an example.
    #[must_use]
    pub fn with_open_outside(self) -> Self {
        Self { enclosed: false, ..self }
    }

    /// Words of storage in a row.
    pub(crate) fn stride(&self) -> usize {
        self.columns.div_ceil(64)
    }
}
