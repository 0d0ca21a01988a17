//! Where a body can stand, with the last answers kept: a horde asks the same thing over and over.

use crate::level::Level;
use crate::level::plane::{usable, usable_length};
use glam::Vec2;

pub(super) struct Footing<'a> {
    level: &'a Level,
    free: Option<(Vec2, f32, bool)>,
    moved: Option<(Vec2, f32, Vec2)>,
}

impl<'a> Footing<'a> {
    pub fn new(level: &'a Level) -> Self {
        Self { level, free: None, moved: None }
    }

    #[inline]
    pub fn is_free(&mut self, point: Vec2, radius: f32) -> bool {
        match self.free {
            Some((at, same, free)) if at == point && same == radius => free,
            _ => {
                let free =
                    usable(point) && usable_length(radius) && self.level.is_free(point, radius);
                self.free = Some((point, radius, free));
                free
            }
        }
    }

    /// The nearest place to stand, or `point` if there is none.
    pub fn nearest(&mut self, point: Vec2, radius: f32) -> Vec2 {
        if self.is_free(point, radius) {
            return point;
        }
        match self.moved {
            Some((from, same, to)) if from == point && same == radius => to,
            _ => {
                let to = self.level.nearest_free(point, radius).unwrap_or(point);
                self.moved = Some((point, radius, to));
                to
            }
        }
    }
}
