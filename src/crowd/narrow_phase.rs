//! The narrow phase: makes contacts of the pairs that the broad phase found, eight at a time.

use super::contact::{ContactLanes, Rises, Side, thresholds};
use super::districts::Contacts;
use super::mover::Role;
use super::outcome::Outcome;
use super::right_of_way::{Cast, MoverLanes};
use super::touch::{Touch, Touching};
use crate::index::Tree;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, each, greater, keep, lesser, set_bits, splat, with_simd};
use crate::math::{fetch_at, set_len, threads, unit_or_zero};
use alloc::vec::Vec;
use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec3;

/// Bodies with a gap of less than this share of their summed radii feel each other.
pub(crate) const FEEL: f32 = 0.15;
/// The share of a push that falls to the higher rank. With none at all, a body caught between two
/// of a higher rank would have nowhere to go.
const LEAST_SHARE: f32 = 0.02;
/// Sets of eight contacts in one job.
const JOB: usize = 128;
/// How many sets of contacts ahead the bodies are prefetched.
const AHEAD: usize = 2;

/// Eight bodies at a time, and what each learns from one contact.
pub(crate) type Felt = Vec<([i32; LANES], [Touch; LANES])>;

pub(crate) struct NarrowPhase<'a> {
    pub tree: &'a Tree,
    pub cast: Cast<'a>,
    pub outcomes: &'a [Outcome],
    /// Whether each minds no other body in this step. It is empty if all do.
    pub loose: &'a [bool],
    /// For an ordinal, a vector in the unit ball that is its own: the way out of a pile.
    pub burst: &'a (dyn Fn(usize) -> Vec3 + Sync),
    pub dt: f32,
}

