//! The same level, about another origin.

use super::{Level, shape::Shape, store::Store, tiles::Tiles};
use crate::LevelError;
use alloc::sync::Arc;
use core::num::NonZeroU32;
use glam::Vec2;

impl Level {
    /// A copy with `offset` subtracted from every piece, under the same handles.
    pub(crate) fn shifted(&self, offset: Vec2) -> Result<Self, LevelError> {
        let pieces = self.store.pieces.iter();
        let pieces = pieces.map(|(&piece, shape)| Ok((piece, shape.shifted(offset)?)));
        let mut store = Store::of(self.store.serial, pieces.collect::<Result<_, LevelError>>()?);
        for (&piece, &extra) in &self.store.breakable {
            store.set_breakable(piece, Some(extra));
        }
        Ok(Self::from_store(store))
    }

    /// The tag, in its shifted copy `new`, of the link that has `tag` here.
    pub(crate) fn shifted_link(&self, tag: NonZeroU32, new: &Self) -> NonZeroU32 {
        let link = self.store.find_link(tag).and_then(|piece| new.store.links.get(&piece));
        link.map_or(tag, |link| link.tag())
    }
}

impl Shape {
    fn shifted(&self, offset: Vec2) -> Result<Self, LevelError> {
        match self {
            Self::Segment(a, b) => Self::segment(*a - offset, *b - offset),
            Self::Polygon(corners) => Self::polygon(&mut corners.iter().map(|&at| at - offset)),
            Self::Circle(centre, radius) => Self::circle(*centre - offset, *radius),
            Self::Bounds(area) => Self::bounds(area.low - offset, area.high - offset),
            Self::Area(area) => {
                Self::area(&mut area.corners.iter().map(|&at| at - offset), area.terrain)
            }
            Self::Link(link) => {
                Self::link(link.from - offset, link.to - offset, link.length, link.terrain)
            }
            Self::Tiles(grid) => {
                let origin = grid.layout.origin - offset;
                let layout = Self::check_tiles(Tiles { origin, ..grid.layout })?;
                Ok(Self::Tiles(Arc::new(grid.moved_to(layout))))
            }
        }
    }
}
