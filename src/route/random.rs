//! Random points that a body can reach.

use super::class::planning_radius;
use super::costs::Costs;
use super::whole_search::WholeSearch;
use crate::level::plane::{length, usable, usable_length};
use crate::level::{Level, LevelView};
use crate::math::{Dice, min};
use glam::Vec2;
use smallvec::SmallVec;

/// Points drawn before the quick method gives up.
const DRAWS: usize = 16;

/// Points drawn and tested by a full search, after that.
const SEARCHES: usize = 4;

/// A stepping stone stops this far along a free run: from beside a wall, half the view is hidden.
const SHORT_OF_WALL: f32 = 0.75;

/// A random point, `within` of `centre`, that a body at `from` can reach.
///
/// It makes no search. A point must be in plain reach of `from` or of a few stepping stones,
/// so `None` can also mean that the way there is long and winding.
pub(super) fn random_point(
    level: LevelView,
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
    let wide = planning_radius(radius, from, centre);
    let from =
        level.buries(from).then(|| level.way_out(from, radius, &[])).flatten().unwrap_or(from);
    let mut stones = SmallVec::<[(Vec2, f32); DRAWS + 1]>::new();
    stones.push((from, level.fit(from, wide)));
    let mut fallback = None;
    for _ in 0..DRAWS {
        let point = centre + dice.in_disc() * within;
        let sees = |&(stone, fit): &(Vec2, f32)| level.is_clear(stone, point, fit);
        if level.is_free(point, wide) && stones.iter().rev().any(sees) {
            return Some(point);
        }
        let (stone, fit) = stones[(dice.bits() % stones.len() as u64) as usize];
        let aside = stone + dice.on_circle() * min(length(point - stone), within);
        let toward = if dice.bits() & 1 == 0 { point } else { aside };
        let next = stone + (level.stop(stone, toward, fit) - stone) * SHORT_OF_WALL;
        if next != stone && level.is_free(next, wide) {
            stones.push((next, wide));
            // In a small pen, no draw from a large disc may land inside.
            if length(next - centre) <= within {
                fallback = Some(next);
            }
        }
    }
    fallback
}

/// As [`random_point`], but it searches before it gives up.
pub(super) fn random_point_by_any_way(
    level: &Level,
    from: Vec2,
    centre: Vec2,
    within: f32,
    radius: f32,
    dice: &mut Dice,
) -> Option<Vec2> {
    if let Some(point) = random_point(level.view(), from, centre, within, radius, dice) {
        return Some(point);
    }
    if !usable_length(within) {
        return None;
    }
    // The last try is the centre: if any of the disc is reachable, what is nearest to it is.
    (1..=SEARCHES).find_map(|attempt| {
        let spread = if attempt < SEARCHES { within } else { 0.0 };
        let to = centre + dice.in_disc() * spread;
        let end = WholeSearch::new(level, &Costs::plain(), from, to, radius)?.steer(true)?.end;
        (length(end - centre) <= within && level.view().is_free(end, radius)).then_some(end)
    })
}
