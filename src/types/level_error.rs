//! Why a level refused an edit.

use core::fmt;

/// The most columns, and the most rows, in one tile grid.
pub(crate) const MAX_TILES: usize = 8192;
pub(crate) const MAX_CORNERS: usize = 65_536;
pub(crate) const TERRAINS: usize = 16;

/// Why a [`Level`](crate::Level) refused an edit. The level is as it was before the call.
///
/// ```
/// let error = drove::Level::new().add_circle([0.0, 0.0], -1.0).unwrap_err();
/// assert_eq!(error.to_string(), "circle: radius is -1, but must be from 0 to 1e15");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LevelError {
    /// A number is NaN, infinite or out of range.
    #[non_exhaustive]
    InvalidValue {
        /// The sort of piece, such as `"polygon"`.
        piece: &'static str,
        /// The argument at fault, such as `"corners"`.
        field: &'static str,
        /// Its place in the list, where the argument is a list.
        index: Option<usize>,
        /// The number given.
        value: f32,
        /// What it has to be.
        expected: &'static str,
    },
    /// A polygon has fewer than three distinct corners.
    #[non_exhaustive]
    TooFewCorners {
        /// How many it has.
        corners: usize,
    },
    /// A polygon has more than [`Level::MAX_CORNERS`](crate::Level::MAX_CORNERS) corners.
    #[non_exhaustive]
    TooManyCorners {
        /// The most that there may be.
        limit: usize,
    },
    /// A tile grid is empty, or a side exceeds [`Level::MAX_TILES`](crate::Level::MAX_TILES).
    #[non_exhaustive]
    InvalidGridSize {
        /// The width given.
        columns: usize,
        /// The height given.
        rows: usize,
    },
    /// The tile lies outside its grid.
    #[non_exhaustive]
    NoSuchTile {
        /// The column given.
        column: usize,
        /// The row given.
        row: usize,
    },
    /// The piece has been removed, or belongs to another level.
    NoSuchPiece,
    /// The piece is not a tile grid.
    NotTiles,
    /// The piece is not a segment, a polygon or a circle, so it cannot be broken.
    NotBreakable,
}

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidValue { piece, field, index, value, expected } => {
                write!(f, "{piece}: {field}")?;
                if let Some(index) = index {
                    write!(f, "[{index}]")?;
                }
                write!(f, " is {value}, but must be {expected}")
            }
            Self::TooFewCorners { corners } => {
                write!(f, "polygon: has {corners} distinct corners, but needs at least 3")
            }
            Self::TooManyCorners { limit } => {
                write!(f, "polygon: has more than {limit} corners")
            }
            Self::InvalidGridSize { columns, rows } => write!(
                f,
                "tiles: the grid is {columns} by {rows}, but each side must be from 1 to {}",
                MAX_TILES
            ),
            Self::NoSuchTile { column, row } => {
                write!(f, "tiles: column {column}, row {row} is outside the grid")
            }
            Self::NoSuchPiece => f.write_str("the piece was removed, or belongs to another level"),
            Self::NotTiles => f.write_str("the piece is not a tile grid"),
            Self::NotBreakable => {
                f.write_str("breakable: the piece is not a segment, a polygon or a circle")
            }
        }
    }
}

impl core::error::Error for LevelError {}
