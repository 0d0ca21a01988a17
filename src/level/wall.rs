//! The one primitive that every piece is broken into.

use super::plane::{Rect, heading, length, order, slack};
use crate::math::{max, min, sqrt};
use core::cmp::Ordering;
use glam::Vec2;

/// A two-sided segment, or a disc: then `a == b`, and `bulge` is its radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wall {
    pub a: Vec2,
    pub b: Vec2,
    /// The unit vector from `a` to `b`.
    pub along: Vec2,
    pub bulge: f32,
}

impl Wall {
    /// The ends are put in a fixed order, so that winding cannot change a bit of any result.
    pub fn segment(a: Vec2, b: Vec2) -> Self {
        let (a, b) = if order(a, b).is_le() { (a, b) } else { (b, a) };
        Self { a, b, along: heading(b - a).0, bulge: 0.0 }
    }

    pub fn disc(centre: Vec2, radius: f32) -> Self {
        Self { a: centre, b: centre, along: Vec2::X, bulge: radius }
    }

    pub fn order(&self, other: &Self) -> Ordering {
        order(self.a, other.a).then(order(self.b, other.b)).then(self.bulge.total_cmp(&other.bulge))
    }

    pub fn bounds(&self) -> Rect {
        Rect::spanning(self.a, self.b).grown(self.bulge)
    }

    /// Whether its surface passes through `area`, given that its bounds meet it.
    pub fn crosses(&self, area: Rect) -> bool {
        if self.bulge > 0.0 {
            area.distance(self.a) <= self.bulge && area.farthest(self.a) >= self.bulge
        } else {
            area.near_line(self.a, self.along, 0.0)
        }
    }

    /// The direction from the wall to `point`, and the distance to its surface.
    #[inline]
    pub fn away(&self, point: Vec2) -> (Vec2, f32) {
        let (from_a, from_b) = (point - self.a, point - self.b);
        let (past_a, past_b) = (from_a.dot(self.along), from_b.dot(self.along));
        if past_a > 0.0 && past_b < 0.0 {
            // The nearer end loses less to rounding, and the face's own normal loses nothing.
            let side = self.along.perp_dot(if past_a < -past_b { from_a } else { from_b });
            let normal = self.along.perp();
            return (if side < 0.0 { -normal } else { normal }, side.abs());
        }
        let (normal, distance) = heading(if past_a <= 0.0 { from_a } else { from_b });
        (normal, distance - self.bulge)
    }

    /// Its normal at `point`, which touches it, on the side that faces against `heading`.
    pub fn normal_facing(&self, point: Vec2, heading: Vec2) -> Vec2 {
        let (normal, distance) = self.away(point);
        // A ray's point lies on the wall, so its offset from the wall gives no direction.
        let on_line =
            self.a != self.b && distance <= slack(point, length(self.b - self.a) * f32::EPSILON);
        let normal = if on_line { self.along.perp() } else { normal };
        (if normal.dot(heading) > 0.0 { -normal } else { normal }) + 0.0
    }

    /// The ends of the part of a segment that lies in `area`.
    pub fn clipped(&self, area: Rect) -> Option<(Vec2, Vec2)> {
        let (line, mut enter, mut leave) = (self.b - self.a, 0.0, 1.0);
        for axis in (0..2).filter(|&axis| line[axis] != 0.0) {
            let reached = |side: Vec2| (side[axis] - self.a[axis]) / line[axis];
            let (low, high) = (reached(area.low), reached(area.high));
            (enter, leave) = (max(enter, min(low, high)), min(leave, max(low, high)));
        }
        let end = if leave < 1.0 { self.a + line * leave } else { self.b };
        (enter < leave && self.bounds().meets(area)).then(|| (self.a + line * enter, end))
    }

    /// Whether it crosses the ray from `point` toward +x, counting a shared end once.
    #[inline]
    pub fn crosses_ray(a: Vec2, b: Vec2, point: Vec2) -> bool {
        let (low, high) = if a.y < b.y { (a, b) } else { (b, a) };
        low.y <= point.y && point.y < high.y && (high - low).perp_dot(point - low) > 0.0
    }
}

/// A disc on a straight way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    pub from: Vec2,
    pub along: Vec2,
    pub length: f32,
    pub radius: f32,
    slack: f32,
}

impl Sweep {
    #[inline]
    pub fn new(from: Vec2, to: Vec2, radius: f32) -> Self {
        let (along, length) = heading(to - from);
        Self { from, along, length, radius, slack: slack(from, radius) }
    }

    #[inline]
    pub fn at(&self, distance: f32) -> Vec2 {
        self.from + self.along * distance
    }

    #[inline]
    pub fn clears(&self, walls: &[Wall]) -> bool {
        walls.iter().all(|wall| self.run(wall) >= self.length)
    }

    /// How far the disc gets before `wall` stops it; infinite if it never does.
    /// A disc that already overlaps the wall is stopped only from going deeper.
    #[inline]
    pub fn run(&self, wall: &Wall) -> f32 {
        let local = |p: Vec2| Vec2::new(self.along.dot(p), self.along.perp_dot(p));
        let (a, b) = (local(wall.a - self.from), local(wall.b - self.from));
        let reach = self.radius + wall.bulge;
        let aside = (min(a.y, b.y) > reach) | (max(a.y, b.y) < -reach);
        if aside | (max(a.x, b.x) < 0.0) | (min(a.x, b.x) > self.length + reach) {
            return f32::INFINITY;
        }
        self.run_near(wall, a, b)
    }

    /// `a` and `b` are the wall's ends, seen from a disc at the origin that heads along +x.
    fn run_near(&self, wall: &Wall, a: Vec2, b: Vec2) -> f32 {
        let (normal, distance) = wall.away(self.from);
        if normal.dot(self.along) >= 0.0 {
            return f32::INFINITY;
        }
        let reach = max(min(self.radius, distance) - self.slack, 0.0) + wall.bulge;
        let mut run = f32::INFINITY;
        for end in [a, b] {
            if end.y.abs() <= reach && end.x > 0.0 {
                run = min(run, end.x - sqrt((reach - end.y) * (reach + end.y)));
            }
        }
        if a.y != b.y {
            // The flank of the wall that faces the disc: the wall, moved back by the reach.
            let (low, high) = if a.y < b.y { (a, b) } else { (b, a) };
            let span = high - low;
            let shift = span.perp() * (reach / max(length(span), f32::MIN_POSITIVE));
            let (low, high) = (low + shift, high + shift);
            if low.y <= 0.0 && high.y >= 0.0 && high.y > low.y {
                let near = if -low.y < high.y { low } else { high };
                let x = near.x - near.y / (high.y - low.y) * span.x;
                if x >= -self.slack {
                    run = min(run, x);
                }
            }
        }
        max(run, 0.0)
    }
}
