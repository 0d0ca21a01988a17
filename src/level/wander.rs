//! Random points that a body can reach.

use super::Level;
use super::plane::{length, usable, usable_length};
use crate::math::{Dice, min};
use crate::route::{self, radius_class};
use glam::Vec2;
use smallvec::SmallVec;

/// Points drawn before the quick method gives up.
const DRAWS: usize = 16;

/// Points drawn and tested by a full search, after that.
const SEARCHES: usize = 4;

/// A stepping stone stops this far along a free run: from beside a wall, half the view is hidden.
const SHORT_OF_WALL: f32 = 0.75;

impl Level {
    /// A random point, `within` of `centre`, that a body at `from` can reach.
    ///
    /// It makes no search. A point must be in plain reach of `from` or of a few stepping stones,
    /// so `None` can also mean that the way there is long and winding.
    pub(crate) fn random_point(
        &self,
        from: Vec2,
        centre: Vec2,
        within: f32,
        radius: f32,
        dice: &mut Dice,
    ) -> Option<Vec2> {
        if !(usable(from) && usable(centre) && usable_length(within) && usable_length(radius)) {
            return None;
        }
        // As wide as routes take the body to be, so that one will be found.
        let wide = radius_class(radius, from, centre);
        let from = self.way_out(from, radius).unwrap_or(from);
        let mut stones = SmallVec::<[(Vec2, f32); DRAWS + 1]>::new();
        stones.push((from, self.fit(from, wide)));
        let mut fallback = None;
        for _ in 0..DRAWS {
            let point = centre + dice.in_disc() * within;
            let sees = |&(stone, fit): &(Vec2, f32)| self.is_clear(stone, point, fit);
            if self.is_free(point, wide) && stones.iter().rev().any(sees) {
                return Some(point);
            }
            let (stone, fit) = stones[(dice.bits() % stones.len() as u64) as usize];
            let aside = stone + dice.on_circle() * min(length(point - stone), within);
            let toward = if dice.bits() & 1 == 0 { point } else { aside };
            let next = stone + (self.stop(stone, toward, fit) - stone) * SHORT_OF_WALL;
            if next != stone && self.is_free(next, wide) {
                stones.push((next, wide));
                // In a small pen, no draw from a large disc may land inside.
                if length(next - centre) <= within {
                    fallback = Some(next);
                }
            }
        }
        fallback
    }

    /// As [`random_point`](Self::random_point), but it searches before it gives up.
    pub(crate) fn random_point_by_any_way(
        &self,
        from: Vec2,
        centre: Vec2,
        within: f32,
        radius: f32,
        dice: &mut Dice,
    ) -> Option<Vec2> {
        if let Some(point) = self.random_point(from, centre, within, radius, dice) {
            return Some(point);
        }
        if !usable_length(within) {
            return None;
        }
        // The last try is the centre: if any of the disc is reachable, what is nearest to it is.
        (1..=SEARCHES).find_map(|attempt| {
            let spread = if attempt < SEARCHES { within } else { 0.0 };
            let end = route::find(self, from, centre + dice.in_disc() * spread, radius)?.end;
            (length(end - centre) <= within && self.is_free(end, radius)).then_some(end)
        })
    }
}