impl NarrowPhase<'_> {
    /// Fills in the `contacts`, and adds what each body learns from them to its `touches`. Returns the
    /// number in which either body minds the other. `felt` is scratch for each thread.
    pub fn run(
        &self,
        contacts: &mut Contacts,
        touches: &mut [Touch],
        felt: &mut Vec<Felt>,
    ) -> usize {
        let (level, mut count) = (self.tree.simd, 0);
        let Contacts { list, rises, .. } = contacts;
        set_len(rises, if self.tree.is_3d { list.len() } else { 0 }, Rises::default());
        let mut rises = rises.chunks_mut(JOB);
        let jobs = list.chunks_mut(JOB).map(|some| (some, rises.next().unwrap_or_default()));
        let work = |(some, rises), felt: &mut Felt| match self.tree.is_3d {
            true => with_simd!(level, simd => self.collide_all::<_, true>(simd, some, rises, felt)),
            false => {
                with_simd!(level, simd => self.collide_all::<_, false>(simd, some, rises, felt))
            }
        };
        threads::relay(jobs, felt, work, |minded, felt| {
            count += minded;
            for (sides, learnt) in felt.drain(..) {
                for (side, touch) in sides.into_iter().zip(learnt) {
                    touches[Side(side).ordinal()].add(touch);
                }
            }
        });
        count
    }

    #[inline(always)]
    fn collide_all<S: Simd, const IS_3D: bool>(
        &self,
        simd: S,
        some: &mut [ContactLanes],
        rises: &mut [Rises],
        felt: &mut Felt,
    ) -> usize {
        let mut count = 0;
        for i in 0..some.len() {
            fetch_at(some, i + 2 * AHEAD);
            for ordinal in some.get(i + AHEAD).map_or([0; LANES], |later| later.ordinals(0, 0)) {
                fetch_at(self.cast.movers, ordinal);
                fetch_at(self.outcomes, ordinal);
            }
            let lanes = &mut some[i];
            let rises = if IS_3D { &mut rises[i] } else { &mut Rises::default() };
            // Within one colour, only spare lanes repeat a body.
            let firsts = lanes.sides[0];
            let spare = i32x8::load_array(simd, firsts).is_eq(firsts[LANES - 1]).to_bitmask();
            let minded = self.collide::<S, IS_3D>(simd, lanes, rises, felt).to_bitmask();
            count += (minded & (!spare | 1 << (LANES - 1))).count_ones() as usize;
        }
        count
    }

    /// Returns the lanes in which either body minds the other. The rest are left to do nothing.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn collide<S: Simd, const IS_3D: bool>(
        &self,
        simd: S,
        lanes: &mut ContactLanes,
        rises: &mut Rises,
        learnt: &mut Felt,
    ) -> Mask<S> {
        let (a, b) = (&lanes.ordinals(0, 0), &lanes.ordinals(1, 0));
        a.iter().chain(b).for_each(|&ordinal| lanes.blocks.add(ordinal));
        let (wrap, columns) = (self.tree.wrap(), self.tree.packets.positions.borrow());
        let first = MoverLanes::of(simd, &self.cast, a);
        let second = MoverLanes::of(simd, &self.cast, b);
        let way = first.right_of_way(&second, LEAST_SHARE, wrap);
        let (from, to) = (columns.pick::<S, IS_3D>(simd, a), columns.pick(simd, b));
        let airborne = first.has(Role::FLIES) | second.has(Role::FLIES);
        let (offset, size) =
            (from.offset_to(to, wrap).keep_height(airborne), first.radius + second.radius);

        let (mut normal, distance) = offset.unit_and_length();
        let (mut gap, felt) = (distance - size, distance.is_lt(size * (1.0 + FEEL)));
        if !felt.all_true() {
            let closing =
                Outcome::pick(simd, self.outcomes, b).0 - Outcome::pick(simd, self.outcomes, a).0;
            let travel = (closing * splat(simd, self.dt)).keep_height(airborne);
            let (passing, passes) = passing_normal(offset, travel, size);
            normal = passing.select(passes & !felt, normal);
            gap = felt.select(gap, greater(normal.dot(offset) - size, splat(simd, 0.0)));
        }
        // Nothing parts two that squeeze until both have stopped, or they have the same goal.
        let squeezes = !way.same_goal & (first.has(Role::DRIVEN) | second.has(Role::DRIVEN));
        let give = way.squeeze * size;
        gap += keep(squeezes, give);
        let [push_below, brake_above] = thresholds(gap, keep(!squeezes, give), size, self.dt);

        let mut minded = way.yields | way.other_yields;
        if !self.loose.is_empty() {
            let is_loose = |&ordinal: &usize| f32::from(self.loose[ordinal]);
            minded &= (each(simd, a, is_loose) + each(simd, b, is_loose)).is_eq(0.0);
        }
        let both_yield = way.yields & way.other_yields;
        let opposed = way.opponents & both_yield;
        let rammed = !(both_yield | first.is_planted() | second.is_planted());
        let feels = [
            felt & minded & way.yields & !first.has(Role::COASTS),
            felt & minded & way.other_yields & !second.has(Role::COASTS),
        ];
        if (feels[0] | feels[1]).any_true() {
            let [mine, theirs] = [self.cast.preferred(simd, a), self.cast.preferred(simd, b)];
            let back = normal * splat(simd, -1.0);
            for (side, own, other, preferred, normal, at) in [
                (0, &first, &second, [mine, theirs], normal, to),
                (1, &second, &first, [theirs, mine], back, from),
            ] {
                let to_goal = own.shared_goal.offset_to(at.flat(), wrap);
                let covered = own.has(Role::SHARES_GOAL)
                    & (other.has(Role::FIXED) | opposed)
                    & !other.has(Role::DRIVEN)
                    & to_goal.dot(to_goal).is_lt(size * size);
                let same_goal = way.same_goal;
                let touching =
                    Touching { own, other, preferred, normal, same_goal, opposed, covered };
                learnt.push((lanes.sides[side], touching.feel(feels[side])));
            }
        }
        for (side, own, yields) in [(0, &first, way.yields), (1, &second, way.other_yields)] {
            lanes.sides[side] = (i32x8::load_array(simd, lanes.sides[side])
                | own.has(Role::FLIES).to_vector() & Side::FLIES
                | yields.to_vector() & Side::YIELDS
                | gap.is_gt(0.0).to_vector() & Side::APART
                | opposed.to_vector() & Side::OPPOSED
                | rammed.to_vector() & Side::RAMMED)
                .to_array();
        }
        let never = splat(simd, f32::INFINITY);
        (lanes.normal, *rises) = ([normal.x.to_array(), normal.y.to_array()], normal.z.to_array());
        (lanes.share, lanes.size) = (way.share.to_array(), size.to_array());
        lanes.push_below = minded.select(push_below, -never).to_array();
        lanes.brake_above = minded.select(brake_above, never).to_array();

        for lane in set_bits(distance.is_lt(size * f32::EPSILON).to_bitmask()) {
            let normal = unit_or_zero((self.burst)(b[lane]) - (self.burst)(a[lane]));
            [lanes.normal[0][lane], lanes.normal[1][lane], rises[lane]] = normal.to_array();
        }
        // Of two opponents that do not close in, the more eager is the one to be stopped.
        for lane in set_bits(opposed.to_bitmask()) {
            let [by_a, by_b] = [a, b].map(|side| self.cast.movers[side[lane]].preferred.length());
            if by_a + by_b > 0.0 {
                lanes.share[lane] = by_a / (by_a + by_b);
            }
        }
        minded
    }
}

/// The direction between two bodies where they first touch, or else where they pass nearest, and the
/// lanes that have one. The present direction would stop fast bodies that are about to pass clear of
/// each other.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn passing_normal<S: Simd, const IS_3D: bool>(
    offset: Wide<S, IS_3D>,
    travel: Wide<S, IS_3D>,
    size: f32x8<S>,
) -> (Wide<S, IS_3D>, Mask<S>) {
    let (way, length) = travel.unit_and_length();
    let nearest = -offset.dot(way);
    let miss = offset + way * nearest;
    let depth = greater(size * size - miss.dot(miss), splat(size.simd, 0.0)).sqrt();
    let (normal, distance) = (offset + way * lesser(nearest - depth, length)).unit_and_length();
    (normal, nearest.is_gt(0.0) & distance.is_gt(0.0))
}
