//! A level as saved: its pieces alone, checked on loading as they were when added.
//!
//! These types are part of the durable format: add variants at the end, and change nothing else.

use super::tiles::{Grid, Tiles};
use super::{Level, PieceId, shape::Shape, store::Store};
use alloc::string::{String, ToString};
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;
use serde::{Deserialize, Serialize};

type Point = [f32; 2];

/// A level inside a snapshot. `Level` itself has no serde, since only a snapshot has a version.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedLevel {
    /// How many pieces were ever added.
    pub serial: u64,
    pub pieces: Vec<(PieceId, SavedShape)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum SavedShape {
    Segment(Point, Point),
    Polygon(Vec<Point>),
    Circle(Point, f32),
    /// Each row is whole words of `bits`, with a bit set where a tile differs from the outside.
    Tiles {
        columns: usize,
        rows: usize,
        size: f32,
        origin: Point,
        enclosed: bool,
        bits: Vec<u64>,
    },
    Bounds(Point, Point),
}

impl SavedLevel {
    pub fn of(level: &Level) -> Self {
        let pieces =
            level.store.pieces.iter().map(|(&piece, shape)| (piece, SavedShape::of(shape)));
        Self { serial: level.store.serial, pieces: pieces.collect() }
    }

    pub fn load(self) -> Result<Level, String> {
        let Self { serial, pieces } = self;
        let in_order = pieces.is_sorted_by(|a, b| a.0.serial < b.0.serial)
            && pieces.last().is_none_or(|(piece, _)| piece.serial < serial);
        if !in_order || serial > u64::MAX / 2 {
            return Err("level: the pieces' handles are out of order".into());
        }
        let mut store = Store::default();
        store.serial = serial;
        for (piece, shape) in pieces {
            store.insert(piece, shape.load()?);
        }
        Ok(Level { store: Arc::new(store) })
    }
}

impl SavedShape {
    fn of(shape: &Shape) -> Self {
        match *shape {
            Shape::Segment(a, b) => Self::Segment(a.into(), b.into()),
            Shape::Polygon(ref corners) => {
                Self::Polygon(corners.iter().map(Vec2::to_array).collect())
            }
            Shape::Circle(centre, radius) => Self::Circle(centre.into(), radius),
            Shape::Tiles(ref grid) => {
                let Tiles { columns, rows, size, origin, enclosed } = grid.layout;
                Self::Tiles {
                    columns,
                    rows,
                    size,
                    origin: origin.into(),
                    enclosed,
                    bits: grid.words.clone(),
                }
            }
            Shape::Bounds(area) => Self::Bounds(area.low.into(), area.high.into()),
        }
    }

    fn load(self) -> Result<Shape, String> {
        match self {
            Self::Segment(a, b) => Shape::segment(a.into(), b.into()),
            Self::Polygon(corners) => Shape::polygon(&mut corners.into_iter().map(Vec2::from)),
            Self::Circle(centre, radius) => Shape::circle(centre.into(), radius),
            Self::Bounds(low, high) => Shape::bounds(low.into(), high.into()),
            Self::Tiles { columns, rows, size, origin, enclosed, bits } => {
                let layout = Tiles { columns, rows, size, origin: origin.into(), enclosed };
                let layout = Shape::check_tiles(layout).map_err(|error| error.to_string())?;
                let (stride, spare) = (layout.stride(), (layout.stride() * 64 - columns) as u32);
                if bits.len() != stride * rows
                    || bits.chunks_exact(stride).any(|row| row[stride - 1].leading_zeros() < spare)
                {
                    return Err("tiles: the bits do not fit the grid".into());
                }
                Ok(Shape::Tiles(Arc::new(Grid::new(layout, bits))))
            }
        }
        .map_err(|error| error.to_string())
    }
}
