//! Questions about one piece of a level.

use super::plane::{Rect, order};
use super::{Level, shape::Shape, wall::Wall};
use crate::types::PieceId;
use alloc::{vec, vec::Vec};
use core::num::NonZeroU64;
use glam::Vec2;

/// A polygon with more corners than this gives none in its [`Footprint`].
const MOST_CORNERS: usize = 256;

/// Names a piece within one step, in a third of the room of an optional [`PieceId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed(4))]
pub(crate) struct PieceKey(NonZeroU64);

impl From<PieceId> for PieceKey {
    #[inline(always)]
    fn from(piece: PieceId) -> Self {
        Self(NonZeroU64::MIN.saturating_add(piece.serial()))
    }
}

/// A piece as a polygon, with walls that stand `radius` out from it.
pub(crate) struct Footprint {
    pub centre: Vec2,
    pub radius: f32,
    /// Offsets from the centre; none for a circle. `None` if the piece is no simple polygon.
    pub corners: Option<Vec<Vec2>>,
}

impl Level {
    /// The piece with this serial number, if the low half of its hash is `check`.
    pub(crate) fn find_piece(&self, serial: u64, check: u32) -> Option<PieceId> {
        let (piece, _) = self.piece(PieceId::new(serial, 0).into())?;
        (piece.check as u32 == check).then_some(piece)
    }

    pub(crate) fn footprint(&self, piece: PieceId) -> Option<Footprint> {
        let shape = self.store.pieces.get(&piece)?;
        let Rect { low, high } = shape.extent();
        let centre = 0.5 * (low + high);
        let (radius, corners) = match shape {
            Shape::Segment(a, b) => (0.0, Some(vec![*a - centre, *b - centre])),
            Shape::Circle(_, radius) => (*radius, Some(Vec::new())),
            Shape::Polygon(corners) if corners.len() <= MOST_CORNERS => {
                (0.0, Some(corners.iter().map(|&corner| corner - centre).collect()))
            }
            _ => (0.0, None),
        };
        Some(Footprint { centre, radius, corners })
    }

    /// The oldest polygon or circle that covers `point`, and lies wholly `within` that of it.
    pub(crate) fn piece_over(&self, point: Vec2, within: f32) -> Option<(PieceId, Footprint)> {
        let is_building = |shape: &Shape| {
            matches!(shape, Shape::Polygon(_) | Shape::Circle(..))
                && shape.extent().farthest(point) <= within
        };
        let mut found = Vec::new();
        self.store.covering(point, |piece| {
            found.push(piece);
            true
        });
        let piece =
            found.into_iter().filter(|piece| is_building(&self.store.pieces[piece])).min()?;
        Some((piece, self.footprint(piece)?))
    }

    /// The nearest point on a piece's straight walls. Those of tiles count only `within` that distance.
    pub(crate) fn nearest_on(&self, piece: PieceKey, point: Vec2, within: f32) -> Option<Vec2> {
        let mut best: Option<(f32, Vec2)> = None;
        let mut offer = |wall: &Wall| {
            let (normal, distance) = wall.away(point);
            let foot = point - normal * distance;
            if best.is_none_or(|(least, other)| {
                distance.total_cmp(&least).then(order(foot, other)).is_lt()
            }) {
                best = Some((distance, foot));
            }
            true
        };
        match self.piece(piece)?.1 {
            Shape::Tiles(grid) => _ = grid.walls(Rect::around(point, within), &mut offer),
            shape => shape.walls(|wall| _ = offer(&wall)),
        }
        best.map(|(_, foot)| foot)
    }

    pub(crate) fn piece(&self, key: PieceKey) -> Option<(PieceId, &Shape)> {
        let first = PieceId::new(key.0.get() - 1, 0);
        let (&piece, shape) = self.store.pieces.range(first..).next()?;
        (piece.serial() == first.serial()).then_some((piece, shape))
    }
}
