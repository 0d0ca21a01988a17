//! What a level means for one body in one step: its planes, and how far it can run.

use super::plane::{Rect, blur, order, slack, usable, usable_length};
use super::view::LevelView;
use super::wall::{Sweep, Wall};
use crate::math::{max, min};
use alloc::vec::Vec;
use glam::Vec2;
use smallvec::SmallVec;

/// A body that overlaps a wall by up to a tenth of its radius runs as if it were that much thinner.
const THINNEST: f32 = 0.9;

/// However small a body, it is kept this many rounding errors off a wall, so none takes it across.
pub(super) const SKIN: f32 = 4.0;

/// A wall that stands out from behind a plane by this share of a graze is a seam, not an obstacle.
const SEAM: f32 = 0.5;

/// Between planes whose normals have a cosine below this, a body may be pressed into the walls
/// by this share of a seam, which is 1/4096 of its radius.
const FACING: f32 = -0.99;
const SQUEEZE: f32 = 0.25;

/// A half-plane that a body must stay in: `displacement.dot(normal) >= -max(room, 0)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CollisionPlane {
    /// A unit vector, away from the wall.
    pub normal: Vec2,
    /// The gap between body and wall; negative when they overlap.
    pub room: f32,
}

impl LevelView<'_> {
    /// Appends, nearest first, the planes that keep a move of up to `travel` out of every wall.
    /// They mean nothing for a centre that is [buried](Self::buries).
    pub fn planes(self, centre: Vec2, radius: f32, travel: f32, out: &mut Vec<CollisionPlane>) {
        let radius = max(radius, SKIN * blur(centre));
        let reach = radius + travel;
        let mut near = SmallVec::<[(CollisionPlane, Wall); 8]>::new();
        self.walls(Rect::around(centre, reach + blur(centre)), |wall| {
            let (normal, distance) = wall.away(centre);
            if distance < reach {
                near.push((CollisionPlane { normal, room: distance - radius }, *wall));
            }
            true
        });
        if near.len() <= 1 {
            out.extend(near.first().map(|(plane, _)| *plane));
            return;
        }
        near.sort_unstable_by(|(f, v), (g, w)| {
            (f.room.total_cmp(&g.room))
                .then_with(|| order(f.normal, g.normal))
                .then_with(|| v.order(w))
        });
        let (first, seam) = (out.len(), SEAM * slack(centre, radius));
        for (plane, wall) in &near {
            let hidden = out[first..].iter().any(|front| {
                let ends =
                    max((wall.a - centre).dot(front.normal), (wall.b - centre).dot(front.normal));
                ends + wall.bulge + front.room + radius <= seam
            });
            if !hidden {
                out.push(*plane);
            }
        }
        // A body as wide as a doorway would near it for ever, each plane turning a little more.
        let accepted = &mut out[first..];
        if accepted[1..].iter().any(|plane| plane.normal.dot(accepted[0].normal) < FACING) {
            accepted.iter_mut().for_each(|plane| plane.room += SQUEEZE * seam);
        }
    }

    /// The share of the straight way that a disc can travel: exactly 1 if it is clear, and 0 from
    /// inside a solid. A body that touches a wall can still run along it or away from it.
    pub fn free_run(self, from: Vec2, to: Vec2, radius: f32) -> f32 {
        if !(usable(from) && usable(to) && usable_length(radius)) || self.covers(from) {
            return 0.0;
        }
        let sweep = Sweep::new(from, to, self.fit(from, radius));
        let run = self.run(&sweep).0;
        if run >= sweep.length { 1.0 } else { min(run / sweep.length, 1.0f32.next_down()) }
    }

    /// The distance from `point` to the nearest wall, or `most` if that is less.
    pub fn clearance(self, point: Vec2, most: f32) -> f32 {
        let mut least = most;
        self.walls(Rect::around(point, most), |wall| {
            least = min(least, wall.away(point).1);
            true
        });
        least
    }

    /// The radius to sweep a body with, so that it clears the next stretch of a wall it overlaps.
    pub fn fit(self, centre: Vec2, radius: f32) -> f32 {
        if radius > 0.0 { max(self.clearance(centre, radius), THINNEST * radius) } else { 0.0 }
    }

    /// Whether a body can stand at `point`.
    pub fn is_free(self, point: Vec2, radius: f32) -> bool {
        let least = max(radius - slack(point, radius), 0.0);
        !self.covers(point)
            && self.walls(Rect::around(point, radius), |wall| wall.away(point).1 > least)
    }

    pub fn is_clear(self, from: Vec2, to: Vec2, radius: f32) -> bool {
        let sweep = Sweep::new(from, to, radius);
        self.run(&sweep).0 >= sweep.length
    }

    /// Where a disc stops on its straight way to `to`: touching what is in the way, not grazing it.
    pub fn stop(self, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
        let sweep = Sweep::new(from, to, radius);
        let run = self.run(&sweep).0;
        if run >= sweep.length { to } else { sweep.at(max(run - SKIN * slack(from, radius), 0.0)) }
    }

    /// The place nearest to `goal` that a disc finds by sliding from `from`, still in plain reach.
    pub fn approach(self, from: Vec2, goal: Vec2, radius: f32) -> Vec2 {
        /// Enough for a wall, the wall it meets, and a few facets of a curve.
        const SLIDES: usize = 4;
        let mut at = self.stop(from, goal, radius);
        let mut best = at;
        for _ in 0..SLIDES {
            let mut touched = (f32::INFINITY, Vec2::ZERO);
            self.walls(Rect::around(at, 2.0 * radius), |wall| {
                let (normal, distance) = wall.away(at);
                let nearer = distance.total_cmp(&touched.0).then(order(normal, touched.1)).is_lt();
                if nearer && normal.dot(goal - at) < 0.0 {
                    touched = (distance, normal);
                }
                true
            });
            // A point that grazes the wall would be in sight from some places and not from others.
            if touched.0 < radius {
                at = self.stop(at, at + touched.1 * (radius - touched.0), radius);
            }
            let along = touched.1.perp();
            let slid = self.stop(at, at + along * along.dot(goal - at), radius);
            let next = self.stop(slid, goal, radius);
            if next.distance_squared(goal) >= at.distance_squared(goal) {
                break;
            }
            at = next;
            if self.is_clear(from, at, radius) {
                best = at;
            }
        }
        best
    }
}
