//! Whether a point is inside a polygon, by the even-odd rule.

use super::plane::Rect;
use super::tree::Tree;
use super::wall::Wall;
use crate::types::PieceId;
use glam::Vec2;

/// A polygon with more corners than this is quicker to test through a tree than side by side.
const FEW_CORNERS: usize = 48;

pub(super) fn sides(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    let last = corners.last().copied();
    last.into_iter().chain(corners.iter().copied()).zip(corners.iter().copied())
}

#[inline]
pub(super) fn contains(corners: &[Vec2], point: Vec2) -> bool {
    sides(corners).fold(false, |odd, (a, b)| odd ^ Wall::crosses_ray(a, b, point))
}

/// As [`contains`], for a polygon whose sides are in `tree` under `piece`.
#[inline]
pub(super) fn contains_in(
    tree: &Tree<Wall>,
    piece: PieceId,
    bounds: Rect,
    corners: &[Vec2],
    point: Vec2,
) -> bool {
    if corners.len() <= FEW_CORNERS {
        return contains(corners, point);
    }
    let (ray, mut odd) = (Rect::spanning(point, Vec2::new(bounds.high.x, point.y)), false);
    tree.for_each(
        |bounds| bounds.meets(ray),
        |side| odd ^= side.piece == piece && Wall::crosses_ray(side.item.a, side.item.b, point),
    );
    odd
}
