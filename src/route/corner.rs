//! Corner nodes, where a shortest route can bend: the vertices of a polygon drawn round each convex
//! corner of the walls, one radius away.

use super::class::WIDEST;
use crate::level::plane::{Rect, heading, order, slack};
use crate::level::{Sweep, Wall};
use crate::math::{max, sqrt};
use alloc::vec::Vec;
use glam::Vec2;

/// A polygon may stand out this share of the body's radius from the arc it is drawn round.
/// That lets a right angle have a single node, which stands out by 0.414.
const LOOSE: f32 = 0.42;

/// Beside another wall the polygon is drawn tighter, down to this, so as not to close the gap.
const TIGHT: f32 = 0.004;

/// Round a giant circle, halving stops here: the polygon is as tight as rounding allows.
const MOST_HALVINGS: u32 = 11;

/// Walls that meet with a smaller sine than this are taken to be in line.
const STRAIGHT: f32 = 1e-5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub at: Vec2,
    /// The direction from the wall's end to the node.
    pub outward: Vec2,
    /// The sine of half the turn. A taut route leans no further than this towards `outward`.
    pub lean: f32,
}

/// Appends the corner nodes inside `area`, in a fixed order; some may be inside a solid. Appends to
/// `gaps` the middle and the half-width of each gap that is too narrow, but not by half. No
/// polygon encloses any of the `portals`.
pub(super) fn find(
    walls: &[Wall],
    portals: &[Vec2],
    area: Rect,
    radius: f32,
    ends: &mut Vec<(Vec2, Vec2)>,
    out: &mut Vec<Corner>,
    gaps: &mut Vec<(Vec2, f32)>,
) {
    ends.clear();
    let mut tracer = Tracer { walls, portals, area, radius, out, gaps };
    let near = area.grown(2.0 * radius);
    for wall in walls {
        if wall.a == wall.b {
            tracer.note_gaps(wall.a, wall.bulge);
            for from in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                tracer.arc(wall.a, radius + wall.bulge, from, from.perp(), 0);
            }
        } else {
            let both = [(wall.a, wall.along), (wall.b, -wall.along)];
            ends.extend(both.into_iter().filter(|(end, _)| near.holds(*end)));
        }
    }
    ends.sort_unstable_by(|a, b| order(a.0, b.0).then_with(|| order(a.1, b.1)));
    for meeting in ends.chunk_by(|a, b| a.0 == b.0) {
        if let Some((from, to)) = open_side(meeting) {
            tracer.note_gaps(meeting[0].0, 0.0);
            tracer.corner(meeting[0].0, from, to);
        }
    }
}

/// The normals, anticlockwise, between which walls that meet at a point jut out, if they do.
fn open_side(meeting: &[(Vec2, Vec2)]) -> Option<(Vec2, Vec2)> {
    let (mut right, mut left) = (meeting[0].1, meeting[0].1);
    for &(_, along) in &meeting[1..] {
        let (past_right, past_left) = (right.perp_dot(along), left.perp_dot(along));
        if past_right > STRAIGHT && past_left > 0.0 {
            left = along;
        } else if past_left < -STRAIGHT && past_right < 0.0 {
            right = along;
        } else if along.dot(left + right) <= 0.0 {
            return None;
        }
    }
    Some((left.perp(), -right.perp()))
}

struct Tracer<'a> {
    walls: &'a [Wall],
    portals: &'a [Vec2],
    area: Rect,
    radius: f32,
    out: &'a mut Vec<Corner>,
    gaps: &'a mut Vec<(Vec2, f32)>,
}

impl Tracer<'_> {
    /// The narrowest point of a passage always lies between a convex corner or a disc, and a wall.
    fn note_gaps(&mut self, centre: Vec2, bulge: f32) {
        let near = Rect::around(centre, bulge + 2.0 * self.radius);
        for wall in self.walls.iter().filter(|wall| wall.bounds().meets(near)) {
            let (normal, distance) = wall.away(centre);
            let half = 0.5 * (distance - bulge);
            let middle = centre - normal * (bulge + half);
            let is_shut = half < self.radius - slack(middle, self.radius);
            if is_shut
                && WIDEST * half >= self.radius
                && self.area.grown(self.radius).holds(middle)
                && is_free(self.walls, middle, half)
            {
                self.gaps.push((middle, half));
            }
        }
    }

    /// An arc of up to half a turn.
    fn corner(&mut self, centre: Vec2, from: Vec2, to: Vec2) {
        if from.dot(to) >= 0.0 {
            self.arc(centre, self.radius, from, to, 0);
        } else {
            let middle = heading((from - to).perp()).0;
            self.arc(centre, self.radius, from, middle, 0);
            self.arc(centre, self.radius, middle, to, 0);
        }
    }

    /// An arc of up to a quarter turn: one node where its end tangents meet, or two halves.
    fn arc(&mut self, centre: Vec2, reach: f32, from: Vec2, to: Vec2, halvings: u32) {
        let (outward, twice_cosine) = heading(from + to);
        let cosine = 0.5 * twice_cosine;
        let at = centre + outward * (reach / cosine);
        let ends = [centre + from * reach, centre + to * reach];
        if !Rect::spanning(ends[0], ends[1]).including(at).meets(self.area) {
            return;
        }
        let stands_out = reach / cosine - reach;
        let last = halvings >= MOST_HALVINGS || stands_out <= TIGHT * self.radius;
        let free = is_free(self.walls, at, self.radius);
        let roomy = || ends.iter().all(|&end| Sweep::new(at, end, self.radius).clears(self.walls));
        // A portal between the arc and the polygon would have no taut edge round the corner.
        let encloses = |&portal: &Vec2| {
            let offset = portal - centre;
            max(offset.dot(from), offset.dot(to)) < reach && offset.dot(outward) > cosine * reach
        };
        let fits = || free && roomy() && !self.portals.iter().any(encloses);
        if last || (stands_out <= LOOSE * self.radius && fits()) {
            if free && self.area.holds(at) {
                let lean = sqrt(max(1.0 - cosine * cosine, 0.0));
                self.out.push(Corner { at, outward, lean });
            }
        } else {
            self.arc(centre, reach, from, outward, halvings + 1);
            self.arc(centre, reach, outward, to, halvings + 1);
        }
    }
}

/// Whether a disc overlaps none of `walls`.
pub(super) fn is_free(walls: &[Wall], at: Vec2, radius: f32) -> bool {
    let (least, body) = (radius - slack(at, radius), Rect::around(at, radius));
    walls.iter().all(|wall| !wall.bounds().meets(body) || wall.away(at).1 >= least)
}
