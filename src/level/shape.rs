//! The pieces of a level: checked, put in a standard form, and broken into walls.

use super::digest::Digest;
use super::grid::Grid;
use super::link::Link;
use super::plane::{Rect, TINY, length, order, usable_length};
use super::polygon::{self, sides};
use super::terrain::Area;
use super::tiles::Tiles;
use super::wall::Wall;
use crate::math::in_range;
use crate::types::{LevelError, MAX_CORNERS, MAX_TILES, TERRAINS};
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Segment(Vec2, Vec2),
    Polygon(Arc<[Vec2]>),
    Circle(Vec2, f32),
    Tiles(Arc<Grid>),
    Bounds(Rect),
    Area(Area),
    Link(Link),
}

fn bad(piece: &'static str, field: &'static str, value: f32, expected: &'static str) -> LevelError {
    LevelError::InvalidValue { piece, field, index: None, value, expected }
}

/// The point without negative zeros, which would sort and hash apart from positive ones.
fn checked(
    piece: &'static str,
    field: &'static str,
    index: Option<usize>,
    point: Vec2,
) -> Result<Vec2, LevelError> {
    match [point.x, point.y].into_iter().find(|&x| !in_range(x)) {
        None => Ok(point + 0.0),
        Some(value) => {
            let expected = "from -1e15 to 1e15";
            Err(LevelError::InvalidValue { piece, field, index, value, expected })
        }
    }
}

/// The corners of a polygon, in an order that does not depend on its winding or its first corner.
fn outline(
    piece: &'static str,
    given: &mut dyn Iterator<Item = Vec2>,
) -> Result<Arc<[Vec2]>, LevelError> {
    let mut corners = Vec::new();
    for (index, corner) in given.enumerate() {
        if index >= MAX_CORNERS {
            return Err(LevelError::TooManyCorners { limit: MAX_CORNERS });
        }
        corners.push(checked(piece, "corners", Some(index), corner)?);
    }
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    let count = corners.len();
    if count < 3 {
        return Err(LevelError::TooFewCorners { corners: count });
    }
    // Start at the least corner and go toward the lesser of its neighbours.
    let least = (0..count).min_by(|&i, &j| order(corners[i], corners[j]));
    corners.rotate_left(least.unwrap_or(0));
    if order(corners[1], corners[count - 1]).is_gt() {
        corners[1..].reverse();
    }
    Ok(corners.into())
}

pub(super) fn check_terrain(piece: &'static str, terrain: u8) -> Result<(), LevelError> {
    let known = usize::from(terrain) < TERRAINS;
    known.then_some(()).ok_or_else(|| bad(piece, "terrain", terrain.into(), "from 0 to 15"))
}

/// The length without a negative zero.
pub(super) fn check_length(
    piece: &'static str,
    field: &'static str,
    length: f32,
) -> Result<f32, LevelError> {
    let fits = usable_length(length);
    fits.then_some(length + 0.0).ok_or_else(|| bad(piece, field, length, "from 0 to 1e15"))
}

impl Shape {
    pub fn segment(a: Vec2, b: Vec2) -> Result<Self, LevelError> {
        let wall =
            Wall::segment(checked("segment", "a", None, a)?, checked("segment", "b", None, b)?);
        Ok(Self::Segment(wall.a, wall.b))
    }

    pub fn polygon(given: &mut dyn Iterator<Item = Vec2>) -> Result<Self, LevelError> {
        outline("polygon", given).map(Self::Polygon)
    }

    pub fn area(given: &mut dyn Iterator<Item = Vec2>, terrain: u8) -> Result<Self, LevelError> {
        check_terrain("area", terrain)?;
        let corners = outline("area", given).map_err(|error| match error {
            LevelError::TooFewCorners { corners } => {
                bad("area", "the number of distinct corners", corners as f32, "at least 3")
            }
            LevelError::TooManyCorners { limit } => {
                bad("area", "the number of corners", (limit + 1) as f32, "at most 65536")
            }
            other => other,
        })?;
        Ok(Self::Area(Area { corners, terrain }))
    }

    pub fn link(from: Vec2, to: Vec2, length: f32, terrain: u8) -> Result<Self, LevelError> {
        let (from, to) = (checked("link", "from", None, from)?, checked("link", "to", None, to)?);
        let length = check_length("link", "length", length)?;
        check_terrain("link", terrain)?;
        Ok(Self::Link(Link { from, to, length, terrain }))
    }

