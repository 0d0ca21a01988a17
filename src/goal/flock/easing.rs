//! Eases flockers from the ways that they go toward the headings that they have chosen, eight at a time.

use super::NEARLY_BEHIND;
use crate::math::ABEAM;
use crate::math::mask::Compare;
use crate::math::wide::{LANES, Wide, each, greater, lesser, splat, with_simd};
use alloc::vec::Vec;
use fearless_simd::{Level, prelude::*};
use glam::{Vec3, Vec4};

/// Near a wall or bound, the response time is divided by up to `1 + EDGE_URGENCY`. Otherwise
/// avoidance holds each agent in line with its flockmates, and the whole flock runs into the edge.
const EDGE_URGENCY: f32 = 3.0;

#[derive(Clone, Copy, Default)]
struct Turn {
    /// The way that it goes, and whether that has any length but 1. Then the way that it is to go.
    from: [f32; 4],
    /// Its chosen heading, and how far an edge has bent that.
    to: [f32; 4],
    response_time: f32,
    dt: f32,
}

/// A queue of turns.
#[derive(Default)]
pub(crate) struct Turns {
    list: Vec<Turn>,
    taken: usize,
}

impl Turns {
    pub fn clear(&mut self) {
        self.list.clear();
        self.taken = 0;
    }

    /// The arguments are the fields of a [`Turn`].
    #[inline(always)]
    pub(super) fn push(&mut self, [from, to]: [Vec4; 2], response_time: f32, dt: f32) {
        self.list.push(Turn { from: from.into(), to: to.into(), response_time, dt });
    }

    /// Makes them all. A right angle at most counts as the whole way.
    pub fn make(&mut self, level: Level) {
        self.list.resize(self.list.len().next_multiple_of(LANES), Turn::default());
        with_simd!(level, simd => for turns in self.list.as_chunks_mut().0 { ease(simd, turns) });
    }

    /// The unit vector that came of the next.
    #[inline(always)]
    pub(super) fn take(&mut self) -> Vec3 {
        self.taken += 1;
        Vec3::from_slice(&self.list[self.taken - 1].from)
    }
}

#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn ease<S: Simd>(simd: S, turns: &mut [Turn; LANES]) {
    let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
    let (from, is_velocity) = Wide::<S, true>::with_fourth(simd, turns, |turn| turn.from);
    let (to, deflection) = Wide::with_fourth(simd, turns, |turn| turn.to);
    let (time, dt) =
        (each(simd, turns, |turn| turn.response_time), each(simd, turns, |turn| turn.dt));
    let share = dt / (dt + time / (one + lesser(deflection, one) * EDGE_URGENCY));
    let from = from.unit_and_length().0.select(is_velocity.is_gt(0.0), from);
    let behind = lesser(from.dot(to), zero);
    let (mut towards, mut length) =
        (to - from * behind, greater(one - behind * behind, zero).sqrt());
    let is_astern = behind.is_lt(NEARLY_BEHIND.x);
    if is_astern.any_true() {
        let abeam = from.turn_towards(to, Wide::splat(simd, ABEAM.extend(0.0)));
        (towards, length) = (abeam.select(is_astern, towards), is_astern.select(one, length));
    }
    let eased = (from * length * (one - share) + towards * share).unit_and_length().0;
    let way = eased.select(time.is_gt(0.0), to);
    for (turn, way) in turns.iter_mut().zip(way.select(way.dot(way).is_gt(0.0), from).by_lane(zero))
    {
        turn.from = way;
    }
}
