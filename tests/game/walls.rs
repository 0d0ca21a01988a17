//! Walls that the game loop judges by geometry of its own, failing as soon as a body enters one.

use super::game_loop::Game;
use drove::{PieceId, Tiles};
use glam::{Vec2, vec2};

/// The share of its radius by which a body may reach into a wall.
const GRAZE: f32 = 0.02;
/// Distances to walls are exact up to this, which is more than any body needs.
const FAR: f32 = 1.0;

pub fn rectangle(low: impl Into<Vec2>, high: impl Into<Vec2>) -> [Vec2; 4] {
    let (low, high) = (low.into(), high.into());
    [low, vec2(high.x, low.y), high, vec2(low.x, high.y)]
}

#[derive(Clone, Debug)]
pub enum Solid {
    /// With two corners, a segment.
    Polygon(Vec<Vec2>),
    Disc(Vec2, f32),
    /// All that is outside the box with these least and greatest corners.
    Outside(Vec2, Vec2),
}

fn from_segment(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    let share = (point - a).dot(b - a) / a.distance_squared(b).max(1e-20);
    point.distance(a.lerp(b, share.clamp(0.0, 1.0)))
}

fn sides(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..corners.len()).map(|i| (corners[i], corners[(i + 1) % corners.len()]))
}

impl Solid {
    /// The least distance to it on the way from `p` to `q`: zero for a way that enters it.
    fn gap(&self, p: Vec2, q: Vec2) -> f32 {
        let corners = match self {
            Self::Disc(centre, radius) => return (from_segment(*centre, p, q) - radius).max(0.0),
            Self::Outside(low, high) => {
                return (p.min(q) - low).min(high - p.max(q)).min_element().max(0.0);
            }
            Self::Polygon(corners) => corners,
        };
        let (low, high) = corners
            .iter()
            .fold((corners[0], corners[0]), |(low, high), &c| (low.min(c), high.max(c)));
        if (low - p.max(q)).max(p.min(q) - high).max_element() > FAR {
            return FAR;
        }
        let (mut gap, mut inside) = (f32::INFINITY, false);
        for (a, b) in sides(corners) {
            let splits = |a: Vec2, b: Vec2, p: Vec2, q: Vec2| {
                (b - a).perp_dot(p - a) * (b - a).perp_dot(q - a) < 0.0
            };
            if splits(a, b, p, q) && splits(p, q, a, b) {
                return 0.0;
            }
            inside ^= (a.y > p.y) != (b.y > p.y) && p.x < a.lerp(b, (p.y - a.y) / (b.y - a.y)).x;
            gap = gap
                .min(from_segment(p, a, b))
                .min(from_segment(q, a, b))
                .min(from_segment(a, p, q));
        }
        if inside && corners.len() > 2 { 0.0 } else { gap }
    }
}

#[derive(Clone, Default)]
pub struct Walls(Vec<(PieceId, Solid)>);

impl Walls {
    fn gap(&self, from: Vec2, to: Vec2) -> f32 {
        self.0.iter().map(|(_, solid)| solid.gap(from, to)).fold(f32::INFINITY, f32::min)
    }

    fn clears(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.gap(from, to) >= (1.0 - GRAZE) * radius
    }

    /// A body that was clear of the walls must stay so, all along its way.
    #[track_caller]
    pub fn judge(&self, agent: usize, [from, to, _]: [Vec2; 3], radius: f32) {
        assert!(
            self.clears(from, to, radius) || !self.clears(from, from, radius),
            "agent {agent} came within {} of a wall, going from {from} to {to}",
            self.gap(from, to)
        );
    }

    /// A lent edge is softer than a wall, but no centre may cross it and no destination lie in it.
    #[track_caller]
    pub fn judge_lent(&self, agent: usize, [from, to, destination]: [Vec2; 3]) {
        assert!(self.gap(from, to) > 0.0, "agent {agent} met a wall, going from {from} to {to}");
        assert!(
            destination.is_finite() && self.gap(destination, destination) > 0.0,
            "agent {agent} has the destination {destination}"
        );
    }
}

/// Each of these changes both the level and the walls that are judged by.
impl Game {
    pub fn add_solid(&mut self, solid: Solid) -> PieceId {
        let level = self.steering.level_mut();
        let piece = match &solid {
            Solid::Disc(centre, radius) => level.add_circle(*centre, *radius),
            Solid::Outside(low, high) => level.add_bounds(*low, *high),
            Solid::Polygon(ends) if ends.len() == 2 => level.add_segment(ends[0], ends[1]),
            Solid::Polygon(corners) => level.add_polygon(corners),
        };
        let piece = piece.unwrap();
        self.walls.0.push((piece, solid));
        piece
    }

    pub fn block(&mut self, low: impl Into<Vec2>, high: impl Into<Vec2>) -> PieceId {
        self.add_solid(Solid::Polygon(rectangle(low, high).into()))
    }

    pub fn segment(&mut self, a: impl Into<Vec2>, b: impl Into<Vec2>) -> PieceId {
        self.add_solid(Solid::Polygon(vec![a.into(), b.into()]))
    }

    pub fn disc(&mut self, centre: impl Into<Vec2>, radius: f32) -> PieceId {
        self.add_solid(Solid::Disc(centre.into(), radius))
    }

    /// Bounds that reach `half` from the origin each way.
    pub fn enclose(&mut self, half: f32) {
        self.add_solid(Solid::Outside(Vec2::splat(-half), Vec2::splat(half)));
    }

    /// A grid of `side` by `side` tiles of size 1, with its least corner at `origin`.
    pub fn tiles(
        &mut self,
        side: usize,
        origin: Vec2,
        solid: impl Fn(usize, usize) -> bool,
    ) -> PieceId {
        let tiles = Tiles::new(side, side, 1.0).with_origin(origin);
        let piece = self.steering.level_mut().add_tiles(tiles, &solid).unwrap();
        for tile in (0..side * side).filter(|tile| solid(tile % side, tile / side)) {
            let low = origin + vec2((tile % side) as f32, (tile / side) as f32);
            self.walls.0.push((piece, Solid::Polygon(rectangle(low, low + 1.0).into())));
        }
        self.walls.0.push((piece, Solid::Outside(origin, origin + side as f32)));
        piece
    }

    pub fn remove(&mut self, piece: PieceId) {
        assert!(self.steering.level_mut().remove(piece));
        self.walls.0.retain(|(other, _)| *other != piece);
    }

    pub fn gap(&self, from: Vec2, to: Vec2) -> f32 {
        self.walls.gap(from, to)
    }

    pub fn clearance(&self, point: Vec2) -> f32 {
        self.gap(point, point)
    }

    pub fn fits(&self, point: Vec2) -> bool {
        self.walls.clears(point, point, self.radius())
    }
}