    pub fn circle(centre: Vec2, radius: f32) -> Result<Self, LevelError> {
        let centre = checked("circle", "centre", None, centre)?;
        Ok(Self::Circle(centre, check_length("circle", "radius", radius)?))
    }

    pub fn bounds(low: Vec2, high: Vec2) -> Result<Self, LevelError> {
        let (low, high) =
            (checked("bounds", "min", None, low)?, checked("bounds", "max", None, high)?);
        match (0..2).find(|&axis| high[axis] <= low[axis]) {
            Some(axis) => Err(bad("bounds", "max", high[axis], "greater than min")),
            None => Ok(Self::Bounds(Rect { low, high })),
        }
    }

    pub fn check_tiles(layout: Tiles) -> Result<Tiles, LevelError> {
        let Tiles { columns, rows, size, .. } = layout;
        if ![columns, rows].iter().all(|side| (1..=MAX_TILES).contains(side)) {
            return Err(LevelError::InvalidGridSize { columns, rows });
        }
        let origin = checked("tiles", "origin", None, layout.origin)?;
        let far = origin + Vec2::new(columns as f32, rows as f32) * size;
        if !(size >= TINY && super::plane::usable(far)) {
            return Err(bad("tiles", "size", size, "positive, and keep the grid within 1e15"));
        }
        if size <= super::plane::blur(origin) {
            return Err(bad("tiles", "size", size, "more than the rounding error of the origin"));
        }
        Ok(Tiles { origin, ..layout })
    }

    pub fn digest(&self) -> u64 {
        match self {
            Self::Segment(a, b) => Digest(2).point(*a).point(*b).0,
            Self::Polygon(corners) => corners.iter().fold(Digest(3), |sum, &p| sum.point(p)).0,
            Self::Circle(centre, radius) => Digest(4).point(*centre).number(*radius).0,
            Self::Tiles(grid) => grid.digest,
            Self::Bounds(area) => Digest(5).point(area.low).point(area.high).0,
            Self::Area(Area { corners, terrain }) => {
                corners.iter().fold(Digest(6).word((*terrain).into()), |sum, &p| sum.point(p)).0
            }
            Self::Link(link) => link.digest(),
        }
    }

    /// Visits its walls. A grid has none of its own: they are read from its bits when needed.
    pub fn walls(&self, mut visit: impl FnMut(Wall)) {
        match self {
            Self::Segment(a, b) => visit(Wall::segment(*a, *b)),
            Self::Polygon(corners) => sides(corners).for_each(|(a, b)| visit(Wall::segment(a, b))),
            Self::Circle(centre, radius) => visit(Wall::disc(*centre, *radius)),
            Self::Tiles(_) | Self::Area(_) | Self::Link(_) => {}
            Self::Bounds(area) => {
                sides(&area.corners()).for_each(|(a, b)| visit(Wall::segment(a, b)))
            }
        }
    }

    pub fn extent(&self) -> Rect {
        match self {
            Self::Segment(a, b) => Rect::spanning(*a, *b),
            Self::Link(link) => Rect::spanning(link.from, link.to),
            Self::Polygon(corners) | Self::Area(Area { corners, .. }) => {
                corners.iter().fold(Rect::around(corners[0], 0.0), |area, &p| area.including(p))
            }
            Self::Circle(centre, radius) => Rect::around(*centre, *radius),
            Self::Tiles(grid) => grid.bounds(),
            Self::Bounds(area) => *area,
        }
    }

    pub fn grid(&self) -> Option<&Grid> {
        if let Self::Tiles(grid) = self { Some(grid) } else { None }
    }

    /// Whether all that lies outside its extent is solid.
    pub fn encloses(&self) -> bool {
        match self {
            Self::Tiles(grid) => grid.layout.enclosed,
            other => matches!(other, Self::Bounds(_)),
        }
    }

    /// Whether `point` is in its solid part. A polygon that crosses itself goes by the even-odd rule.
    #[inline]
    pub fn covers(&self, point: Vec2) -> bool {
        match self {
            Self::Segment(..) | Self::Area(_) | Self::Link(_) => false,
            Self::Polygon(corners) => polygon::contains(corners, point),
            Self::Circle(centre, radius) => length(point - *centre) < *radius,
            Self::Tiles(grid) => grid.covers(point),
            Self::Bounds(area) => !area.surrounds(point),
        }
    }
}
