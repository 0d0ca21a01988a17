//! The nearest place where a body can stand.
//!
//! Free ground is bounded by the walls, each moved out by the body's radius. The nearest point of
//! it is the foot of a perpendicular on one of those rims, or a crossing of two.

use super::plane::{
    Rect, TINY, blur, heading, length, magnitude, order, slack, usable, usable_length,
};
use super::view::LevelView;
use super::wall::Wall;
use crate::math::{max, min, sqrt};
use alloc::vec::Vec;
use core::ops::Range;
use glam::Vec2;

/// The search gives up among more walls than this: the body fits nowhere near.
const MOST_WALLS: usize = 1 << 14;

/// Crossings cost the square of the walls, so only this many of the nearest are paired.
const MOST_PAIRED: usize = 32;

/// A point body is put this share of the search's reach off the wall, to be clearly on one side.
const STAND_OFF: f32 = 1.0 / 4096.0;

#[derive(Clone, Copy)]
enum Rim {
    Line { on: Vec2, along: Vec2 },
    Ring { centre: Vec2, radius: f32 },
}

impl Rim {
    /// The rims of `wall`, each with a box round the part that can bound free ground.
    fn of(wall: &Wall, radius: f32, near: Vec2) -> impl Iterator<Item = (Self, Rect)> + use<> {
        let margin = slack(near, radius) + blur(wall.a) + blur(wall.b);
        let ring = |centre| {
            let radius = radius + wall.bulge;
            (Self::Ring { centre, radius }, Rect::around(centre, radius + margin))
        };
        // Anchored near the point, as the end of a long wall would cost precision.
        let normal = wall.along.perp();
        let foot = near - normal * normal.dot(near - wall.a);
        let line = |side: f32| {
            let bounds = Rect::spanning(wall.a + normal * side, wall.b + normal * side);
            (Self::Line { on: foot + normal * side, along: wall.along }, bounds.grown(margin))
        };
        let count = if wall.a == wall.b { 1 } else { 4 };
        [ring(wall.a), ring(wall.b), line(radius), line(-radius)].into_iter().take(count)
    }

    fn foot(self, point: Vec2) -> Vec2 {
        match self {
            Self::Line { on, .. } => on,
            Self::Ring { centre, radius } => centre + heading(point - centre).0 * radius,
        }
    }

    fn crossings(self, other: Self, mut found: impl FnMut(Vec2)) {
        let mut chord = |middle: Vec2, along: Vec2, radius: f32, off: f32| {
            if off.abs() <= radius {
                let half = along * sqrt((radius - off) * (radius + off));
                found(middle + half);
                found(middle - half);
            }
        };
        match (self, other) {
            (Self::Line { on, along }, Self::Line { on: there, along: across }) => {
                let sine = along.perp_dot(across);
                if sine != 0.0 {
                    found(on + along * ((there - on).perp_dot(across) / sine));
                }
            }
            (Self::Line { on, along }, Self::Ring { centre, radius })
            | (Self::Ring { centre, radius }, Self::Line { on, along }) => {
                chord(
                    on + along * along.dot(centre - on),
                    along,
                    radius,
                    along.perp_dot(centre - on),
                );
            }
            (Self::Ring { centre, radius }, Self::Ring { centre: there, radius: other }) => {
                let (toward, apart) = heading(there - centre);
                if apart > 0.0 {
                    let off = 0.5 * (apart + (radius - other) * (radius + other) / apart);
                    chord(centre + toward * off, toward.perp(), radius, off);
                }
            }
        }
    }
}

