//! The geometry of rings: curves at a fixed distance round a point or a polygon.
//!
//! A ring is the polygon's edges moved outward, joined by arcs at its convex corners. A position on
//! it is a length, measured anticlockwise. All points here are offsets from the target's centre.

use crate::math::{bearing, clamp, direction, max, unit_and_length};
use alloc::vec::Vec;
use core::f32::consts::{PI, TAU};
use glam::Vec2;

/// One edge, and the corner at its end.
#[derive(Clone, Copy)]
struct Edge {
    start: Vec2,
    along: Vec2,
    length: f32,
    /// Radians turned at the corner; zero if it is not convex.
    corner: f32,
    station: Station,
}

/// A place round an outline that is the same for all its rings.
#[derive(Clone, Copy, Default)]
pub(super) struct Station {
    /// The length of the edges before it.
    length: f32,
    /// The radians turned at the corners before it.
    angle: f32,
}

impl Station {
    /// Its position on the ring at this distance.
    #[inline(always)]
    pub fn on(self, ring: f32) -> f32 {
        self.length + self.angle * ring
    }
}

/// A point of an outline, and the unit vector that leads out from it.
#[derive(Clone, Copy, Default)]
pub(super) struct Foot {
    pub point: Vec2,
    pub outward: Vec2,
}

impl Foot {
    #[inline(always)]
    pub fn at(self, distance: f32) -> Vec2 {
        self.point + self.outward * distance
    }
}

pub(super) struct Outline {
    /// Anticlockwise. A point has none.
    edges: Vec<Edge>,
    end: Station,
}

impl Outline {
    pub const POINT: Self = Self { edges: Vec::new(), end: Station { length: 0.0, angle: TAU } };

    /// The corners may wind either way. Two make a thin wall.
    pub fn polygon(mut corners: Vec<Vec2>) -> Self {
        let count = corners.len();
        if (0..count).map(|i| corners[i].perp_dot(corners[(i + 1) % count])).sum::<f32>() < 0.0 {
            corners.reverse();
        }
        let side = |i: usize| {
            let (along, length) =
                unit_and_length((corners[(i + 1) % count] - corners[i % count]).extend(0.0));
            (along.truncate(), length)
        };
        let mut end = Station::default();
        let edge = |i: usize| {
            let ((along, length), (next, _)) = (side(i), side(i + 1));
            let corner = if count == 2 { PI } else { max(angle_between(along, next), 0.0) };
            let station = end;
            end = Station { length: end.length + length, angle: end.angle + corner };
            Edge { start: corners[i], along, length, corner, station }
        };
        let edges = (0..count).map(edge).collect();
        if end.length > 0.0 { Self { edges, end } } else { Self::POINT }
    }

    #[inline(always)]
    pub fn is_point(&self) -> bool {
        self.edges.is_empty()
    }

    /// The length of the ring at this distance.
    #[inline(always)]
    pub fn circumference(&self, ring: f32) -> f32 {
        self.end.on(ring)
    }

    /// The station nearest to `offset`, and the distance from it.
    #[inline(always)]
    pub fn locate(&self, offset: Vec2) -> (Station, f32) {
        if self.is_point() {
            (Station { length: 0.0, angle: bearing(offset) + PI }, offset.length())
        } else {
            let (station, foot) = self.nearest_edge(offset);
            (station, foot.distance(offset))
        }
    }

    /// The point of the outline that is nearest to `offset`.
    #[inline(always)]
    pub fn nearest(&self, offset: Vec2) -> Vec2 {
        if self.is_point() { Vec2::ZERO } else { self.nearest_edge(offset).1 }
    }

    fn nearest_edge(&self, offset: Vec2) -> (Station, Vec2) {
        let mut best = (f32::INFINITY, &self.edges[0], 0.0);
        for edge in &self.edges {
            let (local, outward) = (offset - edge.start, -edge.along.perp());
            let along = clamp(local.dot(edge.along), 0.0, edge.length);
            let squared = (local - edge.along * along).length_squared();
            // An edge answers for its own front and for the corner at its end.
            let answers = along == edge.length || along > 0.0 && local.dot(outward) >= 0.0;
            if answers && squared < best.0 {
                best = (squared, edge, along);
            }
        }
        let (_, edge, along) = best;
        let foot = edge.start + edge.along * along;
        let turned = angle_between(-edge.along.perp(), offset - foot).abs();
        let angle = edge.station.angle
            + if along < edge.length { 0.0 } else { clamp(turned, 0.0, edge.corner) };
        (Station { length: edge.station.length + along, angle }, foot)
    }

    /// The station of [`Self::at`] alone.
    #[inline(always)]
    pub fn station_at(&self, position: f32, ring: f32) -> Station {
        if self.is_point() {
            Station { length: 0.0, angle: position / ring }
        } else {
            self.at(position, ring).0
        }
    }

    /// The station at any `position` on a ring, and its foot.
    #[inline(always)]
    pub fn at(&self, position: f32, ring: f32) -> (Station, Foot) {
        if self.is_point() {
            let angle = position / ring;
            return (
                Station { length: 0.0, angle },
                Foot { point: Vec2::ZERO, outward: -direction(angle) },
            );
        }
        let position = wrap(position, self.circumference(ring));
        let edge = &self.edges
            [self.edges.partition_point(|edge| edge.station.on(ring) <= position).max(1) - 1];
        let past = position - edge.station.on(ring);
        let (along, turned) =
            (clamp(past, 0.0, edge.length), clamp((past - edge.length) / ring, 0.0, edge.corner));
        let station =
            Station { length: edge.station.length + along, angle: edge.station.angle + turned };
        (
            station,
            Foot {
                point: edge.start + edge.along * along,
                outward: direction(turned).rotate(-edge.along.perp()),
            },
        )
    }
}

/// Radians anticlockwise, from -π to π.
fn angle_between(from: Vec2, to: Vec2) -> f32 {
    bearing(Vec2::new(from.dot(to), from.perp_dot(to)))
}

/// `position` as a length from 0 to the `circumference`.
#[inline(always)]
pub(super) fn wrap(position: f32, circumference: f32) -> f32 {
    position - libm::floorf(position / circumference) * circumference
}

/// The shortest way round a ring, with its sign, that covers `length`.
#[inline(always)]
pub(super) fn shortest(length: f32, circumference: f32) -> f32 {
    wrap(length + 0.5 * circumference, circumference) - 0.5 * circumference
}
