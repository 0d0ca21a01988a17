//! A level as saved: its pieces alone, checked on loading as they were when added.
//!
//! These types are part of the durable format: add variants at the end, and change nothing else.

use super::link::Link;
use super::{Level, PieceId, shape::Shape, store::Store};
use super::{grid::Grid, tiles::Tiles};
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
    Area(Vec<Point>, u8),
    Link {
        from: Point,
        to: Point,
        length: f32,
        terrain: u8,
    },
    /// A grid, and for each word of its bits, a word for each bit of its tiles' terrains.
    WithTerrain(SavedGrid, Vec<[u64; 4]>),
    /// A segment, polygon or circle, and the extra length to break through it.
    Breakable(SavedWall, f32),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedGrid {
    columns: usize,
    rows: usize,
    size: f32,
    origin: Point,
    enclosed: bool,
    bits: Vec<u64>,
}

/// Apart from [`SavedShape`] so that no save can nest without end.
#[derive(Serialize, Deserialize)]
pub(crate) enum SavedWall {
    Segment(Point, Point),
    Polygon(Vec<Point>),
    Circle(Point, f32),
}

impl SavedLevel {
    pub fn of(level: &Level) -> Self {
        let pieces = level.store.pieces.iter().map(|(piece, shape)| {
            let saved = SavedShape::of(shape);
            (*piece, saved.with_extra(level.store.breakable.get(piece).copied()))
        });
        Self { serial: level.store.serial, pieces: pieces.collect() }
    }

    pub fn load(self) -> Result<Level, String> {
        let Self { serial, pieces } = self;
        let in_order = pieces.is_sorted_by(|a, b| a.0.serial() < b.0.serial())
            && pieces.last().is_none_or(|(piece, _)| piece.serial() < serial);
        if !in_order || serial > u64::MAX / 2 {
            return Err("level: the pieces' handles are out of order".into());
        }
        let (mut shapes, mut breakable) = (Vec::new(), Vec::new());
        for (piece, shape) in pieces {
            if let SavedShape::Breakable(_, extra) = shape {
                breakable.push((piece, extra));
            }
            shapes.push((piece, shape.load()?));
        }
        let mut level = Level::from_store(Store::of(serial, shapes));
        for (piece, extra) in breakable {
            level.set_breakable(piece, Some(extra)).map_err(|error| error.to_string())?;
        }
        Ok(level)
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
                let (origin, bits) = (origin.into(), grid.words.clone());
                if grid.terrains() == 0 {
                    return Self::Tiles { columns, rows, size, origin, enclosed, bits };
                }
                let tiles = SavedGrid { columns, rows, size, origin, enclosed, bits };
                Self::WithTerrain(tiles, grid.planes.clone())
            }
            Shape::Area(ref area) => {
                Self::Area(area.corners.iter().map(Vec2::to_array).collect(), area.terrain)
            }
            Shape::Link(Link { from, to, length, terrain }) => {
                Self::Link { from: from.into(), to: to.into(), length, terrain }
            }
            Shape::Bounds(area) => Self::Bounds(area.low.into(), area.high.into()),
        }
    }

    fn with_extra(self, extra: Option<f32>) -> Self {
        match (self, extra) {
            (Self::Segment(a, b), Some(extra)) => Self::Breakable(SavedWall::Segment(a, b), extra),
            (Self::Polygon(corners), Some(extra)) => {
                Self::Breakable(SavedWall::Polygon(corners), extra)
            }
            (Self::Circle(centre, radius), Some(extra)) => {
                Self::Breakable(SavedWall::Circle(centre, radius), extra)
            }
            (plain, _) => plain,
        }
    }

    fn load(self) -> Result<Shape, String> {
        match self {
            Self::Segment(a, b) | Self::Breakable(SavedWall::Segment(a, b), _) => {
                Shape::segment(a.into(), b.into())
            }
            Self::Polygon(corners) | Self::Breakable(SavedWall::Polygon(corners), _) => {
                Shape::polygon(&mut corners.into_iter().map(Vec2::from))
            }
            Self::Circle(centre, radius)
            | Self::Breakable(SavedWall::Circle(centre, radius), _) => {
                Shape::circle(centre.into(), radius)
            }
            Self::Bounds(low, high) => Shape::bounds(low.into(), high.into()),
            Self::Tiles { columns, rows, size, origin, enclosed, bits } => {
                return SavedGrid { columns, rows, size, origin, enclosed, bits }.load(&[]);
            }
            Self::WithTerrain(grid, planes) => return grid.load(&planes),
            Self::Area(corners, terrain) => {
                Shape::area(&mut corners.into_iter().map(Vec2::from), terrain)
            }
            Self::Link { from, to, length, terrain } => {
                Shape::link(from.into(), to.into(), length, terrain)
            }
        }
        .map_err(|error| error.to_string())
    }
}

impl SavedGrid {
    fn load(self, planes: &[[u64; 4]]) -> Result<Shape, String> {
        let Self { columns, rows, size, origin, enclosed, bits } = self;
        let layout = Tiles { columns, rows, size, origin: origin.into(), enclosed };
        let layout = Shape::check_tiles(layout).map_err(|error| error.to_string())?;
        let (stride, spare) = (layout.stride(), (layout.stride() * 64 - columns) as u32);
        if bits.len() != stride * rows
            || ![0, bits.len()].contains(&planes.len())
            || bits.chunks_exact(stride).any(|row| row[stride - 1].leading_zeros() < spare)
        {
            return Err("tiles: the bits do not fit the grid".into());
        }
        Ok(Shape::Tiles(Arc::new(Grid::new(layout, bits).with_terrain(planes))))
    }
}
