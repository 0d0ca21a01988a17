//! Moves goals out of walls, with one step's answers kept: a crowd asks the same again and again.

use super::request::Request;
use crate::level::Level;
use crate::level::digest::Map;
use crate::math::{bearing, direction};
use core::f32::consts::TAU;
use glam::Vec2;

/// Agents that come from within the same one of this many directions get the same answer.
const SECTORS: f32 = 16.0;

/// The bits of a point, a radius and an offset, and the terrains barred.
type Question = ([u32; 5], u16);

pub(super) struct GoalCache<'a> {
    level: &'a Level,
    last_free: Option<(Vec2, f32, u16, bool)>,
    moved: Map<Question, Option<Vec2>>,
    /// Answers worked out, of those that found a place and of those that found none.
    pub searches: [u32; 2],
}

impl<'a> GoalCache<'a> {
    pub fn new(level: &'a Level) -> Self {
        Self { level, last_free: None, moved: Map::default(), searches: [0; 2] }
    }

    /// Whether the body can stand at its goal.
    #[inline]
    pub fn is_free(&mut self, request: &Request) -> bool {
        let (goal, radius, barred) = (request.goal, request.radius, request.costs.barred);
        match self.last_free {
            Some(last) if (last.0, last.1, last.2) == (goal, radius, barred) => last.3,
            _ => {
                let view = request.costs.solids(self.level);
                let is_free = request.is_usable() && view.is_free(goal, radius);
                self.last_free = Some((goal, radius, barred, is_free));
                is_free
            }
        }
    }

    /// Where the body should stand to be at its goal. For a point inside a solid that is on the
    /// body's own side, unless `any_side` will do.
    pub fn stand(&mut self, request: &Request, any_side: bool) -> Vec2 {
        if !request.is_usable() || self.is_free(request) {
            return request.goal;
        }
        let (view, goal) = (request.costs.solids(self.level), request.goal);
        let side = if any_side || request.target.is_some() || !view.covers(goal) {
            Vec2::ZERO
        } else {
            let offset = request.position - goal;
            let sector = libm::roundf(bearing(offset) * (SECTORS / TAU));
            let next_power_of_two = (offset.length().to_bits() & 0x7f80_0000) + (1 << 23);
            direction(sector * (TAU / SECTORS)) * f32::from_bits(next_power_of_two)
        };
        self.moved(request, goal, side)
    }

    /// The nearest place to `point` at which the body can stand, or `point` if there is none.
    pub fn nearest(&mut self, request: &Request, point: Vec2) -> Vec2 {
        let is_free = request.costs.solids(self.level).is_free(point, request.radius);
        if is_free { point } else { self.moved(request, point, Vec2::ZERO) }
    }

    fn moved(&mut self, request: &Request, point: Vec2, side: Vec2) -> Vec2 {
        let (view, radius) = (request.costs.solids(self.level), request.radius);
        let numbers = [point.x, point.y, radius, side.x, side.y].map(f32::to_bits);
        let found = self.moved.entry((numbers, request.costs.barred)).or_insert_with(|| {
            let found = match side {
                Vec2::ZERO => view.nearest_free(point, radius),
                _ => view.nearest_free_facing(point, point + side, radius),
            };
            self.searches[usize::from(found.is_none())] += 1;
            found
        });
        found.unwrap_or(point)
    }
}
