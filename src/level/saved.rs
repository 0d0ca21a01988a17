//! A level as saved: its pieces alone, checked on loading as they were when added.

use super::tiles::{Grid, Tiles};
use super::{Level, PieceId, shape::Shape, store::Store};
use alloc::{borrow::Cow, sync::Arc, vec::Vec};
use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// A level inside a snapshot. `Level` itself has no serde, since only a snapshot has a version.
pub(crate) struct SavedLevel(pub Level);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Tiles")]
struct SavedTiles {
    columns: usize,
    rows: usize,
    size: f32,
    origin: Vec2,
    enclosed: bool,
}

#[derive(Serialize, Deserialize)]
enum SavedShape<'a> {
    Segment(Vec2, Vec2),
    Polygon(Cow<'a, [Vec2]>),
    Circle(Vec2, f32),
    Tiles(#[serde(with = "SavedTiles")] Tiles, Cow<'a, [u64]>),
    Bounds(Vec2, Vec2),
}

#[derive(Serialize, Deserialize)]
struct Pieces<'a> {
    serial: u64,
    pieces: Vec<(PieceId, SavedShape<'a>)>,
}

impl<'a> SavedShape<'a> {
    fn of(shape: &'a Shape) -> Self {
        match shape {
            Shape::Segment(a, b) => Self::Segment(*a, *b),
            Shape::Polygon(corners) => Self::Polygon(Cow::Borrowed(corners)),
            Shape::Circle(centre, radius) => Self::Circle(*centre, *radius),
            Shape::Tiles(grid) => Self::Tiles(grid.layout, Cow::Borrowed(&grid.words)),
            Shape::Bounds(area) => Self::Bounds(area.low, area.high),
        }
    }

    fn load<E: Error>(self) -> Result<Shape, E> {
        match self {
            Self::Segment(a, b) => Shape::segment(a, b),
            Self::Polygon(corners) => Shape::polygon(&mut corners.iter().copied()),
            Self::Circle(centre, radius) => Shape::circle(centre, radius),
            Self::Bounds(low, high) => Shape::bounds(low, high),
            Self::Tiles(layout, words) => {
                let layout = Shape::check_tiles(layout).map_err(E::custom)?;
                let (stride, spare) =
                    (layout.stride(), (layout.stride() * 64 - layout.columns) as u32);
                if words.len() != stride * layout.rows
                    || words.chunks_exact(stride).any(|row| row[stride - 1].leading_zeros() < spare)
                {
                    return Err(E::custom("tiles: the bits do not fit the grid"));
                }
                Ok(Shape::Tiles(Arc::new(Grid::new(layout, words.into_owned()))))
            }
        }
        .map_err(E::custom)
    }
}

impl Serialize for SavedLevel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let store = &self.0.store;
        let pieces = store.pieces.iter().map(|(piece, shape)| (*piece, SavedShape::of(shape)));
        Pieces { serial: store.serial, pieces: pieces.collect() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SavedLevel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Pieces { serial, pieces } = Pieces::deserialize(deserializer)?;
        let in_order = pieces.is_sorted_by(|a, b| a.0.serial < b.0.serial)
            && pieces.last().is_none_or(|(piece, _)| piece.serial < serial);
        if !in_order || serial > u64::MAX / 2 {
            return Err(D::Error::custom("level: the pieces' handles are out of order"));
        }
        let mut store = Store::default();
        store.serial = serial;
        for (piece, shape) in pieces {
            store.insert(piece, shape.load()?);
        }
        Ok(Self(Level { store: Arc::new(store) }))
    }
}