impl LevelView<'_> {
    /// `point` if a body can stand there, else the nearest place where it can.
    pub fn nearest_free(self, point: Vec2, radius: f32) -> Option<Vec2> {
        self.nearest_free_where(point, radius, f32::INFINITY, &|_| true)
    }

    /// As [`nearest_free`](Self::nearest_free), among the places within `most` that are `wanted`.
    pub fn nearest_free_where(
        self,
        point: Vec2,
        radius: f32,
        most: f32,
        wanted: &dyn Fn(Vec2) -> bool,
    ) -> Option<Vec2> {
        if !(usable(point) && usable_length(radius)) {
            return None;
        }
        if self.is_free(point, radius) {
            return Some(point);
        }
        if self.store.is_too_narrow_for(radius) {
            return None;
        }
        let whole = self.store.extent().map_or(0.0, |extent| extent.farthest(point)) + 2.0 * radius;
        let mut reach = max(max(2.0 * radius, magnitude(point) * STAND_OFF), whole * f32::EPSILON);
        reach = max(reach, TINY);
        let (mut walls, mut searched) = (Vec::new(), 0.0);
        loop {
            reach = min(reach, most);
            let known = walls.len();
            let wide = max(radius, reach * STAND_OFF) + 2.0 * blur(point.abs() + reach);
            let area = Rect::around(point, reach + wide);
            walls.clear();
            let add = |wall: &Wall| {
                let distance = wall.away(point).1.abs();
                walls.extend((distance <= reach + wide).then_some((distance, *wall)));
                walls.len() <= MOST_WALLS
            };
            self.walls(area, add).then_some(())?;
            let found =
                self.nearest_on_rims(point, radius, wide, searched..reach, &mut walls, wanted);
            if found.is_some() || reach > whole || reach >= most {
                return found;
            }
            // A tangle of walls with nothing new beyond it is costly to search again and again.
            let growth = if walls.len() == known && known >= MOST_PAIRED { 16.0 } else { 2.0 };
            // The rims move out with the reach, so the rounds overlap a little.
            (searched, reach) = (reach - 2.0 * wide, growth * reach);
        }
    }

    /// The nearest free point at a distance in `band`, on the rims that lie `wide` off `walls`.
    /// Each wall comes with its distance.
    fn nearest_on_rims(
        self,
        point: Vec2,
        radius: f32,
        wide: f32,
        band: Range<f32>,
        walls: &mut Vec<(f32, Wall)>,
        wanted: &dyn Fn(Vec2) -> bool,
    ) -> Option<Vec2> {
        walls.sort_unstable_by(|v, w| v.0.total_cmp(&w.0).then_with(|| v.1.order(&w.1)));
        walls.dedup();
        let mut best: (f32, Option<Vec2>) = (band.end, None);
        // Nearly every place offered is on the wrong side of one of the nearest walls. Among
        // tiles alone, it is quicker still to see that it is inside one.
        let nearest = &walls[..walls.len().min(MOST_PAIRED)];
        let is_free = |place: Vec2| {
            let least = radius - slack(place, radius);
            !(self.store.solids.is_empty() && self.covers(place))
                && nearest.iter().all(|(_, wall)| wall.away(place).1 > least)
                && self.is_free(place, radius)
                && wanted(place)
        };
        let offer = |best: &mut (f32, Option<Vec2>), place: Vec2| {
            let far = length(place - point);
            let tie = far == best.0 && best.1.is_none_or(|other| order(place, other).is_lt());
            if (far < best.0 || tie) && far >= band.start && usable(place) && is_free(place) {
                *best = (far, Some(place));
            }
        };
        let mut rims: Vec<(Rim, Rect)> = Vec::new();
        for (rank, (distance, wall)) in walls.iter().enumerate() {
            if distance - wide > best.0 {
                break;
            }
            for (rim, bounds) in Rim::of(wall, wide, point) {
                offer(&mut best, rim.foot(point));
                if rank < MOST_PAIRED && length(rim.foot(point) - point) <= best.0 {
                    for (other, _) in rims.iter().filter(|(_, other)| other.meets(bounds)) {
                        rim.crossings(*other, |place| offer(&mut best, place));
                    }
                    rims.push((rim, bounds));
                }
            }
        }
        best.1
    }
}
